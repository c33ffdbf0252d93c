//go:build unix

package main

import (
	"context"
	"runtime"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/broker"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// inFlight is enough rows to keep every stage busy.
const inFlight = 2000

// solveSingly is the baseline of one message an instance. It has the same
// server, stores, files, encoding and solver, and is as quick as that design
// allows: workers prefetch, and nobody waits for a message to be confirmed.
func solveSingly(ctx context.Context, path string) error {
	b, err := broker.Start(broker.Config{})
	must(err)
	defer b.Close()
	connect := func() jetstream.JetStream {
		conn, err := b.Connect()
		must(err)
		js, err := jetstream.New(conn, jetstream.WithPublishAsyncMaxPending(4*inFlight))
		must(err)
		return js
	}
	js, workers := connect(), connect()
	jobs, replies := workQueue(ctx, workers, "jobs"), workQueue(ctx, js, "replies")
	for range runtime.GOMAXPROCS(0) {
		defer serveSingly(ctx, workers, jobs).Stop()
	}

	type slot struct {
		id     []byte
		kind   solver.Kind
		result chan solver.Result
	}
	// Rows take the slots in turn, and each waits in sent until it is written.
	slots, sent := make([]slot, inFlight+2), make(chan *slot, inFlight)
	for i := range slots {
		slots[i].result = make(chan solver.Result, 1)
	}
	listening, err := replies.Consume(func(msg jetstream.Msg) {
		must(queue.EachResult(msg.Data(), func(index int64, result *solver.Result) { slots[index%int64(len(slots))].result <- *result }))
		_ = msg.Ack() // as below
	})
	must(err)
	defer listening.Stop()
	go func() {
		defer close(sent)
		index := 0
		eachRecord(path, func(record *producer.Row) {
			s := &slots[index%len(slots)]
			s.id, s.kind = append(s.id[:0], record.ID...), record.Instance.Kind
			_, err := js.PublishAsync("jobs", queue.AppendInstance(queue.AppendText(queue.AppendNumber(nil, index), record.ID), &record.Instance))
			must(err)
			index++
			sent <- s
		})
	}()
	out := newOutput()
	var answer producer.Answer
	for s := range sent {
		answer.Row.ID, answer.Row.Instance.Kind, answer.Result = s.id, s.kind, <-s.result
		must(out.Write(&answer))
		answer.Index++
	}
	return out.Close()
}

func workQueue(ctx context.Context, js jetstream.JetStream, name string) jetstream.Consumer {
	stream, err := js.CreateStream(ctx, jetstream.StreamConfig{Name: name, Retention: jetstream.WorkQueuePolicy, Storage: jetstream.MemoryStorage})
	must(err)
	consumer, err := stream.CreateConsumer(ctx, jetstream.ConsumerConfig{Durable: name, MaxAckPending: -1})
	must(err)
	return consumer
}

func serveSingly(ctx context.Context, js jetstream.JetStream, jobs jetstream.Consumer) jetstream.ConsumeContext {
	s := solver.New(solver.Config{})
	serving, err := jobs.Consume(func(msg jetstream.Msg) {
		var task queue.Task
		d := queue.NewDecoder(msg.Data())
		d.Task(&task)
		result := s.Solve(ctx, task.Instance, 0)
		_, err := js.PublishAsync("replies", queue.AppendResult(nil, task.Index, &result))
		must(err)
		_ = msg.Ack() // the last few may meet a server that is closing
	})
	must(err)
	return serving
}
