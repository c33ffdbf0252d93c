package queue

import (
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A leaf link passes every subject but those of the JetStream API. Two linked
// fleets with the same subjects would therefore store each other's jobs,
// acknowledge them, and hear each other's roll calls.
//
// So whoever makes the streams gives the fleet a random name. That name is in every
// subject that the fleet publishes to, and in its consumers' names, which are part of
// the subjects of acknowledgements. The streams take the name out again as they store
// a message, and they also take the plain subjects, which other clients use.
// A server inside a process of fewest has no leaf links, and its fleet needs no name.
//
// The stream of jobs holds the name. If the server loses that stream, a newcomer may
// make it again under another name. The others take that up when they next look at the stream.
type fleet struct {
	mu      sync.Mutex
	name    string
	renames uint64
	// subscriptions move when the name changes.
	subscriptions map[*subscription]*nats.Subscription
}

type subscription struct {
	subject, group string // the subject is the plain one
	hear           nats.MsgHandler
}

func (q *Queue) fleetName() string {
	q.fleet.mu.Lock()
	defer q.fleet.mu.Unlock()
	return q.fleet.name
}

// own returns the subject that this fleet uses in place of a plain one.
func (q *Queue) own(subject string) string { return q.names.inFleet(q.fleetName(), subject) }

func (n Namespace) inFleet(name, subject string) string {
	if name == "" {
		return subject
	}
	return n.subject("fleet." + name + "." + strings.TrimPrefix(subject, n.subject("")))
}

// named returns a stream's configuration for the fleet of this name.
func (n Namespace) named(config jetstream.StreamConfig, name string) jetstream.StreamConfig {
	plain := config.Subjects[0]
	config.Subjects, config.SubjectTransform = []string{plain}, nil
	if name != "" {
		config.Subjects = append(config.Subjects, n.inFleet(name, plain))
		config.SubjectTransform = &jetstream.SubjectTransformConfig{Source: n.inFleet(name, ">"), Destination: n.subject(">")}
	}
	return config
}

// nameIn is the reverse of named.
func (n Namespace) nameIn(config jetstream.StreamConfig) string {
	if config.SubjectTransform != nil {
		if rest, named := strings.CutPrefix(config.SubjectTransform.Source, n.subject("fleet.")); named {
			return strings.TrimSuffix(rest, ".>")
		}
	}
	return ""
}

func (q *Queue) rename(name string) {
	f := &q.fleet
	f.mu.Lock()
	defer f.mu.Unlock()
	if name == f.name {
		return
	}
	f.name, f.renames = name, f.renames+1
	for s, old := range f.subscriptions {
		_ = old.Unsubscribe() // both fail only on a closed connection
		f.subscriptions[s], _ = q.conn.QueueSubscribe(q.names.inFleet(name, s.subject), s.group, s.hear)
	}
}

// subscribe hears the fleet's messages on these subjects until stop is called.
// The caller calls stop even after an error.
func (q *Queue) subscribe(all ...*subscription) (stop func(), err error) {
	f := &q.fleet
	f.mu.Lock()
	defer f.mu.Unlock()
	for i := 0; i < len(all) && err == nil; i++ {
		f.subscriptions[all[i]], err = q.conn.QueueSubscribe(q.names.inFleet(f.name, all[i].subject), all[i].group, all[i].hear)
	}
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		for _, s := range all {
			_ = f.subscriptions[s].Unsubscribe() // fails only if it is gone already
			delete(f.subscriptions, s)
		}
	}, err
}

// Interruptions counts the times that the Queue may have missed notices: in an outage, or under an outdated name.
func (q *Queue) Interruptions() uint64 {
	reconnects := q.conn.Stats().Reconnects
	q.fleet.mu.Lock()
	defer q.fleet.mu.Unlock()
	return reconnects + q.fleet.renames
}
