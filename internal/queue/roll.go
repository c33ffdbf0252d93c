package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// rollWait is how long live workers have to answer a roll call.
	rollWait = 400 * time.Millisecond
	// rollPause is the gap between answers that ends a count of threads.
	rollPause = 50 * time.Millisecond
)

// A Presence is a worker's answer to a roll call.
type Presence struct {
	Version string   `json:"version"`
	Name    string   `json:"name"`
	Kinds   []string `json:"kinds"`
	Threads int      `json:"threads"`
	Busy    int      `json:"busy"`
	// Trouble is why the worker cannot store its replies, if it cannot.
	Trouble string `json:"trouble,omitempty"`
	// Refusals is what the server has lately refused the worker.
	Refusals []string `json:"refusals,omitempty"`
	// Batches counts the worker's busy threads by batch.
	Batches map[string]int `json:"batches,omitempty"`
	// Searches is the long ones that the worker leads.
	Searches []Search `json:"searches,omitempty"`
}

// OnRollCall answers each roll call with what describe returns.
func (q *Queue) OnRollCall(describe func() Presence) (*nats.Subscription, error) {
	return q.conn.Subscribe(q.live("workers"), func(msg *nats.Msg) {
		if !IsInbox(msg.Reply) {
			return
		}
		presence := describe()
		presence.Version = fleetVersion
		if data, err := json.Marshal(presence); err == nil {
			_ = msg.Respond(data) // a caller that misses it calls again
		}
	})
}

// IsInbox reports whether a request's reply subject is safe to answer to: it
// must not steer the answer into a stream or the server's own API.
func IsInbox(subject string) bool {
	return subject != "" && !strings.HasPrefix(subject, "fewest.") && !strings.HasPrefix(subject, "$")
}

// RollCall returns the live workers, by name.
func (q *Queue) RollCall(ctx context.Context) ([]Presence, error) { return q.rollCall(ctx, rollWait) }

// CountThreads is a quicker roll call, which may miss a worker that is slow to answer.
func (q *Queue) CountThreads(ctx context.Context) (threads int, err error) {
	workers, err := q.rollCall(ctx, rollPause)
	for _, w := range workers {
		threads += w.Threads
	}
	return threads, err
}

func (q *Queue) rollCall(ctx context.Context, pause time.Duration) ([]Presence, error) {
	inbox, err := q.conn.SubscribeSync(q.conn.NewInbox())
	if err != nil {
		return nil, err
	}
	defer inbox.Unsubscribe() //nolint:errcheck // fails only on a closed connection
	if err := q.conn.PublishRequest(q.live("workers"), inbox.Subject, nil); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, rollWait+q.RoundTrip())
	defer cancel()
	workers := []Presence{}
	for {
		next, cancel := context.WithTimeout(waiting, pause+q.RoundTrip())
		msg, err := inbox.NextMsgWithContext(next)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrNoResponders) {
			slices.SortFunc(workers, func(a, b Presence) int { return cmp.Compare(a.Name, b.Name) })
			return workers, ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		var presence Presence
		if json.Unmarshal(msg.Data, &presence) == nil {
			workers = append(workers, presence)
		}
	}
}

// A Notice is news of a batch for every live worker. It is not stored.
type Notice string

// The notices.
const (
	// Queued says that a batch has begun to queue jobs. Its text is the priority.
	Queued Notice = "queued"
	// Wanted says that a batch has a long search that threads can join. Its text is the priority.
	Wanted Notice = "wanted"
	// Withdrawn says that nobody will ever want the batch's results.
	Withdrawn Notice = "cancel"
	// Finished says that its producer has written every row.
	Finished Notice = "finished"
	// Abandoned says that its producer is gone, though it may come back.
	Abandoned Notice = "abandoned"
)

// Notify sends a notice.
func (q *Queue) Notify(notice Notice, batch, text string) error {
	return q.conn.Publish(q.live(string(notice)+"."+batch), []byte(text))
}

// Attend answers roll calls for a worker and hears its notices, until stop is
// called. The caller calls stop even after an error.
func (q *Queue) Attend(describe func() Presence, hear map[Notice]func(batch string, priority Priority)) (stop func(), err error) {
	sub, err := q.OnRollCall(describe)
	subs := []*nats.Subscription{sub}
	for notice, hear := range hear {
		sub, failed := q.conn.Subscribe(q.live(string(notice)+".*"), func(msg *nats.Msg) {
			var priority Priority
			_ = priority.UnmarshalText(msg.Data) // some notices have none
			if batch := lastToken(msg.Subject); CheckBatch(batch) == nil {
				hear(batch, priority)
			}
		})
		subs, err = append(subs, sub), cmp.Or(err, failed)
	}
	return func() { unsubscribe(subs) }, err
}

func unsubscribe(subs []*nats.Subscription) {
	for _, sub := range subs {
		_ = sub.Unsubscribe() // fails only if it is gone already
	}
}
