package proof_test

import (
	"errors"
	"testing"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
	"github.com/fewest/fewest/solver/internal/puzzle"
)

// The task's shortest solution is DRD. These tests make up the findings.
func task() game.Task {
	return game.Task{Rows: 3, Cols: 3, Cells: []byte{1, 0, 3, 4, 2, 5, 7, 8, 6}, Goal: puzzle.Last(9), MaxMoves: game.Unlimited}
}

var searched = proof.Finding{Reached: proof.End}

// begin returns a Proof that has its plan.
func begin(t game.Task) *proof.Proof {
	p := new(proof.Proof)
	p.Begin(puzzle.Rules{}, t, 0)
	p.Record(p.Next(), searched)
	return p
}

func wantBound(t *testing.T, p *proof.Proof, want int) {
	t.Helper()
	if got := p.Progress(time.Time{}).Bound; got != want || p.Done() {
		t.Fatalf("the bound is %d and done is %t, want an open bound of %d", got, p.Done(), want)
	}
}

func TestAFindingCountsOnlyForItsOwnBoundModeAndSpan(t *testing.T) {
	p := begin(task())
	first := p.Next()
	p.Record(first, searched)
	wantBound(t, p, 3)

	backward, narrower := p.Next(), p.Next()
	backward.Mode, narrower.To = proof.Backward, "L"
	for _, stale := range []proof.Part{first, backward, narrower} {
		p.Record(stale, searched)
		wantBound(t, p, 3)
	}
}

func TestDamagedTablesVoidTheBoundsSoFar(t *testing.T) {
	p := begin(task())
	p.Record(p.Next(), proof.Finding{Reached: proof.End, Estimate: 9})
	wantBound(t, p, 9)
	p.Record(p.Next(), proof.Finding{Doubt: true})
	wantBound(t, p, 1)
}

func TestASolutionFromElsewhereIsPlayed(t *testing.T) {
	p := begin(task())
	p.Record(p.Next(), searched)
	for moves, want := range map[string]bool{"DRD": true, "DDR": false, "DRU": false, "URD": false, "DR": false} {
		if err := p.Check(p.Next(), proof.Finding{Reached: proof.End, Found: proof.One(moves)}); (err == nil) != want {
			t.Errorf("%s: got %v", moves, err)
		}
	}
}

func TestAnUnprovedSolutionEndsTheSearchOnlyAtTheLowerBound(t *testing.T) {
	for _, lengthOnly := range []bool{true, false} {
		effort := task()
		effort.BestEffort, effort.LengthOnly = true, lengthOnly
		p := begin(effort)
		p.Record(proof.Part{Mode: proof.Shorten}, proof.Finding{Found: proof.One("DRD")})
		wantBound(t, p, 1)
		p.Record(p.Next(), searched)
		// Only a search can show that it comes first in the alphabet.
		if p.Done() != lengthOnly {
			t.Errorf("with length only %t, done is %t", lengthOnly, p.Done())
		}
	}
}

func TestTheBoundOfTheMoveLimitIsSearched(t *testing.T) {
	limited := task()
	limited.MaxMoves = 3
	p := begin(limited)
	p.Record(p.Next(), searched)
	wantBound(t, p, 3)
	p.Record(p.Next(), searched)
	if err := p.Answer(new(game.Answer)); !errors.Is(err, game.ErrOverLimit) {
		t.Errorf("got %v", err)
	}
}

func TestAFindingCannotReachOutsideItsSpan(t *testing.T) {
	p := begin(task())
	p.Record(p.Next(), searched)
	part := p.Next()
	part.Span = proof.Span{From: "DL", To: "DR"}
	for reached, want := range map[string]bool{"D": false, "DL": true, "DLU": true, "DR": true, "DRD": false, proof.End: false} {
		if err := p.Check(part, proof.Finding{Reached: reached}); (err == nil) != want {
			t.Errorf("%s: got %v", reached, err)
		}
	}
}

// Only a faulty thread could bring these about. No bound is then to be trusted past the solution.
func TestFindingsThatContradictASolutionProveNothing(t *testing.T) {
	wantGaveUp := func(p *proof.Proof) {
		t.Helper()
		if gaveUp, ok := errors.AsType[*game.GaveUpError](p.Answer(new(game.Answer))); !ok || gaveUp.LowerBound > 3 {
			t.Errorf("got %+v", gaveUp)
		}
	}

	p := begin(task())
	p.Record(p.Next(), searched)
	p.Record(proof.Part{Mode: proof.Tune, Bound: 3}, proof.Finding{Reached: proof.End, Plan: proof.Plan{Reverse: true}})
	p.Record(p.Next(), proof.Finding{Reached: proof.End, Found: proof.One("ULU")})
	p.Record(p.Next(), searched) // forwards, it misses what was found backwards
	wantGaveUp(p)

	effort := task()
	effort.BestEffort = true
	p = begin(effort)
	p.Record(p.Next(), proof.Finding{Reached: proof.End, Estimate: 5})
	p.Record(proof.Part{Mode: proof.Shorten}, proof.Finding{Found: proof.One("DRD")})
	wantGaveUp(p)
}

