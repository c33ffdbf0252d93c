package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/metrics"
	"github.com/fewest/fewest/cmd/internal/onerow"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

type workerFlags struct {
	server        serverFlags
	search        searchFlags
	timeout       timeoutFlag
	kinds         []string
	name, metrics string
	lease         time.Duration
	logResults    bool
}

func (a *app) workerCommand() *cobra.Command {
	var f workerFlags
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Serve a NATS server's queue",
		Long:  "Worker solves chunks until it is stopped. SIGTERM or Ctrl-C hands its work back.",
		Example: `  fewest worker --server nats://queue.example:4222
  fewest worker --workers 4 --kinds puzzle --metrics 127.0.0.1:9090`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.runWorker(cmd.Context(), f); cmd.Context().Err() == nil {
				return err
			}
			return nil
		},
	}
	f.search.register(cmd, "all cores")
	cmd.Flags().StringSliceVar(&f.kinds, "kinds", kindNames(), "the `games` to serve")
	cmd.Flags().BoolVar(&f.logResults, "log-results", true, "log each result as one event")
	registerMetrics(cmd, &f.metrics)
	cmd.Flags().StringVar(&f.name, "name", "", "`name` in results and logs (default: the host's name and the process id)")
	cmd.Flags().DurationVar(&f.lease, "lease", worker.DefaultLease, "how long a silent worker keeps a chunk; the first worker on a server sets it")
	f.timeout.register(cmd, "for a request on fewest.solve")
	f.server.register(cmd, 0)
	complete(cmd, "kinds", kindNames()...)
	return cmd
}

func kindNames() (names []string) {
	for _, kind := range solver.Kinds() {
		names = append(names, kind.String())
	}
	return names
}

func (a *app) configureWorker(f workerFlags) (worker.Config, error) {
	config, err := a.workerConfig(f.search)
	config.Name, config.Lease, config.LogResults = f.name, f.lease, f.logResults
	config.Namespace = string(f.server.streams.Namespace)
	for _, name := range f.kinds {
		at := slices.Index(kindNames(), name)
		if at < 0 {
			return config, usagef("--kinds takes %v, not %q", kindNames(), name)
		}
		if kind := solver.Kinds()[at]; !slices.Contains(config.Kinds, kind) {
			config.Kinds = append(config.Kinds, kind)
		}
	}
	if f.lease < 100*time.Millisecond {
		return config, usagef("--lease must be at least 100ms")
	}
	return config, err
}

func (a *app) runWorker(ctx context.Context, f workerFlags) error {
	config, err := a.configureWorker(f)
	if err != nil {
		return err
	}
	return a.withMetrics(ctx, f.metrics, func(ctx context.Context, monitor *metrics.Server) error { return a.serve(ctx, f, config, monitor) })
}

func (a *app) serve(ctx context.Context, f workerFlags, config worker.Config, monitor *metrics.Server) error {
	timeout, err := f.timeout.value()
	if err != nil {
		return err
	}
	conn, err := a.connect(ctx, f.server)
	if err != nil {
		return err
	}
	defer conn.Close()
	w, err := worker.New(ctx, conn, config)
	if err != nil {
		return err
	}
	requests, err := onerow.Start(ctx, conn, producer.Config{Timeout: timeout, Namespace: config.Namespace, Log: a.log})
	if err != nil {
		return err
	}
	defer requests.Stop()
	if monitor != nil {
		q, err := queue.Open(ctx, conn, queue.Config{Namespace: f.server.streams.Namespace, ReadOnly: true, Log: a.log})
		if err != nil {
			return err
		}
		monitor.WatchQueue(q)
		monitor.WatchWorker(w)
		monitor.SetHealth(func() error {
			if !conn.IsConnected() {
				return metrics.ErrNotConnected
			}
			if refusals := append(w.Refusals(), requests.Refusals()...); len(refusals) > 0 {
				return errors.New(strings.Join(slices.Compact(refusals), "\n"))
			}
			return nil
		})
	}
	defer a.progress.Watch(nil)()

	a.log.Info().Str("worker", w.Name()).Int("threads", config.Threads).Strs("kinds", f.kinds).Msg("worker ready")
	err = w.Run(ctx)
	event := a.log.Info().Str("worker", w.Name())
	for stats, status := w.Stats(), solver.Solved; status <= solver.Failed; status++ {
		event.Int64(status.String(), stats.Results[status])
	}
	event.Msg("worker stopped")
	return err
}
