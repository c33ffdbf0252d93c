#!/usr/bin/env bash
# Checks both readers on replies whose verdicts are known: the flexible
# one must give each its verdict, and neither may reward a wrong one.
# Usage: check-replies.sh FEWEST FILE...
source "$(dirname "$0")/lib.sh"

fewest=$1
for file in "${@:2}"; do
	for reader in flexible strict; do
		"$fewest" grade "$file" --moves-field reply --reader "$reader" --score --keep >"$work/graded.jsonl"
		# A row says what it should get in "want", or else in "replayed", which is "solves" for any solution.
		sed -E 's/.*"(want|replayed)": ?"([a-z_]+)".*"fewest_verdict":"([a-z_]+)".*"fewest_score":([0-9.]+).*/\2 \3 \4/' "$work/graded.jsonl" |
			awk -v reader="$reader" -v rows="$(wc -l <"$file")" '
				{ right = $1 == $2 || $1 == "solves" && ($2 == "optimal" || $2 == "longer") }
				right { agreed++ }
				!right && (reader == "flexible" || $3 > 0) { print "line " NR " should be " $1 ", and is " $2; failed = 1 }
				END { print agreed + 0 " of " rows " replies have their verdicts"; exit failed || NR != rows }' >"$work/verdict" ||
			fail "${file##*/} with --reader $reader: $(cat "$work/verdict")"
		say "${file##*/} --reader $reader: $(cat "$work/verdict")"
	done
done
