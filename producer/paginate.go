package producer

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/fewest/fewest/solver"
)

// linger is how long a row waits for company, if its source does not say that
// none is coming. A file fills a page sooner.
const linger = 10 * time.Millisecond

// lastReadTicks is how many times linger a Read may take, once a run is over,
// before it counts as blocked. Ticks are counted so that a pause of the whole
// process uses up only one.
const lastReadTicks = 20

// A pager gathers rows into pages. The goroutine that reads seals a page that is
// full, and the one that emits seals a page that has lingered.
type pager struct {
	options  solver.Options // of the whole batch
	full     chan *page
	lingered *time.Timer

	mu   sync.Mutex
	open *page
	next int64
	// The next page is likely to be as large as the last.
	lastRows, lastBytes int
}

// paginate reads source to its end and passes each page to emit. Once it has
// returned, no Read starts. It reads in a goroutine of its own, which it leaves
// behind only in a Read that blocks, as one on a pipe may for good.
func paginate(ctx context.Context, source Source, options solver.Options, first int64, emit func(*page) error) error {
	ctx, cancel := context.WithCancel(ctx)
	p := &pager{options: options, next: first, full: make(chan *page), lingered: time.NewTimer(linger)}
	var readErr error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		readErr = p.read(ctx, source)
	}()
	defer awaitLastRead(ended)
	defer cancel()
	for last := false; !last; {
		var pg *page
		select {
		case pg = <-p.full:
		case <-p.lingered.C:
			pg = p.seal()
		case <-ended:
			pg, last = p.seal(), true
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if pg == nil {
			continue
		}
		if err := emit(pg); err != nil {
			return err
		}
	}
	return readErr
}

func awaitLastRead(ended <-chan struct{}) {
	for range lastReadTicks {
		select {
		case <-ended:
			return
		case <-time.After(linger):
		}
	}
}

func (p *pager) read(ctx context.Context, source Source) error {
	for row := new(Row); ctx.Err() == nil; {
		if err := source.Read(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if !p.add(row) {
			continue
		}
		select {
		case p.full <- p.seal():
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// add puts a row on the open page, and reports whether that must leave now.
func (p *pager) add(row *Row) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open == nil {
		p.open = newPage(p.next)
		p.open.grow(p.lastRows, p.lastBytes)
		p.lingered.Reset(linger)
	}
	p.open.add(row)
	return row.Pause || p.open.full()
}

// seal takes the open page, or returns nil if there is none.
func (p *pager) seal() *page {
	p.mu.Lock()
	defer p.mu.Unlock()
	pg := p.open
	if pg != nil {
		p.open, p.next = nil, pg.end
		p.lastRows, p.lastBytes = len(pg.rows), min(len(pg.data), 2*pageBytes)
		for i := range pg.groups {
			pg.groups[i].Options = pg.groups[i].Options.With(p.options)
		}
	}
	return pg
}
