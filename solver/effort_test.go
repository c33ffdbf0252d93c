package solver_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

func TestEveryPuzzleGetsASolutionHoweverShortTheTime(t *testing.T) {
	s, random, gaveUp := newSolver(t), sample.New(11), 0
	for i := range 300 {
		rows := 3 + random.IntN(8)
		in := random.Shuffled(rows, 26/rows+1+random.IntN(100/rows-26/rows))
		in.Goal, in.BestEffort = random.Shuffled(in.Rows, in.Cols).Cells, true
		result := s.Solve(t.Context(), in, []time.Duration{1, time.Microsecond, 5 * time.Millisecond}[i%3])
		switch solvable, _ := in.Solvable(); {
		case !solvable:
			if result != (solver.Result{Status: solver.Unsolvable}) {
				t.Fatalf("%s got %+v", sample.Lines(in), result)
			}
		case result.Status != solver.GaveUp || result.Moves != "" || !solves(in, result.FoundMoves) || result.LowerBound > len(result.FoundMoves):
			t.Fatalf("%s got %+v", sample.Lines(in), result)
		default:
			gaveUp++
		}
	}
	if gaveUp < 100 {
		t.Errorf("only %d boards gave up", gaveUp)
	}
}

func TestOnlyABestEffortHasFoundMoves(t *testing.T) {
	if result := newSolver(t).Solve(t.Context(), sample.New(1).Solvable(7, 7), time.Millisecond); result.Status != solver.GaveUp || result.FoundMoves != "" {
		t.Errorf("got %+v", result)
	}
}

func TestABestEffortProvesWhatCanBeProved(t *testing.T) {
	s, random := newSolver(t), sample.New(12)
	for i := range 60 {
		in := random.Walk(6, 5+i%2, 50)
		in.Analyze, in.LengthOnly = i%3 == 0, i%3 == 1
		want := s.Solve(t.Context(), in, 0)
		in.BestEffort = true
		got := s.Solve(t.Context(), in, time.Duration(i%2)*time.Hour)
		if in.LengthOnly && got.Length() == want.Length() && solves(in, got.Moves) {
			continue
		}
		if got != want {
			t.Fatalf("%s got %+v, want %+v", sample.Lines(in), got, want)
		}
	}
}

// play does the parts of a proof on a clock of its own, where each takes its whole slice.
// It returns the time of the parts that may leave the process, and of the others.
func play(t *testing.T, s *solver.Splitter, proof *solver.Proof, until func() bool) (proving, shortening time.Duration) {
	t.Helper()
	for !until() {
		part, portable := proof.Deal(time.Now())
		if portable { // other threads are always quicker to ask
			part, proving = throughJSON(t, part), proving+part.Slice
		} else {
			part, _ = proof.DealHere(time.Now())
		}
		if part.Shortener != nil {
			shortening += part.Slice
		}
		slice := part.Slice
		part.Slice, part.Spent = time.Millisecond, 0
		finding, err := s.Search(t.Context(), proof.Instance(), part)
		finding.Spent = slice
		if err := errors.Join(err, proof.Record(part, finding)); err != nil {
			t.Fatal(err)
		}
	}
	return proving, shortening
}

func beginEffort(t *testing.T, s *solver.Splitter, in solver.Instance) *solver.Proof {
	t.Helper()
	in.BestEffort = true
	result, proof := s.Begin(t.Context(), in, time.Minute, tiny)
	if proof == nil {
		t.Fatalf("got %+v", result)
	}
	return proof
}

func TestOtherThreadsLeaveAHopelessBoardItsTimeToShorten(t *testing.T) {
	s, in := (*solver.Splitter)(newSolver(t)), sample.New(13).Solvable(7, 7)
	proof := beginEffort(t, s, in)
	proving, shortening := play(t, s, proof, func() bool { _, done := proof.Result(); return done })
	result, _ := proof.Result()
	if shortening < 10*proving || !solves(in, result.FoundMoves) {
		t.Errorf("%v of proving and %v of shortening came to %+v", proving, shortening, result)
	}
}

