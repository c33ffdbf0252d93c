package simulation

import (
	"context"
	"errors"
	"slices"
	"testing/synctest"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/broker"
	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A faultKind is something that goes wrong. Strike returns what ends it, or nil.
type faultKind struct {
	name   string
	strike func(tr *trial, victim int) (end func())
}

var faultKinds = []faultKind{
	{"kill a worker", func(tr *trial, victim int) func() { return tr.replaceWorker(victim, (*fleettest.Process).Kill) }},
	{"stop a worker", func(tr *trial, victim int) func() { return tr.replaceWorker(victim, (*fleettest.Process).Interrupt) }},
	{"freeze a worker", func(tr *trial, victim int) func() { return freeze(tr.workers[victim%len(tr.workers)]) }},

	{"kill the producer", func(tr *trial, _ int) func() { return tr.endProducer((*fleettest.Process).Kill) }},
	{"interrupt the producer", func(tr *trial, _ int) func() { return tr.endProducer((*fleettest.Process).Interrupt) }},
	{"freeze the producer", func(tr *trial, _ int) func() { return freeze(tr.producer) }},

	{"cut a link", func(tr *trial, victim int) func() {
		link := tr.client(victim).Link
		link.Cut()
		return link.Mend
	}},
	{"stall a link", func(tr *trial, victim int) func() {
		link := tr.client(victim).Link
		link.Stall()
		return link.Resume
	}},
	{"lose all data on a link in silence", func(tr *trial, victim int) func() {
		link := tr.client(victim).Link
		link.Stall()
		return func() {
			link.Reset()
			link.Resume()
		}
	}},
	{"stall every link", func(tr *trial, _ int) func() {
		clients := tr.clients()
		for _, p := range clients {
			p.Link.Stall()
		}
		return func() {
			for _, p := range clients {
				p.Link.Resume()
			}
		}
	}},

	{"restart the broker", func(tr *trial, _ int) func() { return tr.killBroker() }},
	{"wipe the broker", func(tr *trial, _ int) func() {
		defer tr.WipeStore()
		tr.mayLoseBatch()
		return tr.killBroker()
	}},
	{"delete a stream", func(tr *trial, victim int) func() {
		name := []string{jobs, results, batches}[victim%3]
		if name == batches {
			tr.mayLoseBatch()
		}
		tr.operate(func(js jetstream.JetStream) error { return js.DeleteStream(tr.t.Context(), name) })
		return nil
	}},
	{"delete a stream's consumers", func(tr *trial, victim int) func() {
		tr.operate(func(js jetstream.JetStream) error { return tr.deleteConsumers(js, []string{jobs, results}[victim%2]) })
		return nil
	}},
	{"fill a stream", func(tr *trial, victim int) func() {
		tr.excuse(producer.ErrStoreFull)
		synctest.Wait() // so that no message arrives between measuring the stream and limiting it
		tr.limit([]string{jobs, results, batches}[victim%3], func(held int64) int64 { return held + 1 })
		return tr.makeRoom
	}},

	{"start a worker that lies", func(tr *trial, victim int) func() {
		liar := tr.startLiar(victim, tr.games...)
		tr.after(lyingTime, liar.Kill)
		return liar.Interrupt
	}},
	{"store a malformed reply", func(tr *trial, victim int) func() {
		body := []string{"\xff", "\x00\x01\x00\x7fD", "\x80\x80\x01\x01\x00\x00"}[victim%3]
		tr.operate(func(js jetstream.JetStream) error { return tr.replyToEachBatch(js, body) })
		return nil
	}},

	{"start another batch", func(tr *trial, victim int) func() {
		rival := tr.solve(producer.Config{Priority: []producer.Priority{producer.Low, producer.Normal, producer.High}[victim%3]},
			rowsOf(games[solver.Puzzle].hard[victim%4:]...))
		tr.rivals = append(tr.rivals, rival)
		return nil
	}},
	{"cancel the batch", func(tr *trial, _ int) func() {
		tr.excuse(producer.ErrCancelled)
		tr.onEachBatch(func(ctx context.Context, p *producer.Producer, batch string) error { return p.Cancel(ctx, batch) })
		return nil
	}},
	{"retry the batch while it runs", func(tr *trial, _ int) func() {
		tr.onEachBatch(func(ctx context.Context, p *producer.Producer, batch string) error {
			_, err := p.Retry(ctx, batch)
			return err
		})
		return nil
	}},
	{"delete the batch", func(tr *trial, _ int) func() {
		tr.excuse(producer.ErrCancelled, producer.ErrUnknownBatch, producer.ErrExpired)
		tr.onEachBatch(func(ctx context.Context, p *producer.Producer, batch string) error { return p.Delete(ctx, batch) })
		return nil
	}},
}

// lyingTime is shorter than a producer's patience with a fleet that has only liars.
const lyingTime = 6 * second

// onEachBatch starts a command that does something to every batch that Status lists.
func (tr *trial) onEachBatch(do func(ctx context.Context, p *producer.Producer, batch string) error) {
	command := tr.startProducer(producer.Config{Timeout: producer.NoTimeout}, func(ctx context.Context, p *producer.Producer) error {
		status, err := p.Status(ctx)
		for _, batch := range status.Batches {
			err = errors.Join(err, do(ctx, p, batch.ID))
		}
		return err
	})
	command.Link.SetLatency(tr.latencies[0])
	tr.commands = append(tr.commands, command)
}

// replyToEachBatch sends a reply to each batch that has some.
func (f *fleet) replyToEachBatch(js jetstream.JetStream, body string) error {
	stream, err := js.Stream(f.t.Context(), results)
	if err != nil {
		return err
	}
	info, err := stream.Info(f.t.Context(), jetstream.WithSubjectFilter(">"))
	if err != nil {
		return err
	}
	for subject := range info.State.Subjects {
		header := nats.Header{"Fewest-Version": {"1"}, "Fewest-Worker": {"stranger"}}
		_, _ = js.PublishMsg(f.t.Context(), &nats.Msg{Subject: subject, Header: header, Data: []byte(body)}) // the stream may be full
	}
	return nil
}

// limit sets the most bytes that a stream may hold, given those that it has.
func (tr *trial) limit(name string, most func(held int64) int64) {
	tr.operate(func(js jetstream.JetStream) error {
		stream, err := js.Stream(tr.t.Context(), name)
		if err != nil {
			return err
		}
		config := stream.CachedInfo().Config
		config.MaxBytes = most(int64(stream.CachedInfo().State.Bytes))
		_, err = js.UpdateStream(tr.t.Context(), config)
		return err
	})
}

// makeRoom lifts the limits of all streams, as soon as the broker is up.
func (tr *trial) makeRoom() {
	if tr.outages > 0 {
		tr.after(second, tr.makeRoom)
		return
	}
	for _, name := range []string{jobs, results, batches} {
		tr.limit(name, func(int64) int64 { return -1 })
	}
}

func freeze(p *fleettest.Process) (thaw func()) {
	p.Freeze()
	return p.Thaw
}

func (tr *trial) clients() []*fleettest.Process { return append(slices.Clone(tr.workers), tr.producer) }

func (tr *trial) client(victim int) *fleettest.Process { return tr.clients()[victim%len(tr.clients())] }

// replaceWorker ends a worker. Another takes its place when the fault is over.
func (tr *trial) replaceWorker(victim int, end func(*fleettest.Process)) func() {
	i := victim % len(tr.workers)
	old := tr.workers[i]
	tr.ended[old] = true
	end(old)
	return func() {
		if tr.workers[i] == old {
			tr.workers[i] = tr.newWorker(i)
		}
	}
}

// endProducer ends the producer. Its user runs the command again when the fault is over.
func (tr *trial) endProducer(end func(*fleettest.Process)) func() {
	tr.ended[tr.producer] = true
	end(tr.producer)
	tr.absences++
	return func() { tr.absences-- }
}

func (tr *trial) killBroker() (restart func()) {
	tr.KillBroker()
	tr.outages++
	return func() {
		if tr.outages--; tr.outages == 0 {
			tr.StartBroker(broker.Config{})
		}
	}
}

// operate does nothing while the broker is down, and lets pass that what it aims at is missing.
func (tr *trial) operate(do func(jetstream.JetStream) error) {
	if tr.outages > 0 {
		return
	}
	tr.Operate(func(js jetstream.JetStream) error {
		if err := do(js); !errors.Is(err, jetstream.ErrStreamNotFound) && !errors.Is(err, jetstream.ErrConsumerNotFound) {
			return err
		}
		return nil
	})
}

func (f *fleet) deleteConsumers(js jetstream.JetStream, name string) error {
	stream, err := js.Stream(f.t.Context(), name)
	if err != nil {
		return err
	}
	for consumer := range stream.ConsumerNames(f.t.Context()).Name() {
		err = errors.Join(err, stream.DeleteConsumer(f.t.Context(), consumer))
	}
	return err
}
