package proof_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
	"github.com/fewest/fewest/solver/internal/puzzle"
)

// beginLarge returns a Proof whose plan says that its first bound, of 3 moves, is large.
func beginLarge(anyShortest bool) (*proof.Proof, game.Task) {
	asked, p := task(), new(proof.Proof)
	asked.AnyShortest, asked.KnownBound = anyShortest, 3
	p.Begin(puzzle.Rules{}, asked, 0)
	plan := proof.Plan{Forward: proof.Advice{Partitions: []int{0}, Nodes: 1e9}, Backward: proof.Advice{Partitions: []int{0}, Nodes: 5e9}}
	p.Record(p.Next(), proof.Finding{Reached: proof.End, Plan: plan})
	return p, asked
}

func TestHuntsThatFindNothingProveNothing(t *testing.T) {
	p, asked := beginLarge(true)
	var earlier []proof.Part
	var passes []string
	for range 6 {
		for _, late := range earlier {
			p.Record(late, searched)
		}
		checkpoint, err := p.Checkpoint()
		p.Begin(puzzle.Rules{}, asked, 0)
		if err := errors.Join(err, p.Restore(checkpoint)); err != nil {
			t.Fatal(err)
		}
		wantBound(t, p, 3)
		part := p.Next()
		earlier, passes = append(earlier, part), append(passes, fmt.Sprint(part.Mode, " ", part.Reserve))
		p.Record(part, searched)
	}
	if want := []string{"forward 7", "backward 7", "forward 6", "backward 6", "forward 5", "forward 0"}; !slices.Equal(passes, want) {
		t.Errorf("the passes are %q, want %q", passes, want)
	}
	wantBound(t, p, 5)
}

func TestAHuntsSolutionEndsTheSearch(t *testing.T) {
	p, _ := beginLarge(true)
	p.Record(p.Next(), proof.Finding{Reached: proof.End, Found: proof.One("DRD")})
	var answer game.Answer
	if err := p.Answer(&answer); !p.Done() || err != nil || string(answer.Moves) != "DRD" {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestALongHuntIsDroppedAndTheWholeBoundIsNot(t *testing.T) {
	p, _ := beginLarge(true)
	long := proof.Finding{Reached: "L", Nodes: 1e8}
	for range 5 {
		part := p.Next()
		if part.Reserve == 0 || part.From != "" || part.Slice == 0 {
			t.Fatalf("got %+v, want a slice of a new hunt", part)
		}
		p.Record(part, long)
	}
	p.Record(p.Next(), long)
	if part := p.Next(); part.Reserve != 0 || part.From != "L" || part.Bound != 3 {
		t.Errorf("got %+v, want the rest of the bound", part)
	}
}

func TestTheFirstSolutionIsNeverHunted(t *testing.T) {
	if p, _ := beginLarge(false); p.Next().Reserve != 0 {
		t.Errorf("got %+v", p.Next())
	}
}
