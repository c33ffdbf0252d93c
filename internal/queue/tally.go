package queue

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/fewest/fewest/solver"
)

// Counts has the number of answered rows for each status.
type Counts [solver.Failed + 1]int64

// Add counts a row, if it has an answer.
func (c *Counts) Add(status solver.Status) {
	if status != 0 && status <= solver.Failed {
		c[status]++
	}
}

// Total returns the number of rows.
func (c *Counts) Total() (rows int64) {
	for _, count := range c {
		rows += count
	}
	return rows
}

// ByName leaves out the statuses that no row has.
func (c *Counts) ByName() map[string]int64 {
	named := map[string]int64{}
	for status, count := range c {
		if count > 0 {
			named[solver.Status(status).String()] = count
		}
	}
	return named
}

// A Meter gives the recent rate of a growing count. Recent is the last half
// minute, or the last dozen steps if those took longer.
type Meter struct{ observations []observation }

type observation struct {
	at    time.Time
	count int64
}

// Add notes the count at a time.
func (m *Meter) Add(at time.Time, count int64) {
	const span, steps, grain = 30 * time.Second, 12, 100 * time.Millisecond
	switch n := len(m.observations); {
	case n > 0 && count == m.observations[n-1].count:
	case n > 1 && at.Sub(m.observations[n-2].at) < grain:
		m.observations[n-1] = observation{at, count}
	default:
		m.observations = append(m.observations, observation{at, count})
	}
	for len(m.observations) > steps && at.Sub(m.observations[1].at) > span {
		m.observations = m.observations[1:]
	}
}

// Rate returns the growth a second.
func (m *Meter) Rate(now time.Time) float64 {
	if len(m.observations) < 2 || !now.After(m.observations[0].at) {
		return 0
	}
	first, last := m.observations[0], m.observations[len(m.observations)-1]
	return float64(last.count-first.count) / now.Sub(first.at).Seconds()
}

// A tally counts the rows in a submitted batch's replies. The Queue keeps it, so
// that each look at the batch reads only the replies that are new.
type tally struct {
	// The count begins again with each retry, and if the server has lost the stream.
	retried Mark
	stream  time.Time

	last     Mark             // of the last reply that was read
	answered map[int64]uint64 // a bit for each row: row 70 is bit 6 of word 1
	statuses Counts
	lengths  map[int]int64 // of the solved rows
	meter    Meter
	replies  []replySpan
}

// A replySpan says which rows a stored reply is about.
type replySpan struct {
	sequence  uint64
	low, high int64
}

// add counts each row's first result, as far as the reply can be read. Of the
// results from before the batch's latest retry, only a proof answers a row.
func (t *tally) add(reply Reply, m *Manifest) {
	span, retried := replySpan{reply.Sequence, math.MaxInt64, -1}, reply.Before(m.Retried)
	_ = EachResult(reply.Body, func(index int64, result *solver.Result) {
		span.low, span.high = min(span.low, index), max(span.high, index)
		bit := uint64(1) << (index % 64)
		if index >= m.Rows || t.answered[index/64]&bit != 0 || retried && !result.Status.Answered() {
			return
		}
		t.answered[index/64] |= bit
		if t.statuses.Add(result.Status); result.Status == solver.Solved {
			t.lengths[len(result.Moves)]++
		}
	})
	t.last, t.replies = reply.Mark(), append(t.replies, span)
	t.meter.Add(reply.Stored, t.statuses.Total())
}

// withTally brings a batch's tally up to date, and lends it to use.
func (q *Queue) withTally(ctx context.Context, batch string, m *Manifest, use func(*tally)) error {
	// The tally is in its channel while nobody is using it.
	first := make(chan *tally, 1)
	first <- new(tally)
	kept, _ := q.tallies.LoadOrStore(batch, first)
	free, _ := kept.(chan *tally)
	var t *tally
	select {
	case t = <-free:
		defer func() { free <- t }()
	case <-ctx.Done():
		return ctx.Err()
	}
	stream, err := q.describe(ctx, q.results, "", 0)
	if err != nil {
		return err
	}
	if t.answered == nil || t.retried != m.Retried || !t.stream.Equal(stream.Created) {
		*t = tally{retried: m.Retried, stream: stream.Created, answered: map[int64]uint64{}, lengths: map[int]int64{}}
		t.meter.Add(m.Created, 0)
	}
	if err := q.EachReply(ctx, batch, t.last.Sequence+1, func(reply Reply) { t.add(reply, m) }); err != nil {
		return err
	}
	use(t)
	return nil
}

// Progress returns a manifest in which Settled, Statuses, Lengths, Rate and Updated
// take in the batch's replies, if it was submitted whole. Any other has them already.
//
// It cannot verify the results, which would take the rows. So the counts of a reader that has done so come first.
func (q *Queue) Progress(ctx context.Context, batch string, m Manifest) (_ Manifest, err error) {
	if !m.Stored || !m.Whole {
		return m, nil
	}
	err = q.withTally(ctx, batch, &m, func(t *tally) {
		m.Updated = slices.MaxFunc([]time.Time{m.Updated, t.last.Stored}, time.Time.Compare)
		if m.Statuses != nil {
			m.Settled = m.Rows
			return
		}
		statuses := t.statuses
		statuses[solver.Invalid] += m.Settled
		m.Settled, m.Statuses, m.Lengths, m.Rate = statuses.Total(), statuses.ByName(), maps.Clone(t.lengths), t.meter.Rate(q.Now())
	})
	return m, err
}

// EachReplyAbout calls yield with the stored replies that have results of the rows from one index up to another.
func (q *Queue) EachReplyAbout(ctx context.Context, batch string, m Manifest, from, to int64, yield func(Reply)) error {
	var spans []replySpan
	if err := q.withTally(ctx, batch, &m, func(t *tally) { spans = t.replies }); err != nil {
		return err
	}
	for _, span := range spans {
		if span.low < to && span.high >= from {
			reply, err := q.NextReply(ctx, batch, span.sequence)
			if err != nil {
				return err
			}
			yield(reply)
		}
	}
	return nil
}
