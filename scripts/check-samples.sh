#!/usr/bin/env bash
# Checks that a built fewest reads the files of a folder as its expected.tsv says.
# Usage: check-samples.sh FEWEST FOLDER
#
# A line has a file, a command, what is wanted, and what the log "says" or must "never" say. Wanted
# are the rows' lengths or grades, "refused", those lengths "or refused", or * for anything.
source "$(dirname "$0")/lib.sh"

fewest=$1 folder=$2 cases=0
set -f # a command's words may be regular expressions

# outcomes prints each row's grade, or else its length, -1 or invalid.
outcomes() {
	sed -E 's/.*"(verdict|label)":"([a-z_]+)".*/\2/; s/.*"status":"solved","length":([0-9]+).*/\1/
		s/.*"status":"(unsolvable|over_limit)".*/-1/; s/.*"status":"invalid".*/invalid/' | paste -sd ' ' -
}

check() {
	local file=$1 command=$2 want=$3 also=$4 status=0 got
	# shellcheck disable=SC2086 # the command is several words
	"$fewest" $command --log-level info "$folder/$file" </dev/null >"$work/rows" 2>"$work/log" || status=$?
	got=$(outcomes <"$work/rows")
	if ((status == 2)) && [[ -z $got && $(grep -c '"level":"error"' "$work/log") == 1 ]]; then
		got=refused
	fi
	[[ $want == '*' || $got == "${want% or refused}" || $got == refused && $want == *refused ]] ||
		fail "$command $file gave \"$got\" with status $status, want \"$want\": $(cat "$work/log")"
	case $also in
	says\ *) grep -qF -- "${also#says }" "$work/log" || fail "$file: the log lacks ${also#says }: $(cat "$work/log")" ;;
	never\ *) ! grep -qF -- "${also#never }" "$work/rows" "$work/log" || fail "$file: the output has ${also#never }" ;;
	esac
}

while IFS=$'\t' read -r file second third also; do
	if [[ $second == [a-z]* ]]; then
		check "$file" "$second" "$third" "$also"
	else # a line may have just the lengths, and then the flags of solve
		check "$file" "solve $third" "$second" ""
	fi
	cases=$((cases + 1))
done < <(tail -n +2 "$folder/expected.tsv")
((cases > 0)) || fail "$folder/expected.tsv lists no file"
say "${folder##*/}: $cases cases hold"
