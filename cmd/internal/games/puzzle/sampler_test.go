package puzzle

import (
	"bytes"
	"testing"

	"github.com/fewest/fewest/cmd/internal/gen"
)

// Random large puzzles are too dear to solve here, so this looks at the candidates.
func TestLargePuzzlesAreUniformAndSolvable(t *testing.T) {
	const cells, each = 16, 400
	s := Sampler{Rows: 4, Cols: 4}.uniform(new(gen.Run))
	var seen [cells][cells]int
	for range cells * each {
		in := s.Propose(0)
		solvable, _ := in.Solvable()
		if err := in.Validate(); err != nil || !solvable {
			t.Fatalf("proposed %v (%v)", in.Cells, err)
		}
		for tile := range seen {
			seen[tile][bytes.IndexByte(in.Cells, byte(tile))]++
		}
	}
	for tile := range seen {
		for cell, count := range seen[tile] {
			if count < each*3/4 || count > each*5/4 { // five standard deviations
				t.Errorf("tile %d lay on cell %d %d times, want about %d", tile, cell, count, each)
			}
		}
	}
}
