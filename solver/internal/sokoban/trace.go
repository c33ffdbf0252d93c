package sokoban

import "github.com/fewest/fewest/solver/internal/game"

// A trace reads the shortest solutions off a twoWay whose sides have met.
type trace struct {
	*twoWay
	middle, length int // the moves up to the meeting, and in all
	// onPath has the positions of shortest solutions before the middle, and the moves that lead to each.
	onPath map[position]int
	ways   map[position]int64
}

func (t *trace) answer(w *twoWay, analyze bool, answer *game.Answer) {
	t.twoWay, t.middle = w, w.sides[forward].depth()
	t.length = t.middle + w.sides[backward].depth()
	t.onPath = make(map[position]int, 64)
	for _, at := range w.sides[forward].newest() {
		l := &w.layouts[at.layout]
		for common := at.cells & l.met[backward]; common != 0; common &= common - 1 {
			t.markBefore(position{l.boxes, common & -common}, t.middle)
		}
	}
	for p, moves := w.start, 0; moves < t.length; moves++ {
		best := t.bestMoves(p, moves)
		d := game.Direction(first(set(best)))
		answer.Moves = append(answer.Moves, game.Letters[d])
		if analyze {
			answer.Best = append(answer.Best, best)
		}
		p, _ = w.after(p, d)
	}
	if analyze {
		t.ways = map[position]int64{}
		answer.Solutions = t.count(w.start, 0)
	}
}

// markBefore adds to onPath all that leads to a position in so many moves, which are the fewest.
func (t *trace) markBefore(p position, moves int) {
	if moves == 0 {
		return
	}
	for d, stride := range strides {
		player, ahead := shift(p.player, stride), shift(p.player, -stride)
		if p.player&t.walks[d] == 0 || player&p.boxes != 0 {
			continue
		}
		t.mark(position{p.boxes, player}, moves-1)
		if p.player&t.walks[game.Direction(d).Opposite()] != 0 && ahead&p.boxes != 0 {
			t.mark(position{p.boxes ^ ahead ^ p.player, player}, moves-1)
		}
	}
}

func (t *trace) mark(p position, moves int) {
	if t.cellsAt(forward, p.boxes, moves)&p.player == 0 {
		return
	}
	if _, marked := t.onPath[p]; !marked {
		t.onPath[p] = moves
		t.markBefore(p, moves)
	}
}

// bestMoves returns those that go on with a shortest solution, from its position after so many moves.
func (t *trace) bestMoves(p position, moves int) (best game.DirectionSet) {
	for d := range game.Direction(4) {
		next, allowed := t.after(p, d)
		if allowed && t.leadsOn(next, moves+1) {
			best |= 1 << d
		}
	}
	return best
}

// leadsOn reports whether a shortest solution has this position after so many moves, which do reach it.
func (t *trace) leadsOn(p position, moves int) bool {
	if moves < t.middle {
		return t.onPath[p] == moves
	}
	return t.cellsAt(backward, p.boxes, t.length-moves)&p.player != 0
}

// count returns the ways in which shortest solutions go on from their position after so many moves.
func (t *trace) count(p position, moves int) int64 {
	if moves == t.length {
		return 1
	}
	ways, counted := t.ways[p]
	if counted {
		return ways
	}
	for best := set(t.bestMoves(p, moves)); best != 0; best &= best - 1 {
		next, _ := t.after(p, game.Direction(first(best)))
		ways = min(ways+t.count(next, moves+1), game.MostSolutions)
	}
	t.ways[p] = ways
	return ways
}
