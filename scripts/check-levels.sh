#!/usr/bin/env bash
# Checks a built fewest on files of Sokoban levels, against the .answers file beside each.
# Usage: check-levels.sh FEWEST FILE...
#
# A line of answers has a level's length, first solution and number of solutions. If it is ?,
# the level may be solved or give up with a bound.
source "$(dirname "$0")/lib.sh"

fewest=$1
for file in "${@:2}"; do
	# Memory ends the hopeless searches, since a time limit would depend on the machine.
	"$fewest" solve --analyze --timeout 0 --search-memory 400MB "$file" >"$work/rows" || (($? == 3))
	sed -E 's/.*"length":([0-9]+),"moves":"([DLRU]+)".*"solutions":([0-9]+).*/\1 \2 \3/
		s/.*"status":"gave_up","lower_bound":[1-9].*/?/' "$work/rows" | paste - "${file%.*}.answers" >"$work/pairs"
	wrong=$(awk -F '\t' '$1 != $2 && !($2 == "?" && $1 ~ /^[0-9]/) { print "level " NR " is " $1 ", want " $2; exit }' "$work/pairs")
	[[ -s $work/rows && -z $wrong ]] || fail "${file##*/}: $wrong"
	say "${file##*/}: $(grep -cv '?$' "$work/pairs") levels have their answers"
done
