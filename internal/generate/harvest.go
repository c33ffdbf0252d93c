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

// A sampler proposes candidates in rounds. The calls of propose and those of
// observe are on two goroutines, but a slot is proposed before it is observed,
// and a round ends before the next is planned.
type sampler interface {
	// plan starts a round and returns its number of slots, or 0 if no board is left.
	plan(progress) int
	// propose returns a candidate that is good until the next call.
	propose(slot int) solver.Instance
	observe(slot int, board solver.Board, result solver.Result)
}

// progress counts the candidates of one harvest.
type progress struct {
	tried, kept, missing int
}

// largestRound keeps a large fleet busy, and bounds the work that a last round wastes.
const largestRound = 1 << 16

// forecast returns the candidates that the missing boards take at the rate so far.
func (p progress) forecast() int {
	return min(min(p.missing, largestRound)*(p.tried+1)/(p.kept+1), largestRound)
}

// A harvest keeps a sampler's candidates until some lengths have their boards.
// It is the Source and the Sink of each round.
type harvest struct {
	*run
	sampler sampler
	lengths Range
	// patience is the number of candidates in a row that may bring nothing.
	patience int

	progress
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

// harvest fills or abandons the quotas of some lengths.
func (r *run) harvest(ctx context.Context, s sampler, lengths Range, patience int) error {
	h := &harvest{run: r, sampler: s, lengths: lengths, patience: patience}
	for h.missing = r.quotas.missing(lengths); !h.over(); {
		if h.slots, h.proposed, h.observed = s.plan(h.progress), 0, 0; h.slots == 0 {
			r.quotas.abandon(lengths, noMore)
			break
		}
		if err := r.producer.Run(ctx, h, h); err != nil && !errors.Is(err, errEnough) {
			return err
		}
	}
	r.quotas.abandon(lengths, fmt.Sprintf("no new one among %s candidates in a row (see --patience)", humanize.Comma(int64(patience))))
	return nil
}

// noMore is the reason for a shortfall that is proved.
const noMore = "no more exist"

func (h *harvest) over() bool { return h.missing == 0 || h.barren >= h.patience }

func (h *harvest) Read(row *producer.Row) error {
	if h.proposed == h.slots {
		return io.EOF
	}
	row.Instance = h.sampler.propose(h.proposed)
	h.proposed++
	return nil
}

func (h *harvest) Write(answer *producer.Answer) error {
	if !answer.Result.Status.Answered() {
		return &unprovedError{answer.Result}
	}
	h.sampler.observe(h.observed, answer.Row.Instance.Board, answer.Result)
	h.observed++
	h.tried++
	h.barren++
	if q := h.quotaFor(answer.Result.Length()); q != nil && h.Excluded.Add(answer.Row.Instance.Board) {
		q.made++
		h.kept, h.missing, h.barren = h.kept+1, h.missing-1, 0
		if err := h.write(answer); err != nil {
			return err
		}
	}
	if h.over() {
		return errEnough
	}
	return nil
}

// quotaFor returns the quota that has room for a board of this length, if any has.
func (h *harvest) quotaFor(length int) *quota {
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
