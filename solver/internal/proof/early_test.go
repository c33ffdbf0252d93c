package proof_test

import (
	"testing"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
)

// dealBoth returns a Proof at bound 1, whose one span is out, and so is that of bound 3.
func dealBoth(t *testing.T) (p *proof.Proof, first, early proof.Part) {
	t.Helper()
	p = begin(task())
	first, _ = p.Deal(time.Time{})
	early, dealt := p.Deal(time.Time{})
	if !dealt || first.Bound != 1 || early.Bound != 3 {
		t.Fatalf("%+v is followed by %+v", first, early)
	}
	return p, first, early
}

func TestEarlyWorkCountsOnceTheBoundUnderItHasEnded(t *testing.T) {
	p, first, early := dealBoth(t)
	p.Record(early, proof.Finding{Reached: "DR", Spent: time.Second})
	if got := p.Progress(time.Time{}); got.Bound != 1 || got.Spent != 0 {
		t.Errorf("the search stands at %+v", got)
	}
	p.Record(first, searched)
	if next := p.Next(); next.Bound != 3 || next.From != "DR" || next.Spent != time.Second {
		t.Errorf("the search goes on with %+v", next)
	}
}

func TestAnEarlySolutionIsNoAnswer(t *testing.T) {
	p, first, early := dealBoth(t)
	p.Record(early, proof.Finding{Reached: proof.End, Found: proof.One("DRD")})
	wantBound(t, p, 1)
	if part, dealt := p.Deal(time.Time{}); dealt {
		t.Errorf("%+v is dealt again too soon", part)
	}
	p.Record(first, searched)
	if part, dealt := p.Deal(time.Time{}); !dealt || part.Bound != 3 || part.Span != early.Span {
		t.Errorf("the search goes on with %+v", part)
	}
}

func TestEarlyWorkIsDroppedIfItIsOfAnotherPass(t *testing.T) {
	for name, upset := range map[string]func(p *proof.Proof, first proof.Part){
		"the tables were damaged": func(p *proof.Proof, first proof.Part) {
			p.Record(first, proof.Finding{Doubt: true})
			p.Record(first, searched)
		},
		"an estimate skips a bound": func(p *proof.Proof, first proof.Part) {
			p.Record(first, proof.Finding{Reached: "D", Estimate: 5})
		},
		"a late plan turns the next bound round": func(p *proof.Proof, first proof.Part) {
			p.Record(proof.Part{Mode: proof.Tune}, proof.Finding{Reached: proof.End, Plan: proof.Plan{Reverse: true}})
			p.Record(first, searched)
		},
	} {
		p, first, early := dealBoth(t)
		p.Record(early, proof.Finding{Reached: "DR"})
		upset(p, first)
		if next := p.Next(); next.Bound < 3 || next.From != "" || p.Done() {
			t.Errorf("when %s, the search goes on with %+v", name, next)
		}
	}
}

func TestABoundThatNeedsNoSearchIsNotStartedEarly(t *testing.T) {
	for name, ask := range map[string]func(*game.Task){
		"over the limit":              func(t *game.Task) { t.MaxMoves = 2 },
		"a known solution will serve": func(t *game.Task) { t.LengthOnly = true },
	} {
		asked := task()
		ask(&asked)
		p := begin(asked)
		p.Record(proof.Part{Mode: proof.Shorten}, proof.Finding{Found: proof.One("DRD")})
		p.Deal(time.Time{})
		if part, dealt := p.Deal(time.Time{}); dealt {
			t.Errorf("%s: %+v is dealt", name, part)
		}
	}
}