func TestACheckpointKeepsTheBestSolution(t *testing.T) {
	s, in := (*solver.Splitter)(newSolver(t)), sample.New(14).Solvable(6, 6)
	dead, next := beginEffort(t, s, in), beginEffort(t, s, in)
	play(t, s, dead, func() bool { return dead.Progress(time.Now()).Spent > 30*time.Second })
	checkpoint, err := dead.Checkpoint()
	if err := errors.Join(err, next.Restore(checkpoint)); err != nil {
		t.Fatal(err)
	}
	if forged := strings.Replace(string(checkpoint), `"shortest":"`, `"shortest":"DL`, 1); next.Restore([]byte(forged)) == nil {
		t.Error("a checkpoint whose moves solve nothing was restored")
	}
	dead.GiveUp(errors.ErrUnsupported)
	next.GiveUp(errors.ErrUnsupported)
	want, _ := dead.Result()
	if got, _ := next.Result(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBoundsThatMeetEndASearchForTheLength(t *testing.T) {
	// No part of the proof gets anywhere, so only the shortener can end it.
	s, in := (*solver.Splitter)(newSolver(t)), sample.New(15).Walk(6, 6, 60)
	in.LengthOnly = true
	want := s.Solve(t.Context(), in, 0)
	in.KnownBound = want.Length()
	proof := beginEffort(t, s, in)
	for _, done := proof.Result(); !done; _, done = proof.Result() {
		part, _ := proof.DealHere(time.Now())
		finding, err := solver.Finding{Reached: part.From, Spent: time.Second}, error(nil)
		if part.Shortener != nil {
			finding, err = s.Search(t.Context(), proof.Instance(), part)
		} else if part.Mode == "tune" {
			finding.Reached = part.To
		}
		if err := errors.Join(err, proof.Record(part, finding)); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := proof.Result(); got.Length() != want.Length() || !solves(in, got.Moves) {
		t.Errorf("got %+v, want the length %d", got, want.Length())
	}
}

func TestAMarbleBoardThatOutgrowsItsMemoryGetsAGuess(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under an emulator")
	}
	t.Parallel()
	s, random := solver.New(solver.Config{Memory: 4 << 20}), sample.New(16)
	gaveUp, found := 0, 0
	for range 12 {
		in := random.Marble(20, 20, "RRRRRRRRBBOO")
		in.BestEffort = true
		switch result := s.Solve(t.Context(), in, 0); {
		case result.Status != solver.GaveUp:
		case result.FoundMoves == "":
			gaveUp++
		case solves(in, result.FoundMoves) && result.LowerBound <= len(result.FoundMoves) && result.Moves == "":
			gaveUp, found = gaveUp+1, found+1
		default:
			t.Fatalf("%s got %+v", sample.Lines(in), result)
		}
	}
	if found < 3 || 2*found < gaveUp {
		t.Errorf("%d of %d got one", found, gaveUp)
	}
}

func TestAMarbleGuessIsNoAnswerForTheLength(t *testing.T) {
	t.Parallel()
	small, random, guessed := solver.New(solver.Config{Memory: 1 << 20}), sample.New(17), 0
	for range 12 {
		in := random.Marble(16, 16, "RRRRRRRRBBOO")
		in.BestEffort, in.LengthOnly = true, true
		got := small.Solve(t.Context(), in, 0)
		guessed += min(len(got.FoundMoves), 1)
		if got.Status != solver.Solved {
			continue
		}
		in.BestEffort, in.Limit = false, solver.AtMost(got.Length()-1)
		if shorter := small.Solve(t.Context(), in, 0); shorter.Status != solver.OverLimit {
			t.Fatalf("%s is solved in %d moves, but for fewer it gets %+v", sample.Lines(in), got.Length(), shorter)
		}
	}
	if guessed == 0 {
		t.Error("no board got a guess")
	}
}
