package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// A pullRequest is the body of a request for messages. The client's own pulls
// cannot be cancelled without losing what is on its way, and hide why they end.
type pullRequest struct {
	Batch     int           `json:"batch"`
	MaxBytes  int           `json:"max_bytes,omitempty"`
	NoWait    bool          `json:"no_wait,omitempty"`
	Expires   time.Duration `json:"expires,omitempty"`
	Heartbeat time.Duration `json:"idle_heartbeat,omitempty"`
}

// The ordinary ends of a pull.
var (
	errPullOver  = errors.New("the pull has ended")
	errPullBytes = errors.New("the pull has had its bytes")
)

// An inbox takes the answers to one consumer's pulls.
type inbox struct {
	conn     *nats.Conn
	subject  string // of the consumer's pulls
	messages chan *nats.Msg
	sub      *nats.Subscription
	// outage tells of a lost connection, since the server's pulls may go with it.
	outage chan nats.Status
}

func (q *Queue) openInbox(s *stream, consumer string, room int) (in *inbox, err error) {
	in = &inbox{conn: q.conn, subject: q.api("CONSUMER.MSG.NEXT." + s.config.Name + "." + consumer), messages: make(chan *nats.Msg, room+8)}
	if in.sub, err = q.conn.ChanSubscribe(q.conn.NewInbox(), in.messages); err != nil {
		return nil, err
	}
	in.outage = q.conn.StatusChanged(nats.RECONNECTING, nats.CONNECTED, nats.CLOSED)
	return in, nil
}

func (in *inbox) close() {
	_ = in.sub.Unsubscribe() // fails only if it is gone already
	in.conn.RemoveStatusListener(in.outage)
}

func (in *inbox) pull(request pullRequest) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return in.conn.PublishRequest(in.subject, in.sub.Subject, body)
}

// next returns a message, or why the pull has ended. It fails if the server says nothing for silence.
func (in *inbox) next(ctx context.Context, silence time.Duration) (*nats.Msg, error) {
	for {
		select {
		case msg := <-in.messages:
			if status := msg.Header.Get("Status"); msg.Reply != "" || status == "" {
				return msg, nil
			} else if status != "100" { // a heartbeat
				return nil, pullEnd(status, msg.Header.Get("Description"))
			}
		case <-in.outage:
			return nil, nats.ErrDisconnected
		case <-time.After(silence):
			return nil, context.DeadlineExceeded
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func pullEnd(status, description string) error {
	switch {
	case status == "404" || status == "408" || description == "Batch Completed":
		return errPullOver
	case status == "503":
		return nats.ErrNoResponders
	case description == "Message Size Exceeds MaxBytes":
		return errPullBytes
	case status == "400" || strings.HasPrefix(description, "Exceeded") || description == "Consumer is push based":
		return fmt.Errorf("%w: %s", errPullLimit, description)
	}
	return fmt.Errorf("the pull ended with %s %s", status, description)
}

// cancel ends a pull, and returns the message that was already on its way, if any.
func (in *inbox) cancel() *nats.Msg {
	if in.sub.Drain() == nil {
		_ = in.conn.FlushTimeout(time.Second) // after that, such a message waits for its lease
	}
	for len(in.messages) > 0 {
		if msg := <-in.messages; msg.Reply != "" {
			return msg
		}
	}
	return nil
}
