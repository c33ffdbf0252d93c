package gen

import (
	"math"
	"slices"
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// turned returns a board after a quarter turn.
func turned(in solver.Instance) solver.Instance {
	var cells []byte
	for col := range in.Cols {
		for row := in.Rows - 1; row >= 0; row-- {
			cells = append(cells, in.Row(row)[col])
		}
	}
	in.Rows, in.Cols, in.Cells = in.Cols, in.Rows, cells
	return in
}

func flipped(in solver.Instance) solver.Instance {
	in = in.Copy()
	for row := range in.Rows {
		slices.Reverse(in.Row(row))
	}
	return in
}

func TestMirrorImagesShareTheirPlace(t *testing.T) {
	random := sample.New(1)
	for range 50 {
		for _, in := range []solver.Instance{random.Marble(4, 7, "RBO"), random.Boxoban(), random.Shuffled(3, 3)} {
			for image, turns := in, 0; turns < 4; image, turns = turned(image), turns+1 {
				if place(image) != place(in) || place(flipped(image)) != place(in) {
					t.Fatalf("%s has another place after %d turns", in.AppendRows(nil), turns)
				}
			}
		}
		// The same problem on its side, with the tiles numbered for the goal there.
		in := random.Shuffled(2, 3)
		image := flipped(turned(in))
		for cell, tile := range image.Cells {
			image.Cells[cell] = []byte{0, 1, 3, 5, 2, 4}[tile]
		}
		if solver.Solve(t.Context(), image).Length() != solver.Solve(t.Context(), in).Length() || place(image) != place(in) {
			t.Fatalf("%v and %v differ", in.Cells, image.Cells)
		}
	}
}

func TestSplitsHaveTheirSharesAndKeepTheirBoards(t *testing.T) {
	parse := func(text string) Splits {
		splits, err := ParseSplits(text)
		if err != nil {
			t.Fatal(err)
		}
		return splits
	}
	both, wider, alone := parse("valid=0.2, test=0.1"), parse("test=0.3,valid=0.3"), parse("valid=0.2")
	shares, boards := map[string]float64{}, sample.New(2).Mixed(4000)
	for _, in := range boards {
		name := both.Of(in)
		shares[name] += 1 / float64(len(boards))
		if name != train && wider.Of(in) != name || (alone.Of(in) == "valid") != (name == "valid") {
			t.Fatalf("%v is in %s, %s and %s", in.Cells, name, wider.Of(in), alone.Of(in))
		}
	}
	for name, want := range map[string]float64{train: 0.7, test: 0.1, "valid": 0.2} {
		if math.Abs(shares[name]-want) > 0.03 {
			t.Errorf("%s has the share %.3f", name, shares[name])
		}
	}
	for _, text := range []string{"test", "test=x", "test=-1", "test=NaN", "=0.1", "train=0.8", "a=0.1,a=0.2", "a=0.6,b=0.6"} {
		if _, err := ParseSplits(text); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}
