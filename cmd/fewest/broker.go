package main

import (
	"context"
	"net"
	"net/netip"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/metrics"
	"github.com/fewest/fewest/internal/broker"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

type brokerFlags struct {
	config    broker.Config
	streams   queue.Config
	metrics   string
	maxStore  byteSize
	allowOpen bool
}

func (a *app) brokerCommand() *cobra.Command {
	var f brokerFlags
	cmd := &cobra.Command{
		Use:   "broker",
		Short: "Run a NATS server for workers and producers",
		Example: `  fewest broker
  FEWEST_TOKEN=secret fewest broker --listen 0.0.0.0:4222 --store /var/lib/fewest`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runBroker(cmd.Context(), f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.config.Listen, "listen", defaultAddress, "`address` to listen on")
	flags.StringVar(&f.config.Store, "store", "", "`folder` for the queue and stored batches (default: fewest/broker-<port> among your data, as in ~/.local/share)")
	flags.StringVar(&f.config.Token, "token", "", "`token` that clients must give")
	flags.BoolVar(&f.allowOpen, "allow-open", false, "listen beyond loopback without a token")
	flags.Var(&f.maxStore, "max-store", "the most that the store may take (default: three quarters of the free disk)")
	flags.BoolVar(&f.config.SyncAlways, "sync", true, "put every message on disk before acknowledging it; --sync=false is quicker, and a power cut then loses up to two minutes")
	registerMetrics(cmd, &f.metrics)
	registerStreams(cmd, &f.streams)
	return cmd
}

func (f *brokerFlags) complete() error {
	host, port, err := net.SplitHostPort(f.config.Listen)
	if err != nil {
		return usagef("--listen takes a host and port such as %s, not %q", defaultAddress, f.config.Listen)
	}
	address, _ := netip.ParseAddr(host)
	if !address.IsLoopback() && host != "localhost" && f.config.Token == "" && !f.allowOpen {
		return usagef("anyone who can reach %s could use the queue: give --token, or --allow-open if that is meant", f.config.Listen)
	}
	// A broker on any free port is never found again, so its store is temporary.
	if f.config.Store == "" && port != "0" {
		if f.config.Store, err = broker.DefaultStore(port, solver.NewTables(solver.TablesConfig{}).Dir()); err != nil {
			return usagef("this user has no folder to keep batches in (%v): give --store", err)
		}
	}
	f.config.MaxStore = int64(f.maxStore)
	return checkStreams(f.streams)
}

func (a *app) runBroker(ctx context.Context, f brokerFlags) error {
	if err := f.complete(); err != nil {
		return err
	}
	f.config.Log, f.streams.Log, f.streams.Shrink = a.log, a.log, true
	err := a.withMetrics(ctx, f.metrics, func(ctx context.Context, monitor *metrics.Server) error {
		for {
			if err := a.serveBroker(ctx, &f, monitor); err != nil {
				return err
			}
			a.log.Warn().Msg("the disk has room again; restarting the server")
		}
	})
	if ctx.Err() == nil {
		return err
	}
	return nil
}

// serveBroker runs a server, and returns nil when it should be started again.
func (a *app) serveBroker(ctx context.Context, f *brokerFlags, monitor *metrics.Server) error {
	b, err := broker.Start(f.config)
	if err != nil {
		return err
	}
	defer b.Close()
	f.config.Listen = b.Address() // the next server must have the same port
	conn, err := b.Connect(nats.Token(f.config.Token))
	if err != nil {
		return err
	}
	defer conn.Close()
	q, err := queue.Open(ctx, conn, f.streams)
	if err != nil {
		return err
	}
	if monitor != nil {
		monitor.WatchQueue(q)
		monitor.SetHealth(b.Health)
	}
	a.log.Info().Str("url", b.URL()).Str("store", f.config.Store).Msg("broker ready")
	return b.AwaitRestart(ctx)
}
