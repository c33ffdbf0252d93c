package simulation

import (
	"errors"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/broker"
	"github.com/fewest/fewest/internal/fleettest"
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
		tr.batchAtRisk = true
		return tr.killBroker()
	}},
	{"delete a stream", func(tr *trial, victim int) func() {
		name := []string{jobs, results, batches}[victim%3]
		tr.batchAtRisk = tr.batchAtRisk || name == batches
		tr.operate(func(js jetstream.JetStream) error { return js.DeleteStream(tr.t.Context(), name) })
		return nil
	}},
	{"delete a stream's consumers", func(tr *trial, victim int) func() {
		tr.operate(func(js jetstream.JetStream) error { return tr.deleteConsumers(js, []string{jobs, results}[victim%2]) })
		return nil
	}},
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
