package sokoban

import (
	"math/bits"
	"slices"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// maxWords holds the largest level, with four cells to a word.
const maxWords = (1 + MaxBoxes + 3) / 4

// A packed state lists the player's cell and then those of the boxes, in rising
// order. Each takes as few bits as the level allows, and none spans two words.
type packed interface {
	[1]uint64 | [2]uint64 | [4]uint64 | [maxWords]uint64
}

// cellBits returns the bits that a cell of the level takes.
func (l *level) cellBits() int { return bits.Len(uint(len(l.squares) - 1)) }

// words returns the words that a packed state of the level takes.
func (l *level) words() int { return len(l.boxes)/(64/l.cellBits()) + 1 }

// A oneWay is any level as a bfs.Problem. It makes no push onto a dead cell, and none that freezes a box.
type oneWay[S packed] struct {
	*level
	search bfs.Search[S]
	width  int // the level's cellBits
	guide  guide
	// Scratch space for the boxes before a push and after it.
	before, after [MaxBoxes]cell
}

func (w *oneWay[S]) begin(l *level) (start S) {
	w.level, w.width = l, l.cellBits()
	return w.pack(startCell, l.boxes)
}

func (w *oneWay[S]) solve(l *level, t *game.Task, budget *game.Budget, answer *game.Answer) error {
	return w.search.Solve(w, w.begin(l), t, budget, answer)
}

func (w *oneWay[S]) guess(l *level, maxMoves int, budget *game.Budget) []byte {
	w.guide = newGuide(l)
	defer func() { w.guide = guide{} }()
	return w.search.Guess(w, w.begin(l), maxMoves, budget)
}

func (w *oneWay[S]) pack(player cell, boxes []cell) (state S) {
	state[0] = uint64(player)
	word, shift := 0, w.width
	for _, box := range boxes {
		if shift+w.width > 64 {
			word, shift = word+1, 0
		}
		state[word] |= uint64(box) << shift
		shift += w.width
	}
	return state
}

// unpack returns boxes that are valid until its next call.
func (w *oneWay[S]) unpack(state S) (player cell, boxes []cell) {
	mask := uint64(1)<<w.width - 1
	boxes = w.before[:len(w.boxes)]
	word, shift := 0, w.width
	for i := range boxes {
		if shift+w.width > 64 {
			word, shift = word+1, 0
		}
		boxes[i] = cell(state[word] >> shift & mask)
		shift += w.width
	}
	return cell(state[0] & mask), boxes
}

// Hash implements bfs.Problem.
func (*oneWay[S]) Hash(state S) uint32 {
	const odd = 0xBF58476D1CE4E5B9
	folded := state[0]
	for i := 1; i < len(state); i++ {
		folded = bits.RotateLeft64(folded*odd, 32) + state[i]
	}
	return bfs.Mix(folded)
}

// Expand implements bfs.Problem.
func (w *oneWay[S]) Expand(state S, _ game.Direction, steps *[4]bfs.Step[S]) (n int) {
	player, boxes := w.unpack(state)
	w.mark(boxes, true)
	for d, to := range w.squares[player].next {
		step := &steps[n]
		switch beyond := w.squares[to].next[d]; {
		case to == wall:
			continue
		case !w.squares[to].stuck:
			step.State, step.Goal = state, false
			step.State[0] ^= uint64(player ^ to)
		case w.mayPush(to, beyond):
			after := w.moved(boxes, to, beyond)
			step.State, step.Goal = w.pack(to, after), slices.Equal(after, w.goals)
		default:
			continue
		}
		step.Move, step.Hash = game.Direction(d), w.Hash(step.State)
		n++
	}
	w.mark(boxes, false)
	return n
}

// mayPush reports whether a solution could push a marked box from one cell to the next.
func (l *level) mayPush(from, to cell) bool {
	if l.dead(to) || l.squares[to].stuck {
		return false
	}
	l.squares[from].stuck, l.squares[to].stuck = false, true
	frozen := l.frozen(to)
	l.squares[from].stuck, l.squares[to].stuck = true, false
	return !frozen
}

// moved returns the boxes with one of them moved, valid until its next call.
func (w *oneWay[S]) moved(boxes []cell, from, to cell) []cell {
	after := append(w.after[:0], boxes...)
	after[slices.Index(after, from)] = to
	slices.Sort(after)
	return after
}

// Rank implements bfs.Guided. The hash breaks ties, or a beam would fill with one family.
func (w *oneWay[S]) Rank(state S) int {
	return min(w.guide.rank(w.unpack(state))+int(w.Hash(state)>>31), bfs.Ranks-1)
}
