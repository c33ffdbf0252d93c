package sokoban

import (
	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// finish fills the answer of a search whose sides have just met.
//
// It takes the backward side on to the start, but only through the positions that the forward side
// met just as many moves from there. That is little work, and the backward side then knows how far
// every position of a shortest solution is from the goals.
func (w *twoWay) finish(t *game.Task, answer *game.Answer) error {
	middle := w.sides[forward].depth()
	length := middle + w.sides[backward].depth()
	for moves := middle; moves > 0; moves-- {
		waves := w.sides[backward].newest()
		for i := range waves {
			waves[i].cells &= w.sides[forward].cellsAt(w.layouts[waves[i].layout].newest[forward], moves)
		}
		if _, err := w.deepen(backward, &answer.Nodes); err != nil {
			return err
		}
	}
	var best []game.DirectionSet
	for p, left := w.start, length; left > 0; left-- {
		moves := w.bestMoves(p, left)
		d := game.Direction(first(set(moves)))
		if answer.Moves = append(answer.Moves, game.Letters[d]); t.Analyze {
			best = append(best, moves)
		}
		p, _ = w.after(p, d)
	}
	if !t.Analyze {
		return nil
	}
	solutions, err := w.count(length)
	if err == nil {
		answer.Solutions, answer.Best = solutions, best
	} else if !t.BestEffort { // one whose count gives up still has its solution
		answer.Moves = nil
	}
	return err
}

// bestMoves returns those that go on with a shortest solution, from one of its positions with so many moves left.
func (w *twoWay) bestMoves(p position, left int) (best game.DirectionSet) {
	nearer := func(boxes set) set {
		return w.sides[backward].cellsAt(w.layouts[*find(w.slots, w.layouts, boxes)].newest[backward], left-1)
	}
	walks := nearer(p.boxes)
	for d := range game.Direction(4) {
		next, allowed := w.after(p, d)
		if allowed && (next.player&walks != 0 || next.boxes != p.boxes && next.player&nearer(next.boxes) != 0) {
			best |= 1 << d
		}
	}
	return best
}

// count returns the number of shortest solutions. It follows them all, a move at a time.
func (w *twoWay) count(length int) (solutions int64, err error) {
	const entryBytes = 64 // of a map, with its spare room
	ways, onward := map[position]int64{w.start: 1}, map[position]int64{}
	for left := length; left > 0; left-- {
		for p, paths := range ways {
			for best := set(w.bestMoves(p, left)); best != 0; best &= best - 1 {
				next, _ := w.after(p, game.Direction(first(best)))
				onward[next] = min(onward[next]+paths, game.MostSolutions)
			}
			if err := w.tick(); err != nil {
				return 0, err
			}
		}
		if !w.budget.Allows(w.bytes() + entryBytes*int64(len(ways)+len(onward))) {
			return 0, bfs.ErrMemory
		}
		clear(ways)
		ways, onward = onward, ways
	}
	for _, paths := range ways {
		solutions = min(solutions+paths, game.MostSolutions)
	}
	return solutions, nil
}
