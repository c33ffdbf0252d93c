package marble

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/solver"
)

func TestTrailsEndWhereTheRulesSay(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		in := solver.Instance{Board: solver.Board{Kind: solver.Marble, Rows: 4, Cols: 5, Cells: []byte("RRRRBBO###..........")}}
		random.Shuffle(len(in.Cells), func(i, j int) { in.Cells[i], in.Cells[j] = in.Cells[j], in.Cells[i] })
		f := draw.Frame{Instance: in, Last: "DLRU"[random.IntN(4)], Before: bytes.Clone(in.Cells)}
		if in.Move(f.Last) != nil {
			continue
		}
		got := bytes.Clone(f.Before)
		for _, r := range rolls(&f) {
			got[r.from] = solver.Floor
		}
		for _, r := range rolls(&f) {
			if got[r.to] != solver.Hole {
				got[r.to] = r.marble
			}
		}
		if !bytes.Equal(got, in.Cells) {
			t.Fatalf("tilting %s %c leaves trails to %s, want %s", f.Before, f.Last, got, in.Cells)
		}
	}
}
