// Package local runs a NATS server and a worker inside this process, so that a
// producer needs nothing else. It opens no port, and leaves no file behind
// but the checkpoints of unfinished searches, if the worker has a CheckpointDir.
package local

import (
	"context"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/internal/broker"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/worker"
)

// A Fleet is a server with one worker.
type Fleet struct {
	broker           *broker.Broker
	conn, workerConn *nats.Conn
	stop             context.CancelFunc
	stopped          chan struct{}
}

// Start starts a Fleet, which runs until Close.
func Start(ctx context.Context, config worker.Config) (_ *Fleet, err error) {
	f := new(Fleet)
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if f.broker, err = broker.Start(broker.Config{Log: config.Log}); err != nil {
		return nil, err
	}
	if f.conn, err = f.broker.Connect(); err != nil {
		return nil, err
	}
	if f.workerConn, err = f.broker.Connect(); err != nil {
		return nil, err
	}
	// The streams die with the process anyway, and the producer's window bounds them.
	streams := queue.Config{Namespace: queue.Namespace(config.Namespace), Settings: queue.Settings{InMemory: true}}
	if _, err = queue.Open(ctx, f.conn, streams); err != nil {
		return nil, err
	}
	f.broker.DropStore()
	w, err := worker.New(ctx, f.workerConn, config)
	if err != nil {
		return nil, err
	}
	ctx, f.stop = context.WithCancel(context.WithoutCancel(ctx))
	f.stopped = make(chan struct{})
	go func() {
		defer close(f.stopped)
		_ = w.Run(ctx) // fails only once Close has closed its connection
	}()
	return f, nil
}

// Conn returns the connection for producers.
func (f *Fleet) Conn() *nats.Conn { return f.conn }

// Close stops the worker and the server, and drops any unfinished work.
func (f *Fleet) Close() {
	// The worker still hears which batches have finished, and removes their checkpoints.
	if heard := make(chan struct{}); f.stop != nil && f.workerConn.Flush() == nil && f.workerConn.Barrier(func() { close(heard) }) == nil {
		<-heard
	}
	// With its connection closed first, the worker has nothing to hand back.
	f.workerConn.Close()
	f.conn.Close()
	if f.stop != nil {
		f.stop()
		<-f.stopped
	}
	if f.broker != nil {
		f.broker.Close()
	}
}
