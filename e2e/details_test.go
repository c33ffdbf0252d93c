//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/parse"
	"github.com/fewest/fewest/solver"
)

const (
	// twoWays is as far round the 2x2 one way as the other.
	twoWays     = `{"board":[[0,3],[2,1]]}` + "\n"
	twoAnalyzed = `{"index":0,"kind":"puzzle","status":"solved","length":6,"moves":"DRULDR","best_moves":"DR","solutions":2}` + "\n"
)

var beyondProof = sample.New(1).Solvable(7, 7)

func resultOf(t *testing.T, row string) solver.Result {
	t.Helper()
	result, err := parse.Result([]byte(row))
	check(t, err)
	return result
}

// foundLength checks a row of beyondProof, and returns its upper bound.
func foundLength(t *testing.T, row string) int {
	t.Helper()
	result := resultOf(t, row)
	end, err := beyondProof.After(result.FoundMoves)
	if err != nil || !end.Solved() || result.Status != solver.GaveUp || strings.Contains(row, `"length"`) {
		t.Fatalf("got %s", row)
	}
	return len(result.FoundMoves)
}

func TestAnalysisInEveryForm(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"":                                  twoAnalyzed,
		"--notation tile":                   `"moves":"ULDRUL","best_moves":"LU","solutions":2}`,
		"--length-only":                     `"length":6,"best_moves":"DR","solutions":2}`,
		"--keep":                            `"fewest_best_moves":"DR","fewest_solutions":2}`,
		"--states":                          `"solutions":2,"state_best_moves":["DR","R","U","L","D","R",""]}`,
		"--max-moves 5":                     `"status":"over_limit"}`,
		"--states --notation numbers":       `"best_moves":[2,3],"solutions":2,"state_best_moves":[[2,3],[1],[3],[2],[1],[3],[]]}`,
		"--output-format csv --best-effort": ",error,best_moves,solutions,found_moves,upper_bound\n0,,puzzle,solved,6,DRULDR,,,,,DR,2,,\n",
	} {
		if got := output(t, twoWays, strings.Fields("solve --analyze "+flags)...); !strings.Contains(got, want) {
			t.Errorf("with %q got %s", flags, got)
		}
	}
	table := filepath.Join(t.TempDir(), "out.parquet")
	output(t, twoWays, "solve", "--analyze", "--keep", "-o", table)
	if got := output(t, "", "solve", table, "--keep"); !strings.Contains(got, `"previous_fewest_best_moves":"DR","previous_fewest_solutions":2`) {
		t.Errorf("the Parquet file reads back as %s", got)
	}
	if got := run(t, oneBoard, "solve", "--analyze", "--judge", "1525"); got.status != 2 {
		t.Errorf("with --judge: %+v", got)
	}
}

func TestBestEffortGivesBothBounds(t *testing.T) {
	t.Parallel()
	got := run(t, string(sample.Lines(beyondProof)), "solve", "--best-effort", "--timeout", "20ms")
	foundLength(t, got.stdout)
	if got.status != 3 || !strings.Contains(got.stderr, "mean_upper_bound") {
		t.Errorf("got %+v", got)
	}
}

func TestUniqueBoardsHaveOneSolution(t *testing.T) {
	t.Parallel()
	for _, order := range []string{"puzzle", "puzzle --shape 4x4 --length 24", "marble --reds 2"} {
		unique := func(flags string) int {
			boards := output(t, "", strings.Fields("gen "+order+" --count 40 "+flags)...)
			return strings.Count(output(t, boards, "solve", "--analyze"), `"solutions":1}`)
		}
		if with, without := unique("--unique"), unique(""); with != 40 || without == 40 {
			t.Errorf("of 40 from gen %s, %d have one solution with --unique and %d without", order, with, without)
		}
	}
	got := run(t, "", "gen", "puzzle", "--shape", "2x2", "--count", "12", "--unique", "--analyze")
	if strings.Count(got.stdout, `"solutions":1}`) != 11 || !strings.Contains(got.stderr, "no more exist") {
		t.Errorf("all 2x2 boards but the farthest are unique, yet got %+v", got)
	}
}

func TestShowSaysThatABestEffortIsNotProved(t *testing.T) {
	t.Parallel()
	got := run(t, string(sample.Lines(beyondProof)), "show", "--best-effort", "--timeout", "20ms")
	if got.status != 3 || !strings.HasPrefix(got.stdout, "Not proved shortest") || !strings.Contains(got.stdout, "200. ") {
		t.Errorf("got status %d and %.300s", got.status, got.stdout)
	}
}

