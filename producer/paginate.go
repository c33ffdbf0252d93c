package producer

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

// linger is how long a row waits for company. A file fills a page sooner, and
// a person typing does not notice it.
const linger = 10 * time.Millisecond

// A pager gathers rows into pages. Whoever holds its lock may seal one.
type pager struct {
	mu     sync.Mutex
	open   *page
	next   int64
	sealed chan *page
	done   <-chan struct{}
}

// paginate reads source to its end and passes each page to emit. It reads in a
// goroutine of its own, which it abandons if ctx ends: a Read may block for good.
func paginate(ctx context.Context, source Source, first int64, emit func(*page) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p := &pager{next: first, sealed: make(chan *page), done: ctx.Done()}
	ended := make(chan error, 1)
	go func() { ended <- p.read(source) }()
	for {
		select {
		case pg := <-p.sealed:
			if err := emit(pg); err != nil {
				return err
			}
		case err := <-ended:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *pager) read(source Source) error {
	timer := time.AfterFunc(linger, p.sealNow)
	defer timer.Stop()
	defer p.sealNow()
	for row, more := new(Row), true; more; {
		if err := source.Read(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		p.mu.Lock()
		if p.open == nil {
			p.open = newPage(p.next)
			timer.Reset(linger)
			more = !p.abandoned()
		}
		if p.open.add(row); p.open.full() {
			p.seal()
		}
		p.mu.Unlock()
	}
	return context.Canceled
}

func (p *pager) abandoned() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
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
	p.open, p.next = nil, pg.end()
	select {
	case p.sealed <- pg:
	case <-p.done:
	}
}
