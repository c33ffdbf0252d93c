// Package shorten finds short solutions of sliding puzzles, and proves nothing.
//
// It starts from a solution made by rule, and then runs ever wider beam
// searches, each for a solution shorter than the best so far. The beams rank
// boards by a fitted forecast of their length.
package shorten

import (
	"math/rand/v2"
	"strings"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

const (
	firstWidth = 16
	// growth is how much wider each beam is than the last.
	growth = 6
	// finals is the number of beams that share most of the time. The better of two
	// saves about half as much again as one that is twice as wide.
	finals = 4
	// maxWidth bounds the memory of a search that may use any amount.
	maxWidth = 1 << 22
	// margin is the share of the time left that a beam plans to use.
	margin = 0.95
	// longestStep is the most that a step counts for. A longer one means that the process was frozen.
	longestStep = 250 * time.Millisecond
)

// A Shortener holds the best solution of one puzzle, and the search for a
// better. It is not safe for concurrent use, but may pass between goroutines.
type Shortener struct {
	grid
	tiles, goal []byte
	least       int // no solution is shorter
	best        []game.Direction

	attempt  *attempt // nil between two
	attempts int
	width    int // of the attempts now
	repeats  int // attempts at that width
	// stuck is the length of the last way that such a beam got stuck on, or 0.
	// They do on long thin boards, where only short stretches can be bettered.
	stuck    int
	random   *rand.Rand
	beam     beam
	rankings [phases]*ranking

	// The pace so far: the time that this many nodes took.
	nodes int
	spent time.Duration
}

// An attempt is one beam's search for a shorter way between two positions of the best solution.
type attempt struct {
	before, after []game.Direction // the moves that stay
	from, to      []byte
	backwards     bool // from is the later position

	// Once the beam is over, its path is read from the end.
	tracing bool
	node    int
	undone  []game.Direction
}

// New returns a Shortener that already has a solution. The tiles must be able
// to reach the goal, and be at most 100.
func New(rows, cols int, tiles, goal []byte) *Shortener {
	g := grid{rows, cols}
	return &Shortener{
		grid: g, tiles: g.after(tiles, nil), goal: g.after(goal, nil),
		least: newBoard(g, tiles, goal).distance(), best: construct(g, tiles, goal),
		random: rand.New(rand.NewPCG(0, 0)),
	}
}

// Len returns the length of the best solution so far.
func (s *Shortener) Len() int { return len(s.best) }

// Moves spells the best solution so far.
func (s *Shortener) Moves() string {
	letters := make([]byte, len(s.best))
	for i, d := range s.best {
		letters[i] = game.Letters[d]
	}
	return string(letters)
}

// Offer takes a solution that was found elsewhere, if it is shorter. It must be a real one.
func (s *Shortener) Offer(moves string) {
	directions := make([]game.Direction, len(moves))
	for i := range directions {
		directions[i] = game.Direction(strings.IndexByte(game.Letters, moves[i]))
	}
	s.keep(directions)
}

func (s *Shortener) keep(moves []game.Direction) {
	if len(moves) < len(s.best) {
		s.best = moves
	}
}

// Limits are what a Shortener may still use, in this Run and later ones.
type Limits struct {
	// Time is what the searches are cut to fit, so that none is left half done.
	// It does not stop a Run. Zero means that no end is in sight.
	Time   time.Duration
	Memory int64 // bytes
	// Least is a length that no solution is under.
	Least int
}

// Run searches until stop says so, or the solution is as short as any can be.
// It calls stop many times a millisecond. The next Run goes on from there.
func (s *Shortener) Run(limits Limits, stop func() bool) {
	if s.beam.terrain == nil {
		s.beam = beam{terrain: newTerrain(s.grid), rankings: s.ranking}
	}
	last, before := time.Now(), s.spent
	for len(s.best) > max(s.least, limits.Least) && !stop() {
		now := time.Now()
		s.spent, last = s.spent+min(now.Sub(last), longestStep), now
		left := time.Duration(1 << 62)
		if limits.Time > 0 {
			left = limits.Time - (s.spent - before)
		}
		switch a := s.attempt; {
		case a == nil:
			s.begin(left, limits.Memory)
		case a.tracing:
			s.trace(a)
		case s.beam.over():
			s.end(a)
		default:
			s.beam.width = min(s.width, s.affordable(left, s.beam.under-s.beam.depth()))
			s.nodes += s.beam.step()
		}
	}
}

// affordable returns the width at which this many levels take the time left.
func (s *Shortener) affordable(left time.Duration, levels int) int {
	if s.nodes == 0 {
		return firstWidth
	}
	nodes := margin * left.Seconds() * float64(s.nodes) / max(s.spent.Seconds(), 1e-9)
	return int(min(max(nodes/float64(max(levels, 1)), firstWidth), maxWidth))
}

// widest returns the width that fits the memory. The trail of the last beam may not be collected yet.
func (s *Shortener) widest(memory int64) int {
	const tables = 2 << 20
	return int(min(max((memory-tables)/int64(2*nodeBytes(s.cells())+len(s.best)), firstWidth), maxWidth))
}

// nextWidth returns the width of the next attempt. It grows until the time left
// is just enough for the finals, or the memory is full.
func (s *Shortener) nextWidth(left time.Duration, memory int64) int {
	affordable := s.affordable(left, len(s.best))
	width := max(growth*s.width, firstWidth)
	if 2*width > affordable/finals {
		width = affordable / finals
	}
	width = min(width, s.widest(memory))
	if width < 2*s.width {
		return s.width
	}
	return max(width, firstWidth)
}

// begin starts the next attempt. They go each way in turn, since a board and
// its inverse have the same length but mislead a beam differently.
func (s *Shortener) begin(left time.Duration, memory int64) {
	if width := s.nextWidth(left, memory); width > s.width {
		s.width, s.repeats, s.stuck = width, 0, 0
	}
	first, last := 0, len(s.best)
	switch {
	case s.repeats < 2: // a third search of the whole way would find the same again
	case s.stuck > 0:
		span := min(s.stuck/2, last)
		first = s.random.IntN(last - span + 1)
		last = first + span
	default:
		first, last = s.random.IntN(last/4+1), last-s.random.IntN(last/4+1)
	}
	a := &attempt{
		before: s.best[:first], after: s.best[last:],
		from: s.after(s.tiles, s.best[:first]), to: s.after(s.tiles, s.best[:last]),
		backwards: s.attempts%2 == 1,
	}
	if a.backwards {
		a.from, a.to = a.to, a.from
	}
	s.attempt, s.attempts, s.repeats = a, s.attempts+1, s.repeats+1
	s.beam.start(newBoard(s.grid, a.from, a.to), s.width, last-first)
}

// end turns to the path of the node nearest the goal, if the beam has any left.
func (s *Shortener) end(a *attempt) {
	if s.beam.to.size == 0 {
		s.attempt = nil
		return
	}
	if s.beam.to.nearest.distance > 0 {
		s.stuck = s.beam.under
	}
	a.tracing, a.node = true, s.beam.to.nearest.index
}

// trace reads one move of the beam's path, or uses the path once it is whole.
func (s *Shortener) trace(a *attempt) {
	if s.beam.depth() > 0 {
		parent, d := s.beam.trail.retreat(a.node)
		a.node, a.undone = parent, append(a.undone, d.Opposite())
		return
	}
	// A beam that got stuck has still done most of the work.
	path := undo(a.undone)
	path = join(path, construct(s.grid, s.after(a.from, path), a.to))
	if a.backwards {
		path = undo(path)
	}
	s.keep(join(a.before, path, a.after))
	s.attempt = nil
}

func (s *Shortener) ranking(phase int, blankHome uint8) *ranking {
	if r := s.rankings[phase]; r == nil || r.blankHome != blankHome {
		s.rankings[phase] = newRanking(s.beam.terrain, &fitted()[phase], blankHome)
	}
	return s.rankings[phase]
}
