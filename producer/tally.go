package producer

import (
	"context"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// statusCounts counts answered rows by status.
type statusCounts [solver.Failed + 1]int64

func (c *statusCounts) add(status solver.Status) {
	if status != 0 && status != solver.Unsearched {
		c[min(status, solver.Failed)]++
	}
}

func (c *statusCounts) total() (rows int64) {
	for _, count := range c {
		rows += count
	}
	return rows
}

func (c *statusCounts) byName() map[string]int64 {
	named := map[string]int64{}
	for status, count := range c {
		if count > 0 {
			named[solver.Status(status).String()] = count
		}
	}
	return named
}

// A meter gives the recent rate of a growing count. Recent is the last half
// minute, or the last dozen steps if those took longer.
type meter struct{ observations []observation }

type observation struct {
	at    time.Time
	count int64
}

func (m *meter) add(at time.Time, count int64) {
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

// rate returns the growth a second.
func (m *meter) rate(now time.Time) float64 {
	if len(m.observations) < 2 || !now.After(m.observations[0].at) {
		return 0
	}
	first, last := m.observations[0], m.observations[len(m.observations)-1]
	return float64(last.count-first.count) / now.Sub(first.at).Seconds()
}

// A tally counts the rows in a submitted batch's replies, as far as it has read them.
type tally struct {
	reading chan struct{} // holds a value while a caller is using the tally
	retried queue.Mark    // the count begins again with each retry
	next    uint64        // the sequence to read from
	seen    queue.AnsweredRows
	meter   meter
	tallied
}

// tallied is what a tally has found.
type tallied struct {
	statuses statusCounts
	lengths  map[int]int64 // of the solved rows
	rate     float64       // rows a second
	last     time.Time     // when the last reply was stored
	replies  []replySpan
}

// A replySpan says which rows a stored reply is about.
type replySpan struct {
	sequence  uint64
	low, high int64
}

// tallies keeps a tally for each batch.
type tallies struct {
	mu      sync.Mutex
	batches map[string]*tally
}

func (ts *tallies) of(batch string, m queue.Manifest) *tally {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t := ts.batches[batch]
	if t == nil || t.retried != m.Retried {
		t = &tally{reading: make(chan struct{}, 1), retried: m.Retried, seen: queue.AnsweredRows{}, tallied: tallied{lengths: map[int]int64{}}}
		t.meter.add(m.Created, 0)
		if ts.batches == nil {
			ts.batches = map[string]*tally{}
		}
		ts.batches[batch] = t
	}
	return t
}

// count reads a batch's new replies, and returns what all of them come to.
func (ts *tallies) count(ctx context.Context, q *queue.Queue, batch string, m queue.Manifest) (found tallied, err error) {
	t := ts.of(batch, m)
	select {
	case t.reading <- struct{}{}:
		defer func() { <-t.reading }()
	case <-ctx.Done():
		return found, ctx.Err()
	}
	if t.statuses.total()+m.Settled < m.Rows {
		err = q.EachReply(ctx, batch, t.next, func(reply queue.Reply) error {
			t.add(reply, m)
			return nil
		})
	}
	if t.statuses.total()+m.Settled >= m.Rows {
		t.seen, t.meter = nil, meter{}
	}
	found = t.tallied
	found.lengths, found.rate = maps.Clone(t.lengths), t.meter.rate(q.Now())
	return found, err
}

// add counts a reply as far as it can be read. The rest is missing, as it is for Results.
func (t *tally) add(reply queue.Reply, m queue.Manifest) {
	span := replySpan{reply.Sequence, math.MaxInt64, -1}
	_ = queue.EachResult(reply.Body, func(index int64, result *solver.Result) {
		span.low, span.high = min(span.low, index), max(span.high, index)
		if !t.seen.Add(&m, &reply, index, result.Status) {
			return
		}
		if t.statuses.add(result.Status); result.Status == solver.Solved {
			t.lengths[result.Length()]++
		}
	})
	t.next, t.last, t.replies = reply.Sequence+1, reply.Stored, append(t.replies, span)
	t.meter.add(reply.Stored, t.statuses.total())
}

// keep forgets every other batch.
func (ts *tallies) keep(batches []BatchStatus) {
	listed := map[string]bool{}
	for _, b := range batches {
		listed[b.ID] = true
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	maps.DeleteFunc(ts.batches, func(batch string, _ *tally) bool { return !listed[batch] })
}
