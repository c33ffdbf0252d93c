package solver_test

import (
	"errors"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/solver/internal/shorten"
)

func TestStatsAreAddedForEveryGameAndChangeNothingElse(t *testing.T) {
	s, random := newSolver(t), sample.New(21)
	level := func(rows ...string) solver.Instance {
		board, err := solver.NewSokoban(rows...)
		if err != nil {
			t.Fatal(err)
		}
		return solver.Instance{Board: board}
	}
	for name, in := range map[string]solver.Instance{
		"puzzle":       random.Walk(6, 6, 40),
		"contest":      random.Marble(10, 10, "RBO"),
		"pair":         random.Marble(16, 16, "RBO"),
		"many marbles": random.Marble(9, 9, "RRBBO"),
		"one box":      level("######", "#@$ .#", "######"),
		"two boxes":    level("######", "#@$ .#", "# $ .#", "######"),
	} {
		want := s.Solve(t.Context(), in, 0)
		in.Stats = true
		got := s.Solve(t.Context(), in, 0)
		if got.Nodes < 1 || got.SearchSeconds < 0 || want.Nodes != 0 || want.SearchSeconds != 0 {
			t.Errorf("%s: got %+v, and without Stats %+v", name, got, want)
		}
		unasked := in
		unasked.Stats = false
		if in.Verify(&got) != nil || unasked.Verify(&got) == nil {
			t.Errorf("%s: a result must pass with its statistics only if they were asked for", name)
		}
		if got.Nodes, got.SearchSeconds = 0, 0; got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestStatsAreSummedOverParts(t *testing.T) {
	s, in := (*solver.Splitter)(newSolver(t)), sample.New(5).Solvable(6, 6)
	in.Stats = true
	_, proof := s.Begin(t.Context(), in, time.Hour, tiny)
	result, done := proof.Result()
	for ; !done; result, done = proof.Result() {
		part, _ := proof.Deal(time.Now())
		if err := proof.Record(part, solver.Finding{Reached: part.From, Nodes: 1e9, Spent: 25 * time.Minute}); err != nil {
			t.Fatal(err)
		}
	}
	if result.Nodes/1e9 != 3 || int(result.SearchSeconds/60) != 75 || !result.TimedOut() || result.OutOfMemory() {
		t.Errorf("got %+v", result)
	}
}

// Each part counts for a minute, so that shortening gets its turns even on these small boards.
func TestAnyShortestHasTheLengthOfTheFirst(t *testing.T) {
	s, random, found := (*solver.Splitter)(newSolver(t)), sample.New(22), 0
	for range 150 {
		in := varied(random, 70)
		in.Analyze = false
		want := s.Solve(t.Context(), in, 0)
		in.AnyShortest = true
		got, proof := s.Begin(t.Context(), in, 0, tiny)
		for done := proof == nil; !done; got, done = proof.Result() {
			part, _ := proof.DealHere(time.Now())
			finding := solver.Finding{Reached: part.To, Spent: part.Allowance}
			var err error
			if part.Shortener == nil {
				part.Slice = time.Second
				finding, err = s.Search(t.Context(), in, part)
				finding.Spent = time.Minute
			} else {
				steps := 0 // and not time, so that a slow machine finds as many
				part.Shortener.Run(shorten.Limits{Memory: 1 << 24, Least: part.Bound}, func() bool { steps++; return steps > 200 })
				finding.Found.Count, finding.Found.First = 1, part.Shortener.Moves()
			}
			if err := errors.Join(err, proof.Record(part, finding)); err != nil {
				t.Fatal(err)
			}
			if end, _ := proof.Result(); end.Status == solver.Solved && (part.Shortener != nil || finding.Found.Count == 0) {
				found++
			}
		}
		if got.Status != want.Status || got.Length() != want.Length() || in.Verify(&got) != nil {
			t.Fatalf("%s got %+v, want %+v", sample.Lines(in), got, want)
		}
	}
	t.Logf("%d solutions came from shortening", found)
	if found < 5 {
		t.Error("that is too few")
	}
}
