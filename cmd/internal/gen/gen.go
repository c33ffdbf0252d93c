// Package gen makes distinct boards whose shortest solutions are proved.
//
// A sampler proposes candidates, workers solve them, and those of a wanted
// length are kept. Results come back in order and do not depend on who finds
// them, and every cut-off counts candidates and not seconds, so the boards
// depend on the Order alone. A search that gives up is the exception: what its
// candidate would have been is unknown, so the run stops there.
package gen

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A Game is the boards to draw from, with the settings of their game.
type Game interface {
	// Validate names the first setting that no board can have.
	Validate() error
	// Generate collects the boards, and abandons the lengths that it cannot reach.
	Generate(context.Context, *Run) error

	// Deal returns a random board with cells of its own. If the game can aim at a length, it aims at
	// one of these, of which there may be none.
	Deal(*rand.Rand, Lengths) solver.Instance
	// Loose lists the cells that differ from board to board. Any two of them can be swapped.
	Loose() []int
}

// A Walled game has walls and floor among its loose cells.
type Walled interface {
	Game
	// Floor returns the cell that a wall leaves behind.
	Floor() byte
}

// An Order says what to make.
type Order struct {
	Game  Game
	Count int
	// Lengths, if set, are those over which the boards are spread evenly.
	Lengths Lengths
	// Unlabelled asks for the candidates as they are, with no search. It needs a
	// Game whose candidates all have a solution, and no Lengths.
	Unlabelled bool
	// Unique keeps only the boards that have exactly one shortest solution.
	Unique bool
	// Unsolvable is the share of the boards that have no solution. They come last.
	Unsolvable float64
	// Climb reaches the Lengths by changing boards that came close, and Minimal takes out
	// every wall that does not matter. Both need a Walled game.
	Climb, Minimal bool
	// EachState writes the states along each board's solution too.
	EachState bool
	// Analyze says that the producer analyzes every board, so that each state needs a search of its own.
	Analyze bool
	Seed    uint64
	// Patience is the number of candidates in a row that may bring nothing before
	// a rare length is given up. The default suits the Game.
	Patience int
	// Excluded holds boards that must not be made. Make adds those that it makes.
	Excluded *Set

	// Extra, if set, returns the further fields of a board's row.
	Extra func(solver.Instance) []string
	// Earlier lists the rows that an unfinished run of this Order wrote. They are not written again.
	Earlier []Row
	// Warn, if set, hears at the start what is sure to fall short.
	Warn func(string)
	// Forecast, if set, hears a few times a second how long the rest will take, or will take at least.
	Forecast func(left time.Duration, atLeast bool)
}

// A Shortfall is boards that were asked for and not made.
type Shortfall struct {
	Lengths      *Range // nil if the Order has none
	Unsolvable   bool
	Made, Wanted int
	Reason       string
}

func (s Shortfall) String() string {
	var which string
	if s.Lengths != nil {
		which = " of length " + s.Lengths.String()
	} else if s.Unsolvable {
		which = " without a solution"
	}
	return fmt.Sprintf("made %d of %d boards%s: %s", s.Made, s.Wanted, which, s.Reason)
}

// Make writes the boards of a valid Order, and returns what it could not make. An Unlabelled one needs no producer.
func Make(ctx context.Context, p *producer.Producer, order Order, out producer.Sink) ([]Shortfall, error) {
	unsolvable := int(math.Round(order.Unsolvable * float64(order.Count)))
	order.Count -= unsolvable
	r := newRun(p, order, out)
	shortfalls, err := r.fill(ctx, r.generate)
	if unsolvable == 0 || err != nil {
		return shortfalls, err
	}
	r.quotas = newQuotas(unsolvable, nil)
	r.quotas.unsolvable = true
	more, err := r.fill(ctx, r.spoil)
	return append(shortfalls, more...), err
}

// A Run is an Order being made.
type Run struct {
	Order
	producer *producer.Producer
	rows     rows
	quotas   quotas
	clock    clock
	// salt stands for the excluded boards. Without it, a second split with the
	// seed of the first would begin by drawing all of the first again.
	salt uint64
	// stopped is set once a search has given up.
	stopped error
}

func newRun(p *producer.Producer, order Order, out producer.Sink) *Run {
	return &Run{
		Order: order, producer: p, rows: newRows(&order, out), quotas: newQuotas(order.Count, order.Lengths),
		clock: clock{start: time.Now()}, salt: order.Excluded.digest,
	}
}

// fill has the quotas collected, unless the run has stopped, and returns what they lack.
func (r *Run) fill(ctx context.Context, collect func(context.Context) error) (_ []Shortfall, err error) {
	if r.stopped == nil && r.Wanted(EveryLength) > 0 {
		err = collect(ctx)
	}
	if stop, ok := errors.AsType[*unprovedError](err); ok {
		r.stopped, err = stop, nil
	}
	if r.stopped != nil {
		r.Abandon(EveryLength, r.stopped.Error())
	}
	return r.quotas.shortfalls(), err
}

func (r *Run) generate(ctx context.Context) error {
	if r.Climb {
		return r.climb(ctx)
	}
	return r.Game.Generate(ctx, r)
}

// Exist states how many boards there are of some lengths, less the excluded ones, and warns of those that are too few.
func (r *Run) Exist(boards map[int]int) {
	if warning := r.quotas.limit(boards); warning != "" && r.Warn != nil {
		r.Warn(warning)
	}
}

// NoneSolved states that no board of the Game starts solved.
func (r *Run) NoneSolved() {
	r.Exist(map[int]int{0: 0})
	r.Abandon(Range{0, 0}, NoMore)
}

// Patience returns how many candidates like this one are forecast to take so much work, from least to most.
func Patience(typical solver.Instance, work time.Duration, least, most int) int {
	expected, _ := typical.Effort()
	return min(max(int(work/expected), least), most)
}

// Wanted returns how many boards of these lengths are still wanted.
func (r *Run) Wanted(lengths Range) int { return r.quotas.missing(lengths) }

// Abandon gives up on the boards still missing of these lengths.
func (r *Run) Abandon(lengths Range, reason string) { r.quotas.abandon(lengths, reason) }

// Random returns one of the run's independent streams of random numbers. Those from 0 up are the Game's.
func (r *Run) Random(stream int) *rand.Rand {
	var key [32]byte
	for i, word := range []uint64{r.Seed, r.salt, uint64(stream)} {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	return rand.New(rand.NewChaCha8(key))
}
