package producer

import (
	"context"
	"sync/atomic"
)

// dropEvery is the bytes of replies after which the server is told to forget them.
const dropEvery = 1 << 20

// A listener is what the auditor can see of listen, and do to it.
type listener struct {
	caughtUp atomic.Bool  // no stored reply is known to be on its way
	replies  atomic.Int64 // received so far
	stop     atomic.Pointer[context.CancelFunc]
}

// restart makes listen read the stored replies again from the first.
func (l *listener) restart() {
	if stop := l.stop.Load(); stop != nil {
		(*stop)()
	}
}

// listen moves replies into the window. It never waits for the sink, so a slow
// reader cannot make replies look lost.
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
	feed, err := r.queue.OpenFeed(ctx, r.template.Batch)
	if err != nil {
		return err
	}
	defer feed.Close(ctx)
	for kept := 0; ; {
		r.listener.caughtUp.Store(feed.Behind == 0)
		reply, err := feed.Next(ctx)
		if err == nil {
			err = r.window.fill(reply)
		}
		if err != nil {
			return err
		}
		r.listener.replies.Add(1)
		// A message costs the store about this much beside its body.
		const overhead = 200
		if kept += len(reply.Body) + overhead; !r.manifest.Stored && (kept >= dropEvery || r.storeFull()) {
			kept = 0
			_ = r.queue.DropReplies(ctx, r.template.Batch, reply.Sequence) // the next one covers for it
		}
	}
}

func (r *run) storeFull() bool { return r.sendErr() != nil }

func (r *run) sendErr() error {
	if err := r.sendTrouble.Load(); err != nil {
		return *err
	}
	return nil
}
