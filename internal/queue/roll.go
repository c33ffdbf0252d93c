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

// rollWait is how long live workers have to answer a roll call.
const rollWait = 400 * time.Millisecond

// A Presence is a worker's answer to a roll call.
type Presence struct {
	Version string   `json:"version"`
	Name    string   `json:"name"`
	Kinds   []string `json:"kinds"`
	Threads int      `json:"threads"`
	Busy    int      `json:"busy"`
	// Trouble is why the worker cannot store its replies, if it cannot.
	Trouble string `json:"trouble,omitempty"`
}

// OnRollCall answers each roll call with what describe returns.
func (q *Queue) OnRollCall(describe func() Presence) (*nats.Subscription, error) {
	return q.conn.Subscribe(rollSubject, func(msg *nats.Msg) {
		if !IsInbox(msg.Reply) {
			return
		}
		presence := describe()
		presence.Version = Version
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
func (q *Queue) RollCall(ctx context.Context) ([]Presence, error) {
	inbox, err := q.conn.SubscribeSync(q.conn.NewInbox())
	if err != nil {
		return nil, err
	}
	defer inbox.Unsubscribe() //nolint:errcheck // fails only on a closed connection
	if err := q.conn.PublishRequest(rollSubject, inbox.Subject, nil); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, rollWait)
	defer cancel()
	workers := []Presence{}
	for {
		msg, err := inbox.NextMsgWithContext(waiting)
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
