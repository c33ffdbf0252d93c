package pdb

import (
	"testing"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pattern"
)

// distances searches outwards from the goal until it has met every board, or this many.
func distances(g Grid, most int) (boards []Board, distance map[Board]int) {
	boards, distance = []Board{g.Goal()}, map[Board]int{g.Goal(): 0}
	for i := 0; i < len(boards) && len(boards) < most; i++ {
		for d := range game.Direction(4) {
			from, ok := d.Step(boards[i].Blank(), g.Rows, g.Cols)
			if !ok {
				continue
			}
			next := boards[i].Slide(from, boards[i].Blank())
			if _, seen := distance[next]; !seen {
				boards, distance[next] = append(boards, next), distance[boards[i]]+1
			}
		}
	}
	return boards, distance
}

func build(t *testing.T, g Grid, size Size) *Tables {
	t.Helper()
	layout := NewLayout(g, size)
	data := make([]byte, layout.Bytes())
	if err := layout.Build(t.Context(), data, pattern.BuildOptions{Threads: 2}); err != nil {
		t.Fatal(err)
	}
	return layout.With(data)
}

func TestTablesNeverOverestimate(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under an emulator")
	}
	const all, near = 200_000, 10_000
	for _, c := range []struct {
		grid   Grid
		size   Size
		boards int
	}{
		{Grid{4, 2, 0}, Small, all},
		{Grid{4, 2, 2}, Large, all},
		{Grid{3, 3, 0}, Small, all},
		{Grid{3, 3, 4}, Large, near},
		{Grid{4, 4, 0}, Small, near},
		{Grid{4, 4, 1}, Small, near},
		{Grid{4, 4, 5}, Small, near},
	} {
		t.Run(c.grid.Name(c.size), func(t *testing.T) {
			t.Parallel()
			tables := build(t, c.grid, c.size)
			boards, distance := distances(c.grid, c.boards)
			for _, board := range boards {
				views, err := tables.views(board)
				estimate, want := max(views[0].estimate(), views[1].estimate()), distance[board]
				// One pattern that has every tile is exact.
				if err != nil || estimate > want || (want-estimate)%2 != 0 || len(tables.patterns) == 1 && estimate != want {
					t.Fatalf("%016x is %d moves away, and estimated at %d (%v)", uint64(board), want, estimate, err)
				}
			}
		})
	}
}
