package proof_test

import (
	"errors"
	"testing"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
	"github.com/fewest/fewest/solver/internal/puzzle"
)

// dealBoth deals the one span of bound 1, and then that of bound 3.
func dealBoth(t *testing.T, p *proof.Proof) (first, early proof.Part) {
	t.Helper()
	first, _ = p.Deal(time.Time{})
	early, dealt := p.Deal(time.Time{})
	if !dealt || first.Bound != 1 || early.Bound != 3 {
		t.Fatalf("%+v is followed by %+v", first, early)
	}
	return first, early
}

func wantNoPart(t *testing.T, p *proof.Proof) {
	t.Helper()
	if part, dealt := p.Deal(time.Time{}); dealt {
		t.Errorf("%+v is dealt", part)
	}
}

func TestEarlyWorkCountsOnceTheBoundUnderItHasEnded(t *testing.T) {
	p := begin(task())
	first, early := dealBoth(t, p)
	p.Record(early, proof.Finding{Reached: "DR", Spent: time.Second})
	if got := p.Progress(time.Time{}); got.Bound != 1 || got.Spent != 0 {
		t.Errorf("the search stands at %+v", got)
	}
	p.Record(first, searched)
	if next := p.Next(); next.Bound != 3 || next.From != "DR" || next.Spent != time.Second {
		t.Errorf("the search goes on with %+v", next)
	}
}

func TestAnEarlySolutionIsNotTakenForTheFirst(t *testing.T) {
	p := begin(task())
	first, early := dealBoth(t, p)
	p.Record(early, proof.Finding{Reached: proof.End, Found: proof.One("DRD")})
	wantBound(t, p, 1)
	wantNoPart(t, p)
	p.Record(first, searched)
	if part, dealt := p.Deal(time.Time{}); !dealt || part.Bound != 3 || part.Span != early.Span {
		t.Errorf("the search goes on with %+v", part)
	}
}

func TestAnEarlySolutionServesAsAnyShortestOnceNoneIsShorter(t *testing.T) {
	for moves, plan := range map[string]proof.Plan{"DRD": {}, "ULU": {Reverse: true}} {
		asked := task()
		asked.AnyShortest = true
		p := begin(asked)
		p.Record(proof.Part{Mode: proof.Tune, Bound: 1}, proof.Finding{Reached: proof.End, Plan: plan})
		first, early := dealBoth(t, p)
		p.Record(early, proof.Finding{Reached: proof.End, Found: proof.One(moves)})
		wantBound(t, p, 1)
		p.Record(first, searched)
		var answer game.Answer
		if err := p.Answer(&answer); !p.Done() || err != nil || string(answer.Moves) != "DRD" {
			t.Errorf("%s gives %+v, %v", moves, answer, err)
		}
	}
}

func TestEarlyWorkIsDroppedIfItIsOfAnotherPass(t *testing.T) {
	for name, upset := range map[string]func(p *proof.Proof, first proof.Part){
		"the tables were damaged": func(p *proof.Proof, first proof.Part) {
			p.Record(first, proof.Finding{Doubt: true})
			p.Record(p.Next(), searched) // the plan
		},
		"an estimate skips a bound": func(p *proof.Proof, first proof.Part) {
			p.Record(first, proof.Finding{Reached: "D", Estimate: 5})
		},
		"a late plan turns the next bound round": func(p *proof.Proof, _ proof.Part) {
			p.Record(proof.Part{Mode: proof.Tune}, proof.Finding{Reached: proof.End, Plan: proof.Plan{Reverse: true}})
		},
		"a checkpoint is further on": func(p *proof.Proof, _ proof.Part) {
			further := begin(task())
			further.Record(further.Next(), searched)
			checkpoint, err := further.Checkpoint()
			if err := errors.Join(err, p.Restore(checkpoint)); err != nil {
				t.Fatal(err)
			}
			p.Record(p.Next(), searched) // the plan
		},
	} {
		p := begin(task())
		first, early := dealBoth(t, p)
		p.Record(early, proof.Finding{Reached: "DR"})
		upset(p, first)
		last := p.Next()
		p.Record(last, searched)
		if next := p.Next(); next.Bound != last.Bound+2 || next.Mode == proof.Tune || next.From != "" {
			t.Errorf("when %s, %+v is followed by %+v", name, last, next)
		}
	}
}

func TestNoBoundIsStartedEarlyInVain(t *testing.T) {
	limited, bestEffort := task(), task()
	limited.MaxMoves, bestEffort.BestEffort = 2, true
	shortened := begin(task())
	shortened.Record(proof.Part{Mode: proof.Shorten}, proof.Finding{Found: proof.One("DRD")})
	for name, p := range map[string]*proof.Proof{"over the limit": begin(limited), "best effort": begin(bestEffort), "a solution is known": shortened} {
		t.Run(name, func(t *testing.T) {
			p.Deal(time.Time{})
			wantNoPart(t, p)
		})
	}
}

func TestEarlyWorkStopsAtTheTimeout(t *testing.T) {
	p := new(proof.Proof)
	p.Begin(puzzle.Rules{}, task(), time.Second)
	p.Record(p.Next(), searched)
	_, early := dealBoth(t, p)
	p.Record(early, proof.Finding{Reached: "DR", Spent: time.Second})
	wantNoPart(t, p)
	wantBound(t, p, 1)
}
