#!/usr/bin/env bash
# Checks the Python client: its style and types, that pip installs it from the
# checkout and from a git URL without the network, and its tests once installed.
# Usage: test-python.sh BINARY
source "$(dirname "$0")/lib.sh"

python=${PYTHON:-python3}
FEWEST_BINARY=$(realpath "$1")
export FEWEST_BINARY PYTHONDONTWRITEBYTECODE=1

cd "$root/clients/python"
"$python" -m flake8 . ../../examples ../../cmd/bench
"$python" -m mypy --cache-dir "$work/mypy"
say "flake8 and mypy pass"

# A copy keeps pip's build files out of the checkout, and has what is not yet committed.
mkdir -p "$work/repo/clients"
cp -R . "$work/repo/clients/python"
cd "$work"
quietly git -C repo init
quietly git -C repo add .
quietly git -C repo -c user.name=test -c user.email=test@example.com commit -m test
install() { quietly "$python" -m pip install --no-index --no-build-isolation --no-cache-dir --target "$@"; }
install from-git "git+file://$work/repo#subdirectory=clients/python"
install from-checkout repo/clients/python
diff -r -x __pycache__ from-git/fewest from-checkout/fewest
[[ -f from-git/fewest/py.typed ]] || fail "the installed package is not marked as typed"
say "pip installs it"

export PYTHONPATH=$work/from-git
"$python" -W error::ResourceWarning -m unittest discover -s "$root/clients/python/tests"

"$FEWEST_BINARY" gen puzzle --length 4,8 --count 20 --prompt -o tasks.jsonl
"$python" "$root/examples/evaluate.py" tasks.jsonl >replies.jsonl
"$FEWEST_BINARY" grade replies.jsonl --moves-field reply --group-by model,length --summary table.csv -o graded.jsonl
[[ $(grep -c '^\(careful\|hasty\),[48],10,' table.csv) == 4 ]] || fail "the recipe's table is $(cat table.csv)"
say "the recipe runs"
