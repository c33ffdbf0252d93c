package producer

import (
	"cmp"
	"context"
	"slices"

	"github.com/fewest/fewest/internal/queue"
)

// mostEarlyBytes bounds the early replies that are kept in memory. Threads end
// their chunks only roughly in order, and this covers the disorder of some eighty pages.
const mostEarlyBytes = 8 << 20

// An earlyReply is a stored reply that has come before its page. Without a Body
// it must be read again.
type earlyReply struct {
	index int64 // of its first row
	queue.Reply
}

// firstIndex places a reply, since its rows are all of one page.
func firstIndex(reply queue.Reply) int64 {
	d := queue.NewDecoder(reply.Body)
	return d.Number()
}

func (a earlyReply) compare(b earlyReply) int {
	return cmp.Or(cmp.Compare(a.index, b.index), cmp.Compare(a.Sequence, b.Sequence))
}

// earlyReplies is a set of them, in the order of their rows.
type earlyReplies struct {
	list  []earlyReply
	bytes int
}

func (e *earlyReplies) full() bool { return e.bytes >= mostEarlyBytes }

func (e *earlyReplies) add(reply queue.Reply) {
	early := earlyReply{firstIndex(reply), reply}
	at, known := slices.BinarySearchFunc(e.list, early, earlyReply.compare)
	if known {
		return
	}
	if e.full() {
		early.Body = nil
	}
	e.list, e.bytes = slices.Insert(e.list, at, early), e.bytes+len(early.Body)
}

// takeBefore removes those of the rows before end, and returns them oldest first.
func (e *earlyReplies) takeBefore(end int64) (due []queue.Reply) {
	for len(e.list) > 0 && e.list[0].index < end {
		due, e.bytes = append(due, e.list[0].Reply), e.bytes-len(e.list[0].Body)
		e.list[0], e.list = earlyReply{}, e.list[1:]
	}
	slices.SortFunc(due, func(a, b queue.Reply) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return due
}

// keepIfEarly keeps a reply whose page is yet to be added, and reports whether it has.
func (w *window) keepIfEarly(reply queue.Reply) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	early := len(reply.Body) > 0 && firstIndex(reply) >= w.end
	if early {
		w.early.add(reply)
	}
	return early
}

// awaitDemand waits until another reply is worth reading: there is room to keep
// it, or some page lacks one.
func (w *window) awaitDemand(ctx context.Context) error {
	for !w.hasDemand() {
		select {
		case <-w.confirmed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (w *window) hasDemand() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.early.full() || slices.ContainsFunc(w.pages, (*page).waiting)
}
