//go:build unix

package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const oneLength = `{"index":0,"kind":"puzzle","status":"solved","length":3}` + "\n"

func withoutMoves(rows string) string {
	return regexp.MustCompile(`,"moves":"[DLRU]*"`).ReplaceAllString(rows, "")
}

func TestLengthOnlyDropsTheMovesAndNothingElse(t *testing.T) {
	t.Parallel()
	graded := output(t, "", "gen", "puzzle", "--shape", "4x4", "--length", "20-23", "--count", "40") + `{"board":"103425786","moves":"L"}`
	for command, input := range map[string]string{
		"solve":                     string(head),
		"grade --moves-field moves": graded,
		"gen puzzle --shape 4x4 --length 20-23 --count 40": "",
	} {
		got, want := output(t, input, strings.Fields(command+" --length-only")...), output(t, input, strings.Fields(command)...)
		sameLines(t, got, withoutMoves(want))
	}
	sameLines(t, output(t, oneBoard, "solve", "--length-only", "--output-format", "csv"),
		"index,id,kind,status,length,lower_bound,file,line,error\n0,,puzzle,solved,3,,,,\n")
	table := filepath.Join(t.TempDir(), "out.parquet")
	output(t, oneBoard, "solve", "--length-only", "--keep", "-o", table)
	if got := output(t, "", "solve", table, "--keep"); !strings.Contains(got, `"previous_fewest_length":3`) || strings.Contains(got, "previous_fewest_moves") {
		t.Errorf("the Parquet file reads back as %s", got)
	}
	sameLines(t, output(t, "1 0 3\n4 2 5\n7 8 6\n", "solve", "--length-only", "--judge", "1525"), "3\n")
}

func TestLengthOnlyIsRefusedWhereMovesAreNeeded(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"solve --states", "solve --judge 15644", "submit --states", "gen puzzle --states"} {
		if got := run(t, oneBoard, strings.Fields(command+" --length-only")...); got.status != 2 || !strings.Contains(got.stderr, "needs the moves") {
			t.Errorf("%s gave %+v", command, got)
		}
	}
}

func TestAResumedRunRemembersLengthOnly(t *testing.T) {
	f, out := newFleet(t), filepath.Join(t.TempDir(), "out.jsonl")
	input := writeFile(t, slices.Concat(head, tail))
	f.interrupted(syscall.SIGINT, out, input, "--length-only")
	if got := run(t, "", "solve", input, "-o", out, "--resume"); got.status != 2 || !strings.Contains(got.stderr, "begun with --length-only") {
		t.Errorf("without the flag: %+v", got)
	}
	output(t, "", "solve", input, "-o", out, "--resume", "--length-only")
	want, err := undisturbed()
	check(t, err)
	sameLines(t, readFile(t, out), withoutMoves(string(want)))
}

func TestAFleetGivesLengthsOnly(t *testing.T) {
	f := newFleet(t).startBroker()
	id := f.submit(oneBoard, "--length-only")
	jobs, err := f.jetStream().Stream(t.Context(), "FEWEST_JOBS")
	check(t, err)
	job, err := jobs.GetMsg(t.Context(), 1)
	check(t, err)
	if job.Header.Get("Fewest-Options") != `{"length_only":true}` {
		t.Errorf("the job has the headers %v", job.Header)
	}

	f.worker()
	sameLines(t, f.run("", "results", id).stdout, oneLength)
	f.start("results", id, "--states").exits(2, "needs the moves")
	f.start("results", id, "--length-only=false").exits(2, "has no moves to give")

	for value, want := range map[string]string{
		"true": oneLength, "false": oneResult, "null": oneResult,
		"7": `{"index":0,"status":"invalid","line":1,"error":"length_only is \"7\", not true or false"}` + "\n",
	} {
		reply, err := f.connect().Request("fewest.solve", []byte(`{"board":"103425786","length_only":`+value+`}`), patience)
		check(t, err)
		sameLines(t, string(reply.Data)+"\n", want)
	}
}
