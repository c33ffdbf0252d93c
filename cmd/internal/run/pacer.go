package run

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/producer"
)

const (
	// longRecord is the size from which a kept record counts. Shorter ones are
	// read too slowly to fill the window in a hiccup.
	longRecord = 1 << 10
	// maxLead is how many bytes of long records the source may be ahead of a sink that is taking rows.
	maxLead = 4 << 20
	// stallAfter is how long the sink may take none before that no longer holds.
	stallAfter = 500 * time.Millisecond
)

// A pacer stands at both ends of a run, and keeps long records out of the
// producer's window while they have no need of it.
//
// The window is large so that a fleet stays busy behind a hard board. But long records
// are read faster than they are written, so they would fill it behind a busy disk too,
// and double a run's memory for nothing.
type pacer struct {
	producer.Source
	producer.Sink
	done <-chan struct{}

	lead    atomic.Int64  // bytes that have been read and not written
	stalled atomic.Bool   // set from a wait in vain until the next long record is written
	written chan struct{} // wakes Read
}

// run passes the rows of a source through a producer, at the pace of the sink.
func run(ctx context.Context, p *producer.Producer, source producer.Source, sink producer.Sink) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	paced := newPacer(ctx, source, sink)
	return p.Run(ctx, paced, paced)
}

func newPacer(ctx context.Context, source producer.Source, sink producer.Sink) *pacer {
	return &pacer{Source: source, Sink: sink, done: ctx.Done(), written: make(chan struct{}, 1)}
}

func (p *pacer) Read(row *producer.Row) error {
	for p.lead.Load() > maxLead && !p.stalled.Load() {
		select {
		case <-p.written:
		case <-time.After(stallAfter):
			p.stalled.Store(true)
		case <-p.done:
			return context.Canceled
		}
	}
	err := p.Source.Read(row)
	if err == nil && len(row.Note) >= longRecord {
		p.lead.Add(int64(len(row.Note)))
	}
	return err
}

func (p *pacer) Write(answer *producer.Answer) error {
	if size := len(answer.Row.Note); size >= longRecord {
		p.lead.Add(-int64(size))
		p.stalled.Store(false)
		select {
		case p.written <- struct{}{}:
		default:
		}
	}
	return p.Sink.Write(answer)
}