func TestARetryKeepsDetailsThatItCannotBetter(t *testing.T) {
	t.Parallel()
	input, out := writeFile(t, twoWays+string(sample.Lines(beyondProof))), filepath.Join(t.TempDir(), "out.jsonl")
	solve := func(flags ...string) (upperBound int) {
		run(t, "", append([]string{"solve", input, "-o", out, "--analyze", "--best-effort"}, flags...)...)
		second, kept := strings.CutPrefix(readFile(t, out), twoAnalyzed)
		if !kept {
			t.Fatalf("with %v the file has %s", flags, second)
		}
		return foundLength(t, second)
	}
	if first, again := solve("--timeout", "500ms"), solve("--timeout", "1ms", "--resume", "--retry"); again > first {
		t.Errorf("a retry went from %d moves to %d", first, again)
	}
}

func TestAFleetGivesDetails(t *testing.T) {
	f := newFleet(t).startBroker()
	analyzed, plain := f.submit(twoWays, "--analyze"), f.submit(twoWays)
	hard := f.submit(string(sample.Lines(beyondProof)), "--best-effort", "--timeout", "1ms")
	f.worker()
	sameLines(t, f.run("", "results", analyzed).stdout, twoAnalyzed)
	f.start("results", plain, "--analyze").exits(2, "must be given to submit")

	hasty := foundLength(t, f.run("", "results", hard).stdout)
	f.run("", "retry", hard, "--timeout", "1s")
	if later := foundLength(t, f.run("", "results", hard).stdout); later >= hasty {
		t.Errorf("a retry went from %d moves to %d", hasty, later)
	}

	reply, err := f.connect().Request("fewest.solve", []byte(`{"board":[[0,3],[2,1]],"analyze":true,"best_effort":true}`), patience)
	check(t, err)
	sameLines(t, string(reply.Data)+"\n", twoAnalyzed)
}

func TestAnyShortestAndStatsInEveryForm(t *testing.T) {
	f := newFleet(t).startBroker()
	boards := string(sample.Lines(sample.New(2).Walk(6, 6, 60), sample.New(2).Marble(10, 10, "RBO")))
	want := strings.Split(output(t, boards, "solve"), "\n")
	for i, row := range strings.Split(strings.TrimSpace(output(t, boards, "solve", "--any-shortest", "--stats")), "\n") {
		got, plain := resultOf(t, row), resultOf(t, want[i])
		if got.Status != plain.Status || got.Length() != plain.Length() || got.Nodes < 1 || !strings.Contains(row, `"search_seconds":0`) {
			t.Errorf("got %s, and without the flags %s", row, want[i])
		}
	}
	if got := output(t, twoWays, "solve", "--stats", "--keep", "--output-format", "csv"); !strings.Contains(got, ",fewest_nodes,fewest_search_seconds") {
		t.Errorf("got %s", got)
	}

	f.worker()
	if got := f.run("", "results", f.submit(boards, "--any-shortest", "--stats")).stdout; strings.Count(got, `"nodes":`) != 2 || strings.Contains(got, `"nodes":0`) {
		t.Errorf("a fleet gave %s", got)
	}
	reply, err := f.connect().Request("fewest.solve", []byte(`{"board":[[0,3],[2,1]],"any_shortest":true,"stats":true}`), patience)
	check(t, err)
	if got := string(reply.Data); resultOf(t, got).Length() != 6 || !strings.Contains(got, `"search_seconds":`) {
		t.Errorf("fewest.solve gave %s", got)
	}
}

func TestTheSummarySaysWhatWouldAnswerARowThatGaveUp(t *testing.T) {
	t.Parallel()
	input := writeFile(t, string(sample.Lines(beyondProof)))
	got := run(t, "", "solve", input, "--timeout", "100ms", "-o", filepath.Join(t.TempDir(), "out.jsonl"))
	for _, want := range []string{"a whole proof needs ", "--resume --retry, with a longer --timeout", "--best-effort"} {
		if got.status != 3 || !strings.Contains(got.stderr, want) {
			t.Errorf("%q is not in %+v", want, got)
		}
	}
	if got := run(t, "", "solve", input, "--timeout", "1ms", "--best-effort"); strings.Contains(got.stderr, "--resume") || strings.Contains(got.stderr, "--best-effort") {
		t.Errorf("advice that does not apply: %s", got.stderr)
	}
}
