#!/usr/bin/env bash
# Checks the Python client: its style and types, its tests, and the examples.
# Usage: test-python.sh BINARY
source "$(dirname "$0")/lib.sh"

python=${PYTHON:-python3}
FEWEST_BINARY=$(realpath "$1")
export FEWEST_BINARY PYTHONDONTWRITEBYTECODE=1

cd "$root/clients/python"
"$python" -m flake8 . ../../examples ../../cmd/bench ../../e2e/python
"$python" -m mypy --cache-dir "$work/mypy"
say "flake8 and mypy pass"

cd "$work"
export PYTHONPATH=$root/clients/python
"$python" -W error::ResourceWarning -m unittest discover -s "$root/clients/python/tests"

"$FEWEST_BINARY" gen puzzle --length 4,8 --count 20 --prompt -o tasks.jsonl
"$python" "$root/examples/evaluate.py" tasks.jsonl >replies.jsonl
"$FEWEST_BINARY" grade replies.jsonl --moves-field reply --group-by model,length --summary table.csv -o graded.jsonl
[[ $(grep -c '^\(careful\|hasty\),[48],10,' table.csv) == 4 ]] || fail "the recipe's table is $(cat table.csv)"
say "the recipe runs"

"$python" "$root/examples/learn.py" | tail -n 1
say "the learner plays optimally"
