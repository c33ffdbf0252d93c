package bfs

import (
	"errors"

	"github.com/fewest/fewest/solver/internal/game"
)

// Ranks is the number of ranks that a state can have.
const Ranks = 1 << 12

// rankBytes is what a beam may need for each node, as its list of ranks grows.
const rankBytes = 4

// A Guided problem can guess which states are near a goal.
type Guided[S comparable] interface {
	Problem[S]
	// Rank is under Ranks, and lower for a more promising state.
	Rank(state S) int
}

// guessShare is the part of the time that a best effort keeps back from the
// proof. It also gets what is left when the proof outgrows its memory.
const guessShare = 8

// ProveOrGuess runs prove, which fills the answer. If the task is a best effort and
// prove gives up without a solution, the answer gets the moves that guess returns.
func ProveOrGuess(t *game.Task, budget *game.Budget, answer *game.Answer, prove func() error, guess func() []byte) error {
	if !t.BestEffort {
		return prove()
	}
	timeout := budget.Timeout
	budget.Timeout -= timeout / guessShare
	err := prove()
	budget.Timeout = timeout
	gaveUp, ok := errors.AsType[*game.GaveUpError](err)
	if !ok {
		return err
	}
	if errors.Is(err, game.ErrTimedOut) {
		gaveUp.Cause = game.TimedOut(timeout)
	}
	if len(answer.Moves) == 0 {
		answer.Moves = guess()
	}
	if t.TakesAny() && len(answer.Moves) == gaveUp.LowerBound {
		return nil
	}
	return err
}

// Guess returns the shortest path to a goal that ever wider beams find within
// the budget, of at most maxDepth moves, or nil. It proves nothing.
func (s *Search[S]) Guess(p Guided[S], start S, maxDepth int, budget *game.Budget) (moves []byte) {
	// A narrow beam that is this deep has lost its way, and a wider one is a better use of the time.
	const firstWidth, growth, firstDepth = 32, 3, 200
	defer s.release()
	for width, depth := firstWidth, firstDepth; ; width, depth = growth*width, depth+firstDepth {
		s.begin(p, start, budget)
		s.extraBytes = rankBytes
		goal, cut, err := s.beam(p, width, min(depth, maxDepth))
		if err == nil {
			moves = s.appendPath(moves[:0], goal)
			maxDepth = len(moves) - 1
		} else if !errors.Is(err, game.ErrOverLimit) {
			return moves
		}
		if !cut && depth >= maxDepth || budget.Check() != nil {
			return moves
		}
	}
}

// beam is run, but expands only the best-ranked nodes of each level. Cut says
// that it has left some out, and game.ErrOverLimit that it has found no goal.
func (s *Search[S]) beam(p Guided[S], width, maxDepth int) (goal link, cut bool, err error) {
	var ranks []uint16
	for first, depth := uint32(0), 1; first < s.met && depth <= maxDepth; depth++ {
		var counts [Ranks]int
		ranks = ranks[:0]
		for at := first; at < s.met; at++ {
			rank := p.Rank(*s.state(at))
			ranks = append(ranks, uint16(rank))
			counts[rank]++
		}
		cut = cut || len(ranks) > width
		best := newQuota(&counts, width)
		for i, rank := range ranks {
			if !best.has(rank) {
				continue
			}
			best.take(rank)
			steps := s.expand(first+uint32(i), 0)
			if goal, found := s.goalAmong(steps); found {
				return goal, cut, nil
			}
			if err := s.addAll(s.steps[:steps], s.parents[:steps]); err != nil {
				return 0, cut, err
			}
			if err := s.tick(1); err != nil {
				return 0, cut, err
			}
		}
		first += uint32(len(ranks))
	}
	return 0, cut, game.ErrOverLimit
}

// A quota has room for the best nodes of a level: all under the worst rank, and some ties of it.
type quota struct {
	worst uint16
	ties  int
}

func newQuota(counts *[Ranks]int, width int) quota {
	q := quota{ties: width}
	for ; q.worst < Ranks-1 && counts[q.worst] < q.ties; q.worst++ {
		q.ties -= counts[q.worst]
	}
	return q
}

func (q *quota) has(rank uint16) bool { return rank < q.worst || rank == q.worst && q.ties > 0 }

func (q *quota) take(rank uint16) {
	if rank == q.worst {
		q.ties--
	}
}
