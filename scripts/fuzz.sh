#!/usr/bin/env bash
# Runs each fuzz test in turn, since go test takes only one at a time.
# By default it would spend most of the time shortening the inputs that it keeps.
# Usage: fuzz.sh TIME_FOR_EACH
source "$(dirname "$0")/lib.sh"

cd "$root"
grep -rEo --include='*_test.go' '^func Fuzz\w+' . >"$work/tests" || fail "there are no fuzz tests"
while IFS=': ' read -r file _ name; do
	say "$name in ${file%/*}"
	go test "${file%/*}" -run '^$' -fuzz "^$name\$" -fuzztime "$1" -fuzzminimizetime 50x </dev/null
done <"$work/tests"
