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
	"math/rand/v2"

	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/producer"
)

// A Game is the boards to draw from, with the settings of their game.
type Game interface {
	// Validate names the first setting that no board can have.
	Validate() error

	// Generate collects the boards, and abandons the lengths that it cannot reach.
	Generate(context.Context, *Run) error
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
	Seed   uint64
	// Patience is the number of candidates in a row that may bring nothing before
	// a rare length is given up. The default suits the Game.
	Patience int
	// Excluded holds boards that must not be made. Make adds those that it makes.
	Excluded *Set
}

// A Shortfall is boards that were asked for and not made.
type Shortfall struct {
	Lengths      *Range // nil if the Order has none
	Made, Wanted int
	Reason       string
}

func (s Shortfall) String() string {
	var which string
	if s.Lengths != nil {
		which = " of length " + s.Lengths.String()
	}
	return fmt.Sprintf("made %d of %d boards%s: %s", s.Made, s.Wanted, which, s.Reason)
}

// Make writes the boards of a valid Order, and returns what it could not make. An Unlabelled one needs no producer.
func Make(ctx context.Context, p *producer.Producer, order Order, out run.Outcomes) ([]Shortfall, error) {
	r := &Run{Order: order, producer: p, out: out, quotas: newQuotas(order.Count, order.Lengths), salt: order.Excluded.digest}
	err := order.Game.Generate(ctx, r)
	if stop, ok := errors.AsType[*unprovedError](err); ok {
		r.quotas.abandon(EveryLength, stop.Error())
		err = nil
	}
	return r.quotas.shortfalls(), err
}

// A Run is an Order being made.
type Run struct {
	Order
	producer *producer.Producer
	out      run.Outcomes
	quotas   quotas
	// salt stands for the excluded boards. Without it, a second split with the
	// seed of the first would begin by drawing all of the first again.
	salt uint64
}

// Wanted returns how many boards of these lengths are still wanted.
func (r *Run) Wanted(lengths Range) int { return r.quotas.missing(lengths) }

// Abandon gives up on the boards still missing of these lengths.
func (r *Run) Abandon(lengths Range, reason string) { r.quotas.abandon(lengths, reason) }

// Random returns one of the run's independent streams of random numbers.
func (r *Run) Random(stream int) *rand.Rand {
	var key [32]byte
	for i, word := range []uint64{r.Seed, r.salt, uint64(stream)} {
		binary.LittleEndian.PutUint64(key[8*i:], word)
	}
	return rand.New(rand.NewChaCha8(key))
}
