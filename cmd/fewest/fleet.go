package main

import (
	"context"
	"path/filepath"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// fleetFlags are those of a command that brings its own server and workers
// unless it is given a server.
type fleetFlags struct {
	server serverFlags
	search searchFlags
}

func (f *fleetFlags) register(cmd *cobra.Command) {
	f.server.registerWith(cmd, clientPatience, "`URL` of a NATS server with workers (default: run both in this process)")
	f.search.register(cmd, "all cores, or none with --server")
}

// withFleet calls use with a producer that has workers behind it.
func (a *app) withFleet(ctx context.Context, f fleetFlags, config producer.Config, use func(*producer.Producer) error) error {
	return a.withWorkers(ctx, f, func(conn *nats.Conn) error { return a.produceOn(ctx, conn, f.server, config, use) })
}

// withWorkers calls use with a connection that has workers behind it. Those of this process run until use returns.
func (a *app) withWorkers(ctx context.Context, f fleetFlags, use func(*nats.Conn) error) error {
	workers, err := a.workerConfig(f.search)
	if err != nil {
		return err
	}
	if err := checkStreams(f.server.streams); err != nil {
		return err
	}
	workers.Namespace = string(f.server.streams.Namespace)
	a.working = !f.server.named() || f.search.threads > 0
	if !f.server.named() {
		if cache := solver.NewTables(solver.TablesConfig{Dir: f.search.cache.dir}).Dir(); cache != "" {
			workers.CheckpointDir = filepath.Join(cache, "checkpoints")
		}
		fleet, err := local.Start(ctx, workers)
		if err != nil {
			return err
		}
		defer fleet.Close()
		return use(fleet.Conn())
	}

	conn, err := a.connect(ctx, f.server)
	if err != nil {
		return err
	}
	defer conn.Close()
	if f.search.threads == 0 {
		return use(conn)
	}
	w, err := worker.New(ctx, conn, workers)
	if err != nil {
		return err
	}
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	var group errgroup.Group
	group.Go(func() error { return w.Run(working) })
	group.Go(func() error {
		defer stop()
		return use(conn)
	})
	return group.Wait()
}
