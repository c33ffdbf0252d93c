#!/usr/bin/env bash
# Checks a built fewest on files of Sokoban levels, against the .answers file beside each.
# Usage: check-levels.sh FEWEST FILE...
#
# A line of answers has a level's length, first solution and number of solutions. If it is ?,
# the level may be solved or give up with a bound.
source "$(dirname "$0")/lib.sh"

fewest=$1

# solve FILE KNOWN MEMORY prints the answers to the file's levels whose own are known (1) or not (0).
# Memory ends a hopeless search, since a time limit would depend on the machine.
solve() {
	awk -v known="$2" 'NR == FNR { has[NR] = $0 != "?"; next } /#/ && has[++level] == known { print $0 "\n" }' \
		"${1%.*}.answers" RS= "$1" >"$work/levels"
	"$fewest" solve --analyze --timeout 0 --search-memory "$3" "$work/levels" >"$work/rows" || (($? == 3))
	sed -E 's/.*"length":([0-9]+),"moves":"([DLRU]+)".*"solutions":([0-9]+).*/\1 \2 \3/
		s/.*"status":"gave_up","lower_bound":[1-9].*/?/' "$work/rows"
}

for file in "${@:2}"; do
	solve "$file" 1 1GB >"$work/got"
	grep -vx '?' "${file%.*}.answers" | diff - "$work/got" || fail "${file##*/}: these answers differ"
	open=$(grep -cx '?' "${file%.*}.answers" || true)
	if ((open > 0)); then
		[[ $(solve "$file" 0 20MB | grep -c '^[?0-9]') == "$open" ]] || fail "${file##*/}: $(cat "$work/rows")"
	fi
	say "${file##*/}: $(wc -l <"$work/got") levels have their answers, and $open without one are solved or bounded"
done
