package bfs

import (
	"errors"

	"github.com/fewest/fewest/solver/internal/game"
)

// Ranks is the number of ranks that a state can have.
const Ranks = 1 << 12

// A Guided problem can guess which states are near a goal.
type Guided[S comparable] interface {
	Problem[S]
	// Rank is under Ranks, and lower for a more promising state.
	Rank(state S) int
}

// Guess returns the shortest path to a goal that ever wider beams find within
// the budget, of at most maxDepth moves, or nil. It proves nothing.
func (s *Search[S]) Guess(p Guided[S], start S, maxDepth int, budget *game.Budget) (moves []byte) {
	// A narrow beam that is this deep has lost its way, and a wider one is a better use of the time.
	const firstWidth, growth, firstDepth = 32, 3, 200
	defer s.release()
	for width, depth := firstWidth, firstDepth; ; width, depth = growth*width, depth+firstDepth {
		parent, last, cut, err := s.beam(p, start, width, min(depth, maxDepth), budget)
		if err == nil {
			moves = append(s.appendPath(moves[:0], parent), game.Letters[last])
			maxDepth = len(moves) - 1
		} else if !errors.Is(err, game.ErrOverLimit) {
			return moves
		}
		if !cut && depth >= maxDepth {
			return moves
		}
	}
}

// beam is run, but expands only the best-ranked nodes of each level. Cut says
// that it has left some out, and game.ErrOverLimit that it has found no goal.
func (s *Search[S]) beam(p Guided[S], start S, width, maxDepth int, budget *game.Budget) (parent uint32, last game.Direction, cut bool, err error) {
	s.begin(p, start)
	ranks, counts := []uint16{0}, [Ranks]int{1}
	for level, depth := uint32(0), 1; level < s.met && depth <= maxDepth; depth++ {
		best := newQuota(&counts, width)
		end := s.met
		cut, counts = cut || int(end-level) > width, [Ranks]int{}
		for head := level; head < end; head++ {
			if head%checkEvery == 0 {
				if err := budget.Check(); err != nil {
					return 0, 0, cut, err
				}
			}
			if !best.has(ranks[head]) {
				continue
			}
			best.take(ranks[head])
			if move, wins := s.branch(p, head); wins {
				return head, move, cut, nil
			}
			for _, child := range s.nodes[len(ranks):s.met] {
				rank := p.Rank(child.state)
				ranks = append(ranks, uint16(rank))
				counts[rank]++
			}
			if int(s.met)+len(s.steps) > len(s.nodes) {
				if err := s.grow(p, budget); err != nil {
					return 0, 0, cut, err
				}
			}
		}
		level = end
	}
	return 0, 0, cut, game.ErrOverLimit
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

// branch adds the new states next to a node, or returns a move from it that wins.
func (s *Search[S]) branch(p Problem[S], head uint32) (_ game.Direction, wins bool) {
	from := &s.nodes[head]
	for i := range p.Expand(from.state, from.move, &s.steps) {
		step := &s.steps[i]
		if step.Goal {
			return step.Move, true
		}
		if slot, at := s.find(step); at == s.met {
			s.nodes[at] = node[S]{state: step.State, parent: head, depth: from.depth + 1, move: step.Move}
			s.seen.put(slot, at)
			s.met++
		}
	}
	return 0, false
}
