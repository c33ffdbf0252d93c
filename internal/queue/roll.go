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

	"github.com/fewest/fewest/solver"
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
	// Held counts the jobs that it holds, but for those of the cheap lanes.
	Held int64 `json:"held"`
	// Trouble is why the worker cannot store its replies, if it cannot.
	Trouble string `json:"trouble,omitempty"`
	// Refusals is what the server has lately refused the worker.
	Refusals []string `json:"refusals,omitempty"`
	// Batches counts the worker's busy threads by batch.
	Batches map[string]int `json:"batches,omitempty"`
	// Searches is the long ones that the worker leads.
	Searches []Search `json:"searches,omitempty"`
}

// Serves reports whether the worker takes the jobs of a game.
func (p Presence) Serves(kind solver.Kind) bool { return slices.Contains(p.Kinds, kind.String()) }

// answerWith returns a handler that answers each request with a value in JSON.
func answerWith[T any](value func() T) nats.MsgHandler {
	return func(msg *nats.Msg) {
		if data, err := json.Marshal(value()); err == nil && IsInbox(msg.Reply) {
			_ = msg.Respond(data) // a caller that misses it calls again
		}
	}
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
	if err := q.conn.PublishRequest(q.own(q.names.subject("workers")), inbox.Subject, nil); err != nil {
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
	return q.conn.Publish(q.own(q.names.subject(string(notice)+"."+batch)), []byte(text))
}

// Attend answers roll calls for a worker and hears its notices, until stop is
// called. The caller calls stop even after an error.
func (q *Queue) Attend(describe func() Presence, hear map[Notice]func(batch string, priority Priority)) (stop func(), err error) {
	subs := []*subscription{{subject: q.names.subject("workers"), hear: answerWith(func() Presence {
		presence := describe()
		presence.Version = fleetVersion
		return presence
	})}}
	for notice, hear := range hear {
		subs = append(subs, &subscription{subject: q.names.subject(string(notice) + ".*"), hear: func(msg *nats.Msg) {
			var priority Priority
			_ = priority.UnmarshalText(msg.Data) // some notices have none
			if batch := lastToken(msg.Subject); CheckBatch(batch) == nil {
				hear(batch, priority)
			}
		}})
	}
	return q.subscribe(subs...)
}
