package automaton

import (
	"testing"

	"github.com/fewest/fewest/solver/internal/game"
)

// Breadth-first search in alphabetical order reaches each board by its first
// shortest path, which no automaton may prune.
func TestFirstShortestPathsSurvive(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under an emulator")
	}
	for _, shape := range [][3]int{{2, 2, 0}, {2, 4, 1}, {4, 2, 7}, {2, 8, 3}, {3, 3, 4}, {4, 4, 0}, {5, 5, 12}} {
		if !survives(Long(), shape[0], shape[1], shape[2]) || !survives(Longest(), shape[0], shape[1], shape[2]) {
			t.Errorf("a first shortest path is pruned with rows, columns and blank %v", shape)
		}
	}
	if !survives(Short(), 2, 4, 0) {
		t.Error("the short automaton prunes a first shortest path")
	}
}

func survives(automaton Automaton, rows, cols, blank int) bool {
	type position struct {
		tiles [25]byte
		blank int
		state State
	}
	start := position{blank: blank}
	for cell := range start.tiles {
		start.tiles[cell] = byte(cell)
	}
	seen := map[[25]byte]bool{start.tiles: true}
	for queue := []position{start}; len(queue) > 0 && len(seen) < 100_000; queue = queue[1:] {
		for d := range game.Direction(4) {
			p := queue[0]
			to, ok := d.Step(p.blank, rows, cols)
			if !ok {
				continue
			}
			p.tiles[p.blank], p.tiles[to] = p.tiles[to], p.tiles[p.blank]
			if seen[p.tiles] {
				continue
			}
			p.blank, p.state = to, automaton[p.state][d]
			if p.state == Redundant {
				return false
			}
			seen[p.tiles], queue = true, append(queue, p)
		}
	}
	return true
}

func TestRedundantSequencesArePruned(t *testing.T) {
	// Six moves round a square one way equal six the other way.
	for moves, want := range map[string]bool{"DU": true, "DDLR": true, "DRULDR": false, "RDLURD": true, "DDDDDRDLURD": true} {
		state := State(0)
		for _, letter := range moves {
			state = Long()[state][map[rune]int{'D': 0, 'L': 1, 'R': 2, 'U': 3}[letter]]
		}
		if got := state == Redundant; got != want {
			t.Errorf("%s: redundant is %v", moves, got)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	for b.Loop() {
		build(12, false)
	}
}
