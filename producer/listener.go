package producer

import (
	"context"
	"sync/atomic"
)

// dropEvery is the bytes of replies after which the server is told to forget them.
const dropEvery = 1 << 20

// A listener is what the other duties of a run see of listen.
type listener struct {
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

// listen moves replies into the window. It never rests while a page waits
// for one, so a slow sink cannot make replies look lost.
func (r *run) listen(ctx context.Context) error {
	return r.queue.Retry(ctx, func() error {
		defer r.listener.caughtUp.Store(false)
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		r.listener.stop.Store(&stop)
		return r.follow(ctx)
	})
}

func (r *run) follow(ctx context.Context) error {
	feed, err := r.queue.OpenFeed(ctx, r.batch, 0)
	if err != nil {
		return err
	}
	defer feed.Close(ctx)
	for kept := 0; ; {
		r.listener.caughtUp.Store(feed.Behind == 0)
		if err := r.window.awaitDemand(ctx); err != nil {
			return err
		}
		reply, err := feed.Next(ctx)
		if err != nil {
			return err
		}
		// A submitted batch's replies may come before their pages, and they stay on the server.
		// Any other's go from time to time, and at once while the store refuses jobs.
		if !r.manifest.Stored || !r.window.keepIfEarly(reply) {
			r.window.fill(reply)
		}
		r.listener.replies.Add(1)
		const overhead = 200 // what a message costs the store beside its body
		kept += len(reply.Body) + overhead
		if !r.manifest.Stored && (kept >= dropEvery || r.sendErr() != nil) {
			kept = 0
			_ = r.queue.DropReplies(ctx, r.batch, reply.Sequence) // the next one covers for it
		}
	}
}
