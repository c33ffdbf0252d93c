package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// ErrNoJob means that no job was waiting.
var ErrNoJob = errors.New("no job is waiting")

// A Consumer is a route's durable consumer, which all workers share. After any
// error but ErrNoJob it may be gone from the server, and the caller opens another.
type Consumer struct {
	queue  *Queue
	route  Route
	config jetstream.ConsumerConfig
}

// Consumer returns a route's consumer. If there is none, it makes one that
// delivers a job again when its holder has been silent for lease.
func (q *Queue) Consumer(ctx context.Context, route Route, lease time.Duration) (*Consumer, error) {
	const workersPerMaker = 16
	c := &Consumer{queue: q}
	err := q.call(ctx, q.jobs, "open consumer "+consumerName(route, "")+" of", func(ctx context.Context, handle jetstream.Stream) error {
		found, err := handle.Consumer(ctx, consumerName(route, q.fleetName()))
		// A route's first job brings a whole fleet here at once, and the server writes to disk for each
		// worker that makes the consumer. So all but a few look again, and mostly find that one of those has made it.
		if errors.Is(err, jetstream.ErrConsumerNotFound) && rand.N(workersPerMaker) > 0 {
			found, err = handle.Consumer(ctx, consumerName(route, q.fleetName()))
		}
		if errors.Is(err, jetstream.ErrConsumerNotFound) {
			found, err = q.makeConsumer(ctx, route, lease)
		}
		if err == nil {
			c.route, c.config = route, found.CachedInfo().Config
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func consumerName(r Route, fleet string) string {
	return strings.TrimSuffix(r.Kind.String()+"-"+string(r.Lane)+"-"+fleet, "-")
}

func (q *Queue) makeConsumer(ctx context.Context, route Route, lease time.Duration) (jetstream.Consumer, error) {
	handle, err := q.find(ctx, q.jobs) // the stream may be a new one, of another name
	if err != nil {
		return nil, err
	}
	// Deliveries are unlimited: an exhausted job would stay stored but
	// invisible. Workers count them instead, and answer for a job that fails.
	config := jetstream.ConsumerConfig{
		Durable: consumerName(route, q.fleetName()), FilterSubject: q.names.lane(route) + ">",
		AckPolicy: jetstream.AckExplicitPolicy, AckWait: lease, MaxAckPending: -1, MaxWaiting: 1 << 16,
	}
	consumer, err := handle.CreateConsumer(ctx, config)
	// A work queue allows one consumer for each subject, so one that was made under an outdated name must go.
	outdated := func(name string) bool {
		return name != config.Durable && strings.HasPrefix(name, consumerName(route, ""))
	}
	if codeOf(err) == codeConsumerOverlaps && deleteConsumers(ctx, handle, outdated) == nil {
		return handle.CreateConsumer(ctx, config)
	}
	return consumer, err
}

// deleteConsumers leaves their jobs in the stream.
func deleteConsumers(ctx context.Context, handle jetstream.Stream, chosen func(name string) bool) (failed error) {
	names := handle.ConsumerNames(ctx)
	for name := range names.Name() {
		if chosen(name) {
			if err := handle.DeleteConsumer(ctx, name); !errors.Is(err, jetstream.ErrConsumerNotFound) {
				failed = errors.Join(failed, err)
			}
		}
	}
	return errors.Join(failed, names.Err())
}

// A Delivery is a job that this client holds.
type Delivery struct {
	Job
	// Unreadable is why the Job is not whole. Its Batch is still set if it names one.
	Unreadable error
	// Lease is how long the job stays this client's after each Renew.
	Lease time.Duration
	// Losses counts the earlier holders that died or fell silent.
	Losses int
	// Behind counts the jobs that wait on the same route.
	Behind uint64
	// Sequence is its place in the stream.
	Sequence uint64

	conn *nats.Conn
	ack  string
}

// Renew extends the lease. The server does not confirm it.
func (d *Delivery) Renew() error { return d.conn.Publish(d.ack, []byte("+WPI")) }

// Ack removes the job from the queue.
func (d *Delivery) Ack() error { return d.conn.Publish(d.ack, []byte("+ACK")) }

// Take returns the route's first job, or ErrNoJob if none comes in the time to
// wait, which may be 0. If ctx ends, it may still return a job that was on its way.
func (c *Consumer) Take(ctx context.Context, wait time.Duration) (*Delivery, error) {
	q := c.queue
	request := pullRequest{Batch: 1, NoWait: wait == 0, Expires: min(wait, cmp.Or(c.config.MaxRequestExpires, wait))}
	silence := request.Expires
	if q.conn.ConnectedClusterName() != "" {
		// There the pull can die with another node, while the connection lives.
		request.Heartbeat = min(2*time.Second, request.Expires/4)
		silence = request.Heartbeat
	}
	in, err := q.openInbox(q.jobs, c.config.Name, 1)
	if err != nil {
		return nil, err
	}
	defer in.close()
	if err := in.pull(request); err != nil {
		return nil, err
	}
	msg, err := in.next(ctx, silence+requestTimeout)
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		msg = in.cancel()
	}
	action := "pull from consumer " + c.config.Name
	switch {
	case errors.Is(err, errPullOver):
		return nil, cmp.Or(q.refusals.note(action, nil), ErrNoJob)
	case msg == nil:
		return nil, q.refusals.note(action, err)
	}
	meta, err := msg.Metadata()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", action, err)
	}
	d := &Delivery{
		Lease: c.config.AckWait, Losses: int(meta.NumDelivered) - 1, Behind: meta.NumPending, Sequence: meta.Sequence.Stream,
		conn: q.conn, ack: msg.Reply,
	}
	d.Job, d.Unreadable = q.names.parseJob(c.route, msg.Subject, msg.Header, msg.Data)
	return d, nil
}

// A Position is how far a route's consumer has come.
type Position struct {
	// Next is the sequence from which on no job has been delivered.
	Next uint64
	// Waiting counts those jobs, and Held the earlier ones that are not yet acknowledged.
	Waiting, Held uint64
}

// Position returns a route's position, or jetstream.ErrConsumerNotFound.
func (q *Queue) Position(ctx context.Context, route Route) (at Position, err error) {
	err = q.call(ctx, q.jobs, "describe a consumer of", func(ctx context.Context, handle jetstream.Stream) error {
		consumer, err := handle.Consumer(ctx, consumerName(route, q.fleetName()))
		if err == nil {
			info := consumer.CachedInfo()
			at = Position{info.Delivered.Stream + 1, info.NumPending, uint64(info.NumAckPending)}
		}
		return err
	})
	return at, err
}

// feedConsumer makes a consumer of replies, and gets past two defaults of a server that would refuse it.
func (q *Queue) feedConsumer(ctx context.Context, handle jetstream.Stream, config jetstream.ConsumerConfig) (jetstream.Consumer, error) {
	consumer, err := handle.CreateConsumer(ctx, config)
	if codeOf(err) == codeNoTier { // the account has limits only for as many replicas as the stream has
		config.Replicas = handle.CachedInfo().Config.Replicas
		consumer, err = handle.CreateConsumer(ctx, config)
	}
	if codeOf(err) == codeMaxConsumers && q.liftConsumerLimit(ctx) {
		return handle.CreateConsumer(ctx, config)
	}
	return consumer, err
}

// liftConsumerLimit gives the stream of replies a limit of its own, unless it has
// one. The server allows 1,000 consumers to a stream that has none, and each run
// or request needs one. If the account has a limit, the server refuses the change.
func (q *Queue) liftConsumerLimit(ctx context.Context) (lifted bool) {
	handle, err := q.find(ctx, q.results)
	if err != nil {
		return false
	}
	config := handle.CachedInfo().Config
	if config.MaxConsumers <= 0 {
		config.MaxConsumers = 1 << 20
		_, err = q.js.UpdateStream(ctx, config)
	}
	return err == nil
}
