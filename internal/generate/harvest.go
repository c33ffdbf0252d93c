package generate

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"github.com/fewest/fewest/internal/batch"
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

// Progress counts the candidates of one harvest.
type Progress struct {
	Tried, Kept, Missing int
}

// largestRound keeps a large fleet busy, and bounds the work that a last round wastes.
const largestRound = 1 << 16

// Forecast returns the candidates that the missing boards take at the rate so far.
func (p Progress) Forecast() int {
	return min(min(p.Missing, largestRound)*(p.Tried+1)/(p.Kept+1), largestRound)
}

// A harvest keeps a sampler's candidates until some lengths have their boards.
// It is the Source and the Sink of each round.
type harvest struct {
	*Run
	sampler Sampler
	lengths Range
	// patience is the number of candidates in a row that may bring nothing.
	patience int

	Progress
	barren                    int // candidates since the last that was kept
	slots, proposed, observed int // of this round
	outcome                   batch.Outcome
}

// errEnough ends a round whose other candidates do not matter.
var errEnough = errors.New("the harvest is over")

// An unprovedError stops a run at a candidate that no worker could settle.
type unprovedError struct{ result solver.Result }

func (e *unprovedError) Error() string {
	return fmt.Sprintf("the search of a candidate ended as %s (%s); ask for a shorter --length, or allow more --timeout or --search-memory",
		e.result.Status, e.result.Error)
}

// Harvest fills or abandons the quotas of some lengths.
func (r *Run) Harvest(ctx context.Context, s Sampler, lengths Range, patience int) error {
	h := &harvest{Run: r, sampler: s, lengths: lengths, patience: patience}
	for h.Missing = r.quotas.missing(lengths); !h.over(); {
		if h.slots, h.proposed, h.observed = s.Plan(h.Progress), 0, 0; h.slots == 0 {
			r.quotas.abandon(lengths, NoMore)
			break
		}
		if err := h.round(ctx); err != nil && !errors.Is(err, errEnough) {
			return err
		}
	}
	r.quotas.abandon(lengths, fmt.Sprintf("no new one among %s candidates in a row (see --patience)", humanize.Comma(int64(patience))))
	return nil
}

// round passes a round's candidates through the workers, or straight on if they need no label.
func (h *harvest) round(ctx context.Context) error {
	if !h.Unlabelled {
		return h.producer.Run(ctx, h, h)
	}
	answer := producer.Answer{Result: solver.Result{Status: solver.Unsearched}}
	for ctx.Err() == nil && h.Read(&answer.Row) == nil {
		if err := h.Write(&answer); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// NoMore is the reason for a shortfall that is proved.
const NoMore = "no more exist"

func (h *harvest) over() bool { return h.Missing == 0 || h.barren >= h.patience }

func (h *harvest) Read(row *producer.Row) error {
	if h.proposed == h.slots {
		return io.EOF
	}
	row.Instance = h.sampler.Propose(h.proposed)
	row.Instance.Analyze = h.Unique
	h.proposed++
	return nil
}

func (h *harvest) Write(answer *producer.Answer) error {
	if !answer.Result.Status.Answered() && !h.Unlabelled {
		return &unprovedError{answer.Result}
	}
	h.sampler.Observe(h.observed, answer.Row.Instance.Board, answer.Result)
	h.observed++
	h.Tried++
	h.barren++
	if q := h.quotaFor(answer.Result.Length()); q != nil && h.admits(&answer.Result) && h.Excluded.Add(answer.Row.Instance.Board) {
		q.made++
		h.Kept, h.Missing, h.barren = h.Kept+1, h.Missing-1, 0
		if err := h.write(answer); err != nil {
			return err
		}
	}
	if h.over() {
		return errEnough
	}
	return nil
}

func (h *harvest) admits(result *solver.Result) bool { return !h.Unique || result.Solutions == 1 }

// quotaFor returns the quota that has room for a board of this length, if any has.
func (h *harvest) quotaFor(length int) *quota {
	if h.Unlabelled {
		length = h.lengths.Min // any, as one quota takes them all
	}
	if length < h.lengths.Min || length > h.lengths.Max {
		return nil
	}
	if q := &h.quotas.within(Range{length, length})[0]; q.missing() > 0 {
		return q
	}
	return nil
}

func (h *harvest) write(answer *producer.Answer) error {
	record := &h.outcome.Record
	id := fmt.Appendf(record.ID[:0], `"%s-%016x"`, answer.Row.Instance.Kind, fingerprint(answer.Row.Instance.Board))
	h.outcome.Fill(answer)
	record.ID, record.Instance.Limit = id, solver.Limit{} // the limit only cut the search short
	return h.out.Write(&h.outcome)
}

func (h *harvest) Flush() error { return h.out.Flush() }