func TestAReleasedPartIsDealtAgain(t *testing.T) {
	p, now := begin(task()), time.Now()
	first, _ := p.Deal(now)
	early, _ := p.Deal(now)
	for _, part := range []proof.Part{first, early} {
		if _, dealt := p.Deal(now); dealt {
			t.Fatal("a bound's one span was dealt twice")
		}
		p.Release(part)
		if again, dealt := p.Deal(now); !dealt || again.Span != part.Span || again.Bound != part.Bound {
			t.Errorf("got %+v after %+v", again, part)
		}
	}
}

// Each bound takes seven times as long as the last, and the beams find DRD in their third slice.
func TestFindThenRefute(t *testing.T) {
	for _, anyShortest := range []bool{true, false} {
		asked := task()
		asked.LengthOnly = anyShortest
		p := begin(asked)
		p.Record(p.Next(), proof.Finding{Reached: proof.End, Nodes: 1e5, Spent: time.Second})
		wantBound(t, p, 3)
		part := p.Next()
		if (part.Mode == proof.Shorten) != anyShortest {
			t.Fatalf("with any shortest %t, the next part is %+v", anyShortest, part)
		}
		if !anyShortest {
			continue
		}
		if part.Allowance <= 0 || part.Allowance > time.Second {
			t.Errorf("shortening gets %v before a bound of seven seconds", part.Allowance)
		}
		for _, noAnswer := range []string{"DRLRD", "DDR"} { // too long, and no solution
			p.Record(part, proof.Finding{Found: proof.One(noAnswer), Spent: time.Millisecond})
			wantBound(t, p, 3)
		}
		p.Record(p.Next(), proof.Finding{Found: proof.One("DRD"), Spent: time.Millisecond})
		var answer game.Answer
		if err := p.Answer(&answer); !p.Done() || err != nil || string(answer.Moves) != "DRD" || answer.Nodes != 1e5 {
			t.Errorf("got %+v, %v", answer, err)
		}
	}
}

func TestABoundIsSearchedOnceShorteningHasHadItsShare(t *testing.T) {
	asked := task()
	asked.LengthOnly = true
	p := begin(asked)
	p.Record(p.Next(), proof.Finding{Reached: proof.End, Nodes: 1e5, Spent: time.Second})
	part := p.Next()
	p.Record(part, proof.Finding{Found: proof.One("DRLRD"), Spent: part.Allowance})
	if next := p.Next(); next.Mode != proof.Forward || next.Bound != 3 || p.Done() {
		t.Errorf("got %+v", next)
	}
}

func TestAPlanOutlastsACheckpointAndAThreadWithoutTables(t *testing.T) {
	first := new(proof.Proof)
	first.Begin(puzzle.Rules{}, task(), 0)
	first.Record(first.Next(), proof.Finding{Reached: proof.End, Tier: 2, Plan: proof.Plan{Forward: proof.Advice{Tier: 2, Nodes: proof.WorthTuning}}})
	checkpoint, err := first.Checkpoint()
	p := new(proof.Proof)
	p.Begin(puzzle.Rules{}, task(), 0)
	if err := errors.Join(err, p.Restore(checkpoint)); err != nil || p.Next().Mode == proof.Tune {
		t.Fatalf("after a checkpoint comes %+v (%v)", p.Next(), err)
	}
	p.Record(p.Next(), proof.Finding{Reached: proof.End, Nodes: proof.WorthTuning})
	if p.Next().Mode != proof.Tune {
		t.Fatalf("a large bound begins with %+v", p.Next())
	}
	p.Record(p.Next(), searched)
	if part := p.Next(); part.Mode == proof.Tune || part.Advice.Tier != 2 {
		t.Errorf("after an empty plan comes %+v", part)
	}
}

func TestALatePlanTurnsTheSearchRoundIfThatIsShorterThanGoingOn(t *testing.T) {
	plan := proof.Plan{Forward: proof.Advice{Nodes: 100e6}, Backward: proof.Advice{Nodes: 20e6}, Reverse: true}
	for done, want := range map[int64]proof.Mode{1e6: proof.Backward, 50e6: proof.Backward, 90e6: proof.Forward} {
		asked, p, now := task(), new(proof.Proof), time.Now()
		asked.KnownBound = 3
		p.Begin(puzzle.Rules{}, asked, 0)
		tuning, _ := p.Deal(now)
		meanwhile, _ := p.Deal(now)
		p.Record(meanwhile, proof.Finding{Reached: "L", Nodes: done})
		p.Record(tuning, proof.Finding{Reached: proof.End, Plan: plan})
		if got := p.Next().Mode; got != want {
			t.Errorf("after %d nodes forwards the search goes %s, want %s", done, got, want)
		}
	}
}
