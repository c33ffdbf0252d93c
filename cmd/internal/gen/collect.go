package gen

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A Sampler proposes candidates in rounds. The calls of Propose and those of
// Observe are on two goroutines, but a slot is proposed before it is observed,
// and a round ends before the next is planned.
type Sampler interface {
	// Plan starts a round and returns its number of slots, or 0 if no board is left.
	Plan(Progress) int
	// Propose returns a candidate that is good until the next call.
	Propose(slot int) solver.Instance
	// Observe hears how a candidate ended.
	Observe(slot int, board solver.Board, result solver.Result)
}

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
	lengths Range
	// patience is the number of candidates in a row that may bring nothing.
	patience int

	Progress
	sinceKept                 int // candidates since the last that was kept
	slots, proposed, observed int // of this round
	outcome                   run.Outcome
}

// errEnough ends a round whose other candidates do not matter.
var errEnough = errors.New("no more candidates are wanted")

// An unprovedError stops a run at a candidate that no worker could answer.
type unprovedError struct{ result solver.Result }

func (e *unprovedError) Error() string {
	return fmt.Sprintf("the search of a candidate ended as %s (%s); ask for a shorter --length, or allow more --timeout or --search-memory",
		e.result.Status, e.result.Error)
}

// Collect fills or abandons the quotas of some lengths.
func (r *Run) Collect(ctx context.Context, s Sampler, lengths Range, patience int) error {
	c := &collector{Run: r, sampler: s, lengths: lengths, patience: patience}
	c.Missing = r.quotas.missing(lengths)
	for !c.over() {
		c.slots, c.proposed, c.observed = s.Plan(c.Progress), 0, 0
		if c.slots == 0 {
			r.quotas.abandon(lengths, NoMore)
			break
		}
		if err := c.round(ctx); err != nil && !errors.Is(err, errEnough) {
			return err
		}
	}
	r.quotas.abandon(lengths, fmt.Sprintf("no new one among %s candidates in a row (see --patience)", humanize.Comma(int64(patience))))
	return nil
}

// round passes a round's candidates through the workers, or straight on if they need no label.
func (c *collector) round(ctx context.Context) error {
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
	return ctx.Err()
}

// NoMore is the reason for a shortfall that is proved.
const NoMore = "no more exist"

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

func (c *collector) Write(answer *producer.Answer) error {
	if !answer.Result.Status.Answered() && !c.Unlabelled {
		return &unprovedError{answer.Result}
	}
	c.sampler.Observe(c.observed, answer.Row.Instance.Board, answer.Result)
	c.observed++
	c.Tried++
	c.sinceKept++
	if err := c.keep(answer); err != nil {
		return err
	}
	if c.over() {
		return errEnough
	}
	return nil
}

// keep writes a candidate, if it is wanted and new.
func (c *collector) keep(answer *producer.Answer) error {
	q := c.quotaFor(answer.Result.Length())
	if q == nil || c.Unique && answer.Result.Solutions != 1 {
		return nil
	}
	if isNew := c.Excluded.Add(answer.Row.Instance.Board); !isNew {
		return nil
	}
	q.made++
	c.Kept, c.Missing, c.sinceKept = c.Kept+1, c.Missing-1, 0
	return c.write(answer)
}

// quotaFor returns the quota that has room for a board of this length, if any has.
func (c *collector) quotaFor(length int) *quota {
	if c.Unlabelled {
		length = c.lengths.Min // any, as one quota takes them all
	}
	if length < c.lengths.Min || length > c.lengths.Max {
		return nil
	}
	if q := &c.quotas.within(Range{length, length})[0]; q.missing() > 0 {
		return q
	}
	return nil
}

func (c *collector) write(answer *producer.Answer) error {
	record := &c.outcome.Record
	id := fmt.Appendf(record.ID[:0], `"%s-%016x"`, answer.Row.Instance.Kind, fingerprint(answer.Row.Instance.Board))
	c.outcome.Fill(answer)
	record.ID, record.Instance.Limit = id, solver.Limit{} // the limit only cut the search short
	return c.out.Write(&c.outcome)
}

func (c *collector) Flush() error { return c.out.Flush() }
