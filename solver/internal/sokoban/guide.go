package sokoban

import (
	"math/bits"

	"github.com/fewest/fewest/solver/internal/bfs"
)

// A guide guesses how far a position is from being solved, for a best effort.
type guide struct {
	*level
	toGoal [][]uint16 // by goal and cell: the pushes from there
	// pushRank is what a push counts, against 1 for a step towards a box.
	pushRank int
}

func newGuide(l *level) guide {
	g := guide{level: l, pushRank: 1}
	for _, goal := range l.goals {
		g.toGoal = append(g.toGoal, l.pushesTo(nil, goal))
	}
	// Pushes count for as much as leaves the start, and positions somewhat worse, within the ranks.
	const mostPushRank = 8
	g.pushRank = min(max(bfs.Ranks*2/3/(g.rank(startCell, l.boxes)+1), 1), mostPushRank)
	return g
}

// rank gives each box a goal, and adds up the pushes and the walk to the nearest box that needs one.
func (g *guide) rank(player cell, boxes []cell) int {
	var goalOf [MaxBoxes]int
	g.assign(boxes, goalOf[:len(boxes)])
	pushes, walk := 0, 2*MaxSide
	for i, box := range boxes {
		if needed := g.cost(box, goalOf[i]); needed > 0 {
			// Finishing a box must be worth the walk to the next.
			const unfinished = 2
			pushes += needed + unfinished
			walk = min(walk, g.apart(player, box))
		}
	}
	return g.pushRank*pushes + walk
}

// assign gives each box the nearest goal that is left, and then lets any two swap that gain by it.
func (g *guide) assign(boxes []cell, goalOf []int) {
	left := uint64(1)<<len(boxes) - 1
	for i, box := range boxes {
		nearest := bits.TrailingZeros64(left)
		for others := left; others != 0; others &= others - 1 {
			if goal := bits.TrailingZeros64(others); g.cost(box, goal) < g.cost(box, nearest) {
				nearest = goal
			}
		}
		goalOf[i], left = nearest, left&^(1<<nearest)
	}
	for i, a := range boxes {
		for j, b := range boxes[:i] {
			if g.cost(a, goalOf[j])+g.cost(b, goalOf[i]) < g.cost(a, goalOf[i])+g.cost(b, goalOf[j]) {
				goalOf[i], goalOf[j] = goalOf[j], goalOf[i]
			}
		}
	}
}

// cost returns the pushes from a cell to a goal. One that is out of reach counts as
// very far and no more, since a better assignment may exist.
func (g *guide) cost(box cell, goal int) int {
	if pushes := g.toGoal[goal][box]; pushes != unreachable {
		return int(pushes)
	}
	return int(g.squares[box].pushes) + MaxSide
}

// apart returns the steps between two cells if there were no walls.
func (l *level) apart(a, b cell) int {
	p, q := &l.squares[a], &l.squares[b]
	return int(max(p.row, q.row) - min(p.row, q.row) + max(p.col, q.col) - min(p.col, q.col))
}
