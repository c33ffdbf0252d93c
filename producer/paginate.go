package producer

import (
	"cmp"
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

// A pager gathers rows into pages. Whoever holds its lock may seal one.
type pager struct {
	options solver.Options // of the whole batch

	mu     sync.Mutex
	open   *page
	next   int64
	sealed chan *page
	done   <-chan struct{}
	// The next page is likely to be as large as the last.
	lastRows, lastBytes int
}

// paginate reads source to its end and passes each page to emit. Once it has
// returned, no Read starts. It reads in a goroutine of its own, which it leaves
// behind only in a Read that blocks, as one on a pipe may for good.
func paginate(ctx context.Context, source Source, options solver.Options, first int64, emit func(*page) error) error {
	ctx, cancel := context.WithCancel(ctx)
	p := &pager{options: options, next: first, sealed: make(chan *page), done: ctx.Done()}
	var readErr error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		readErr = p.read(ctx, source)
	}()
	defer awaitLastRead(ended)
	defer cancel()
	for {
		select {
		case pg := <-p.sealed:
			if err := emit(pg); err != nil {
				return err
			}
		case <-ended:
			// A page that was sealed after ctx ended may have been dropped.
			return cmp.Or(ctx.Err(), readErr)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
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
	timer := time.AfterFunc(linger, p.sealNow)
	defer timer.Stop()
	defer p.sealNow()
	for row := new(Row); ctx.Err() == nil; {
		if err := source.Read(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		p.mu.Lock()
		opening := p.open == nil
		if opening {
			p.open = newPage(p.next)
			p.open.grow(p.lastRows, p.lastBytes)
		}
		p.open.add(row, p.options)
		if row.Pause || p.open.full() {
			p.seal()
		} else if opening {
			timer.Reset(linger)
		}
		p.mu.Unlock()
	}
	return ctx.Err()
}

func (p *pager) sealNow() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open != nil {
		p.seal()
	}
}

func (p *pager) seal() {
	pg := p.open
	p.open, p.next = nil, pg.end
	p.lastRows, p.lastBytes = len(pg.rows), min(len(pg.data), 2*pageBytes)
	select {
	case p.sealed <- pg:
	case <-p.done:
	}
}
