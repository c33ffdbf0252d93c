package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/solver"
)

func puzzle(tiles ...byte) *solver.Instance {
	return &solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: 2, Cols: 2, Cells: tiles}}
}

var (
	marble = &solver.Instance{Board: solver.Board{Kind: solver.Marble, Rows: 1, Cols: 2, Cells: []byte("RO")}}
	// clock matches what depends on the time.
	clock = regexp.MustCompile(` in \S+, \S+/s|"seconds":.*?,"rows_per_second":[\d.]*,`)
)

func add(s *Summary, rows int, in *solver.Instance, result solver.Result) {
	for range rows {
		s.Add(in, &result)
	}
}

func solvedIn(moves int) solver.Result {
	return solver.Result{Status: solver.Solved, Moves: strings.Repeat("R", moves)}
}

func printed(s *Summary) string {
	var text strings.Builder
	s.Print(&text)
	return clock.ReplaceAllString(text.String(), "")
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTheHistogramHasAScreenfulOfBarsAndShowsEveryRow(t *testing.T) {
	s := NewSummary(nil)
	add(s, 1000, marble, solvedIn(3))
	add(s, 1000, marble, solvedIn(4))
	add(s, 1000, marble, solvedIn(5))
	add(s, 1, marble, solvedIn(23))
	expect(t, printed(s), "\n length\n    3-4 "+strings.Repeat("█", 40)+" 2,000\n    5-6 "+strings.Repeat("█", 20)+" 1,000\n"+
		"  23-24 █ 1\n3,001 rows: 3,001 solved\n")
}

func TestAResumedRunCountsTheWholeFile(t *testing.T) {
	s := NewSummary(map[solver.Status]int64{solver.Solved: 4, solver.Invalid: 1})
	s.Goal = "last"
	add(s, 1, puzzle(1, 2, 0, 3), solvedIn(1))
	add(s, 1, puzzle(0, 1, 3, 2), solver.Result{Status: solver.GaveUp, LowerBound: 1, FoundMoves: "RD"})
	add(s, 1, puzzle(0, 1, 3, 2), solver.Result{Status: solver.GaveUp, LowerBound: 2, FoundMoves: "RLRD"})
	s.Correct(map[solver.Status]int64{solver.Solved: 4, solver.GaveUp: 2, solver.Invalid: 1, solver.Failed: 1}, 0)
	const hint = "the file keeps its gave_up and failed rows; --resume --retry replaces them"
	expect(t, printed(s), "\n length\n      1 "+strings.Repeat("█", 40)+` 1
8 rows (5 were already there): 4 solved, 2 gave_up, 1 invalid, 1 failed
Not proved shortest: 2 found, with a mean lower bound of 1.5 and a mean upper bound of 3.
Puzzle goal: last. Moves are the way the blank goes.
Note: `+hint+".\n")

	var event strings.Builder
	s.Log(zerolog.New(&event))
	expect(t, clock.ReplaceAllString(event.String(), ""), `{"level":"info","rows":8,"solved":4,"unsolvable":0,"over_limit":0,`+
		`"gave_up":2,"invalid":1,"failed":1,"resumed":5,"found":2,"mean_lower_bound":1.5,"mean_upper_bound":3,`+
		`"goal":"last","moves":"the way the blank goes","hint":"`+hint+`","message":"summary"}`+"\n")
	if got := s.Unanswered(); got != 4 {
		t.Errorf("%d rows are unanswered, want 4", got)
	}
}

func TestTheSummarySaysWhatWouldAnswerARowThatGaveUp(t *testing.T) {
	gaveUp := func(cause string) solver.Result { return solver.Result{Status: solver.GaveUp, Error: cause} }
	s := NewSummary(nil)
	add(s, 1, marble, gaveUp("the search outgrew its memory budget"))
	expect(t, printed(s), "1 rows: 1 gave_up\nNote: more --search-memory may answer the rows that gave up.\n")

	s = NewSummary(nil)
	s.Remedies = Remedies{Retry: "--resume --retry", BestEffort: true}
	for _, need := range []string{"about 40 seconds", "about 3 hours", "at least 20 minutes"} {
		add(s, 1, marble, gaveUp("timed out after 1s; a whole proof needs "+need+" of search"))
	}
	expect(t, printed(s), `3 rows: 3 gave_up
Note: for the hardest row that gave up, a whole proof needs about 3 hours of search.
Note: --resume --retry, with a longer --timeout, may answer the rows that gave up.
Note: --best-effort looks for a solution that is not proved shortest.
`)
}
