package gen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A Sampler proposes candidates in rounds. Unless it is a Learner, they are the same however they are cut into rounds.
type Sampler interface {
	// Plan starts a round and returns its number of slots, or 0 if no board is left.
	Plan(Progress) int
	// Propose returns a candidate that is good until the next call.
	Propose(slot int) solver.Instance
}

// A Learner is a Sampler that hears how its candidates end. The calls of Propose and those of Observe are on
// two goroutines, but a slot is proposed before it is observed, and a round ends before the next is planned.
type Learner interface {
	Sampler
	// Observe calls offer if the candidate may be kept, and offer reports whether it was.
	Observe(slot int, board solver.Board, result solver.Result, offer func() bool)
}

// Endless has the Plan of a Sampler that never runs out.
type Endless struct{}

// Plan implements Sampler.
func (Endless) Plan(p Progress) int { return p.Forecast() }

// Progress counts the candidates of one call of Collect.
type Progress struct {
	Tried, Kept, Missing int
}

// largestRound keeps a large fleet busy, and bounds the work that a last round wastes.
const largestRound = 1 << 16

// Forecast returns the candidates that the missing boards take at the rate so far.
func (p Progress) Forecast() int {
	return min(min(p.Missing, largestRound)*(p.Tried+1)/(p.Kept+1), largestRound)
}

// A collector keeps a sampler's candidates until some lengths have their boards.
// It is the Source and the Sink of each round.
type collector struct {
	*Run
	sampler Sampler
	learner Learner // the sampler, or nil
	lengths Range
	// patience is the number of candidates in a row that may bring nothing.
	patience int

	Progress
	sinceKept                 int // candidates since the last that was kept
	slots, proposed, observed int // of this round
	// held has the boards of this round that need more searches before they are written.
	held []producer.Answer

	began   time.Time
	earlier []quota // as they were then
}

// errEnough ends a round whose other candidates do not matter.
var errEnough = errors.New("no more candidates are wanted")

// An unprovedError stops a run at a candidate that no worker could answer.
type unprovedError struct{ result solver.Result }

func (e *unprovedError) Error() string {
	return fmt.Sprintf("the search of a candidate ended as %s (%s); ask for a shorter --length, or allow more --timeout or --search-memory",
		e.result.Status, e.result.Error)
}

// NoMore is the reason for a shortfall that is proved.
const NoMore = "no more exist"

// Collect fills or abandons the quotas of some lengths.
func (r *Run) Collect(ctx context.Context, s Sampler, lengths Range, patience int) error {
	c := &collector{Run: r, sampler: s, lengths: lengths, patience: patience}
	c.learner, _ = s.(Learner)
	c.Missing = r.quotas.missing(lengths)
	if err := c.catchUp(ctx); err != nil {
		return err
	}
	c.startClock()
	for !c.over() {
		c.slots, c.proposed, c.observed = s.Plan(c.Progress), 0, 0
		if c.slots == 0 {
			r.quotas.abandon(lengths, NoMore)
			break
		}
		if err := c.round(ctx); err != nil {
			return err
		}
		c.tryLaterLengths(ctx)
	}
	r.quotas.abandon(lengths, fmt.Sprintf("no new one among %s candidates in a row (see --patience)", humanize.Comma(int64(patience))))
	return nil
}

// round writes what a round's candidates bring, even if one of them stops the run.
func (c *collector) round(ctx context.Context) error {
	err := c.label(ctx)
	if errors.Is(err, errEnough) {
		err = nil
	}
	if _, stopped := errors.AsType[*unprovedError](err); err == nil || stopped {
		return errors.Join(c.writeHeld(ctx), err)
	}
	return err
}

// label passes a round's candidates through the workers, or straight on if they need no label.
func (c *collector) label(ctx context.Context) error {
	if !c.Unlabelled {
		return c.producer.Run(ctx, c, c)
	}
	answer := producer.Answer{Result: solver.Result{Status: solver.Unsearched}}
	for ctx.Err() == nil && c.proposed < c.slots {
		c.propose(&answer.Row)
		if err := c.Write(&answer); err != nil {
			return err
		}
	}
	c.forecast()
	return ctx.Err()
}

func (c *collector) over() bool { return c.Missing == 0 || c.sinceKept >= c.patience }

func (c *collector) Read(row *producer.Row) error {
	if c.proposed == c.slots {
		return io.EOF
	}
	c.propose(row)
	return nil
}

func (c *collector) propose(row *producer.Row) {
	row.Instance = c.sampler.Propose(c.proposed)
	row.Instance.Analyze = c.Unique
	c.proposed++
}

func (c *collector) Write(answer *producer.Answer) (err error) {
	if !answer.Result.Status.Answered() && !c.Unlabelled {
		return &unprovedError{answer.Result}
	}
	c.Tried++
	c.sinceKept++
	if c.learner == nil {
		_, err = c.keep(answer)
	} else {
		err = c.observe(answer)
	}
	c.observed++
	// A board may yet be dropped as not minimal. The next round must then find the sampler in a
	// known state, which it is not if this one ends while candidates are being proposed.
	if err == nil && c.over() && !c.Minimal {
		return errEnough
	}
	return err
}

func (c *collector) observe(answer *producer.Answer) (err error) {
	c.learner.Observe(c.observed, answer.Row.Instance.Board, answer.Result, func() (kept bool) {
		kept, err = c.keep(answer)
		return kept
	})
	return err
}

func (c *collector) Flush() error {
	c.forecast()
	return c.rows.out.Flush()
}

// keep writes or holds a candidate, if it is wanted and new.
func (c *collector) keep(answer *producer.Answer) (kept bool, err error) {
	q, result := c.quotaFor(answer.Result.Length()), &answer.Result
	if q == nil || c.Unique && result.Solutions > 1 || !c.Minimal && !c.Excluded.Add(answer.Row.Instance.Board) {
		return false, nil
	}
	c.count(q, 1)
	answer.Row.Instance.Limit = solver.Limit{} // it only cut the search short
	if !c.Minimal {
		c.sinceKept = 0
	}
	if !c.Minimal && !c.EachState {
		return true, c.rows.write(answer)
	}
	board := *answer
	board.Row.Instance = board.Row.Instance.Copy()
	c.held = append(c.held, board)
	return true, nil
}

func (c *collector) count(q *quota, boards int) {
	q.made += boards
	c.Kept, c.Missing = c.Kept+max(boards, 0), c.Missing-boards
}

// quotaOf returns the quota that takes boards of this length, if any does. No solution is the length -1.
func (c *collector) quotaOf(length int) *quota {
	switch {
	case c.Unlabelled, c.quotas.unsolvable && length < 0:
		return &c.quotas.each[0]
	case c.quotas.unsolvable, length < c.lengths.Min, length > c.lengths.Max:
		return nil
	}
	return &c.quotas.within(Range{length, length})[0]
}

// quotaFor is quotaOf, if that quota has room.
func (c *collector) quotaFor(length int) *quota {
	if q := c.quotaOf(length); q != nil && q.missing() > 0 {
		return q
	}
	return nil
}

func (c *collector) writeHeld(ctx context.Context) (err error) {
	boards := c.held
	if c.held = nil; len(boards) == 0 {
		return nil
	}
	made := boards
	if c.Minimal {
		made, err = c.minimal(ctx, boards)
	}
	if c.EachState && err == nil {
		made, err = c.states(ctx, made)
	}
	for i := 0; i < len(made) && err == nil; i++ {
		err = c.rows.write(&made[i])
	}
	if err != nil {
		return err
	}
	return c.Flush()
}
