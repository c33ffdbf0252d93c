package queue

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// feedBatch is the most replies that one pull asks for, and feedWait how long it lasts.
	feedBatch = 256
	feedWait  = time.Second
)

// A Feed delivers a batch's stored replies from the first, and then new ones.
// After any error it is spent, and the caller opens another. An ordered
// consumer would instead resume at a sequence, which skips replies if the
// stream has been made again.
type Feed struct {
	// Behind counts the replies that were stored but not yet delivered.
	Behind uint64

	queue     *Queue
	consumer  *jetstream.ConsumerInfo
	inbox     *inbox
	delivered uint64

	window linkWindow
	least  int // the bytes of the largest reply so far, roughly
	// left is what the open pull may still bring. Its Batch is 0 if none is open.
	left       pullRequest
	asked      int // its bytes
	started    time.Time
	hadReplies bool // replies were waiting when it started, so it measures the link
}

// OpenFeed returns a Feed of the replies from a sequence on, which the caller must close.
func (q *Queue) OpenFeed(ctx context.Context, batch string, from uint64) (*Feed, error) {
	f := &Feed{queue: q}
	config := jetstream.ConsumerConfig{
		FilterSubject: q.names.resultsOf(batch), AckPolicy: jetstream.AckNonePolicy,
		MemoryStorage: true, Replicas: 1, InactiveThreshold: 30 * time.Second,
	}
	if from > 0 {
		config.DeliverPolicy, config.OptStartSeq = jetstream.DeliverByStartSequencePolicy, from
	}
	err := q.call(ctx, q.results, "make a consumer of", func(ctx context.Context, handle jetstream.Stream) error {
		consumer, err := q.feedConsumer(ctx, handle, config)
		if err != nil {
			return err
		}
		f.consumer, f.Behind = consumer.CachedInfo(), consumer.CachedInfo().NumPending
		f.inbox, err = q.openInbox(q.results, f.consumer.Name, feedBatch)
		return err
	})
	return f, err
}

// EachReply calls yield with a batch's stored replies from a sequence on, and waits for no more.
func (q *Queue) EachReply(ctx context.Context, batch string, from uint64, yield func(Reply)) error {
	// A few are quicker read one by one than through a consumer.
	const few = 8
	for range few {
		reply, err := q.NextReply(ctx, batch, from)
		if reply.Sequence == 0 {
			return err
		}
		from = reply.Sequence + 1
		yield(reply)
	}
	feed, err := q.OpenFeed(ctx, batch, from)
	if err != nil {
		return err
	}
	defer feed.Close(ctx)
	for left := feed.Behind; left > 0 && feed.Behind > 0; left-- {
		reply, err := feed.Next(ctx)
		if err != nil {
			return err
		}
		yield(reply)
	}
	return nil
}

// Next waits for a reply.
func (f *Feed) Next(ctx context.Context) (Reply, error) {
	for {
		if f.left.Batch == 0 {
			if err := f.pull(); err != nil {
				return Reply{}, err
			}
		}
		msg, err := f.inbox.next(ctx, feedWait+requestTimeout+transferTime(f.least))
		if errors.Is(err, errPullOver) && f.hadReplies && f.left.MaxBytes == f.asked {
			return Reply{}, errors.New("replies that were stored have not come")
		}
		if errors.Is(err, errPullOver) || errors.Is(err, errPullBytes) {
			f.endPull(errors.Is(err, errPullBytes))
			continue
		}
		if err != nil {
			if now := f.queue.conn.LastError(); errors.Is(err, context.DeadlineExceeded) && isDenial(now) {
				err = now
			}
			return Reply{}, f.queue.refusals.note("pull replies", err)
		}
		meta, err := msg.Metadata()
		if err != nil {
			return Reply{}, err
		}
		f.delivered++
		if meta.Sequence.Consumer != f.delivered {
			return Reply{}, errors.New("a reply was lost on its way")
		}
		f.Behind = meta.NumPending
		f.left.MaxBytes -= msg.Size()
		// A pull that has had all its messages, and not all its bytes, ends with a status.
		if f.left.MaxBytes <= 0 {
			f.endPull(true)
		}
		return parseReply(msg.Header, msg.Data, meta.Sequence.Stream, meta.Timestamp), nil
	}
}

func (f *Feed) pull() error {
	limits := f.consumer.Config
	f.asked = max(f.window.bytes(), f.least)
	f.left = pullRequest{
		Batch: min(feedBatch, cmp.Or(limits.MaxRequestBatch, feedBatch)), MaxBytes: f.asked,
		Expires: min(feedWait, cmp.Or(limits.MaxRequestExpires, feedWait)),
	}
	f.started, f.hadReplies = time.Now(), f.Behind > 0
	return f.inbox.pull(f.left)
}

// endPull fits the next pull to this one. Full says that it ended for want of bytes.
func (f *Feed) endPull(full bool) {
	got, took := f.asked-f.left.MaxBytes, time.Since(f.started)-f.queue.RoundTrip()
	switch {
	case full && got == 0:
		f.least = 2 * f.asked
	case full && (f.hadReplies || took < feedWait/2), took > 2*feedWait:
		f.window.observe(got, took)
	}
	f.left.Batch = 0
}

// Close ends the feed. If the server cannot be told, its consumer expires.
func (f *Feed) Close(ctx context.Context) {
	f.inbox.close()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), feedWait/4+f.queue.RoundTrip())
	defer cancel()
	_ = f.queue.js.DeleteConsumer(ctx, f.consumer.Stream, f.consumer.Name)
}
