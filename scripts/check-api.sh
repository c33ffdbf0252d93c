#!/usr/bin/env bash
# check-api.sh APIDIFF COMMIT fails if a Go program written against that release
# would no longer compile.
source "$(dirname "$0")/lib.sh"

apidiff=$(realpath "$1") release=$2
if ! git -C "$root" cat-file -e "$release^{commit}" 2>/dev/null; then
	say "skipped apidiff: the git history lacks the release $release"
	exit
fi
git -C "$root" archive "$release" | tar -x -C "$work"
module=$(go -C "$root" list -m)
(cd "$work" && "$apidiff" -m -w released.api "$module")
# It reports changes with status 0.
broken=$(cd "$root" && "$apidiff" -m -incompatible "$work/released.api" "$module" 2>"$work/log") || fail "$(cat "$work/log")"
[[ -z $broken ]] || fail "release $release exported these:"$'\n'"$broken"
say "every name that release $release exported is still there"
