#!/usr/bin/env bash
# Checks a built fewest against solvers that share no code with it.
# Usage: test-oracle.sh FEWEST SHARED
source "$(dirname "$0")/lib.sh"

fewest=$1 shared=$2
[[ -d $shared/oracle ]] || fail "there is no oracle in $shared"
go build -C "$shared/oracle" -buildvcs=false -o "$work/oracle" .

# Without a time limit, a busy machine cannot turn an answer into gave_up.
check() {
	"$fewest" solve --timeout 0 "${@:2}" "$1" >"$work/results.jsonl"
	verdict=$("$work/oracle" "${@:2}" check "$1" "$work/results.jsonl") || fail "${1##*/}: $verdict"
	say "${1##*/}${2:+ $2}: $verdict"
}

for name in contest korf100 tilt princeton; do
	check "$shared/data/$name.jsonl"
done

for workload in mixed:100000 shapes:100000 walks:2000 tilt:2000; do
	input=$work/generated-${workload%:*}.jsonl
	"$work/oracle" gen "${workload%:*}" "${workload#*:}" >"$input"
	check "$input"
done

check "$shared/data/contest.jsonl" --analyze
for workload in mixed:20000 shapes:20000 walks:2000 tilt:2000; do
	input=$work/generated-${workload%:*}.jsonl
	"$work/oracle" gen "${workload%:*}" "${workload#*:}" >"$input"
	check "$input" --analyze
done

# Most of these rows give up, which is exit status 3.
input=$shared/data/deepcubea.jsonl
"$fewest" solve --best-effort --timeout 50ms "$input" >"$work/results.jsonl" || (($? == 3))
verdict=$("$work/oracle" --best-effort check "$input" "$work/results.jsonl") || fail "deepcubea.jsonl: $verdict"
say "deepcubea.jsonl --best-effort: $verdict"

"$root/scripts/check-levels.sh" "$fewest" "$shared"/data/sokoban/{boxoban-test.txt,boxoban-hard.txt,microban.xsb}

for folder in forms reports misread; do
	"$root/scripts/check-samples.sh" "$fewest" "$shared/data/$folder"
done

"$root/scripts/check-replies.sh" "$fewest" "$shared"/data/replies/{xot,styles,tiles}.jsonl
