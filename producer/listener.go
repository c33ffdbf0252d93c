package producer

import (
	"context"
	"sync/atomic"

	"github.com/fewest/fewest/internal/queue"
)

// dropEvery is the bytes of replies after which the server is told to forget them.
const dropEvery = 1 << 20

// A listener moves replies into the window. It never rests while a page waits
// for one, so a slow sink cannot make replies look lost.
type listener struct {
	queue  *queue.Queue
	batch  string
	window *window
	// stored says that the batch was submitted, so that its replies may come before their pages and
	// stay on the server. Otherwise they go from time to time, and at once while storeFull.
	stored    bool
	storeFull func() bool

	caughtUp atomic.Bool  // no stored reply is known to be on its way
	replies  atomic.Int64 // received so far
	stop     atomic.Pointer[context.CancelFunc]
}

// restart makes the listener read the stored replies again from the first.
func (l *listener) restart() {
	if stop := l.stop.Load(); stop != nil {
		(*stop)()
	}
}

func (l *listener) run(ctx context.Context) error {
	return l.queue.Retry(ctx, func() error {
		defer l.caughtUp.Store(false)
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		l.stop.Store(&stop)
		return l.follow(ctx)
	})
}

func (l *listener) follow(ctx context.Context) error {
	feed, err := l.queue.OpenFeed(ctx, l.batch, 0)
	if err != nil {
		return err
	}
	defer feed.Close(ctx)
	for kept := 0; ; {
		l.caughtUp.Store(feed.Behind == 0)
		reply, err := l.receive(ctx, feed)
		if err != nil {
			return err
		}
		l.replies.Add(1)
		// A message costs the store about this much beside its body.
		const overhead = 200
		kept += len(reply.Body) + overhead
		if !l.stored && (kept >= dropEvery || l.storeFull()) {
			kept = 0
			_ = l.queue.DropReplies(ctx, l.batch, reply.Sequence) // the next one covers for it
		}
	}
}

// receive gives the window the feed's next reply.
func (l *listener) receive(ctx context.Context, feed *queue.Feed) (queue.Reply, error) {
	if err := l.window.awaitDemand(ctx); err != nil {
		return queue.Reply{}, err
	}
	reply, err := feed.Next(ctx)
	if err == nil && (!l.stored || !l.window.keepIfEarly(reply)) {
		l.window.fill(reply)
	}
	return reply, err
}
