package pattern

import (
	"slices"
	"testing"
)

func TestAReorderingMovesOneTile(t *testing.T) {
	const tiles, reach = 5, 3
	tables, seen := Reorderings(tiles, reach), map[[MaxTiles]uint8]bool{}
	for order := range Orders(tiles) {
		before := Sequence(order, tiles)
		seen[before] = true
		for from := range tiles {
			for to := max(from-reach, 0); to <= min(from+reach, tiles-1); to++ {
				if to == from {
					continue
				}
				want := slices.Insert(slices.Delete(slices.Clone(before[:tiles]), from, from+1), to, before[from])
				if got := Sequence(int(tables[from][to][order]), tiles); !slices.Equal(got[:tiles], want) {
					t.Fatalf("from place %d to %d, %v becomes %v", from, to, before, got)
				}
			}
		}
	}
	if len(seen) != Orders(tiles) || Sequence(0, tiles) != [MaxTiles]uint8{0, 1, 2, 3, 4} {
		t.Errorf("the orders number %d permutations, from %v", len(seen), Sequence(0, tiles))
	}
}

func TestOneBitTellsUpFromDown(t *testing.T) {
	for cost := uint8(1); cost < 200; cost++ {
		for _, next := range []uint8{cost - 1, cost + 1} {
			if got := cost + Change(cost, next>>1&1); got != next {
				t.Fatalf("from %d it reads %d as %d", cost, next, got)
			}
		}
	}
}

func TestARegionDoesNotWrapRoundAnEdge(t *testing.T) {
	const middleColumn, leftColumn = 0b010_010_010, 0b001_001_001
	if got := NewShape(3, 3).Region(middleColumn, 3); got != leftColumn {
		t.Errorf("got %09b", got)
	}
}
