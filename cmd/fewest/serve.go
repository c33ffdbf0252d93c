package main

import (
	"cmp"
	"context"
	"errors"
	"net"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/metrics"
	"github.com/fewest/fewest/cmd/internal/serve"
	"github.com/fewest/fewest/internal/host"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
)

type serveFlags struct {
	serve.Config
	listen, publicURL string
	fleet             fleetFlags
}

func (a *app) serveCommand() *cobra.Command {
	f := serveFlags{Config: serve.Config{MaxBody: 16 << 20}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the fleet on a web page, and solve and grade over HTTP",
		Long: "Serve has a page at / that shows the fleet, solves files and plays boards.\n\n" +
			"It also answers POST /solve and POST /grade with what the commands would print. The body\n" +
			"is one JSON row or JSON Lines, and the query string takes the flags that shape answers.",
		Example: `  fewest serve
  curl -d '{"board":"103425786","reply":"DRD"}' 'localhost:8080/grade?moves-field=reply&score=true'
  FEWEST_AUTH_TOKEN=secret fewest serve --listen :8080 --server nats://queue.example:4222`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("timeout") {
				f.Timeout = min(f.Timeout, f.MaxTimeout)
			} else if !cmd.Flags().Changed("max-timeout") {
				f.MaxTimeout = max(f.Timeout, f.MaxTimeout)
			}
			return a.runServe(cmd.Context(), f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "`address` to listen on")
	flags.StringVar(&f.publicURL, "public-url", "", "`URL` to print as the server's address, if callers reach it through a proxy or a published port")
	flags.StringVar(&f.Token, "auth-token", "", "`token` that callers must give as Authorization: Bearer")
	flags.BoolVar(&f.Open, "allow-open", false, "listen beyond loopback without a token")
	flags.Var((*byteSize)(&f.MaxBody), "max-body", "the largest body of a request")
	flags.IntVar(&f.MaxRequests, "max-requests", 64, "the most requests at a time")
	flags.DurationVar(&f.Timeout, "timeout", producer.DefaultTimeout, "how long to search one instance, unless the request says")
	flags.DurationVar(&f.MaxTimeout, "max-timeout", 5*time.Minute, "the longest timeout that a request may ask for")
	f.fleet.register(cmd)
	return cmd
}

func (f *serveFlags) validate() error {
	switch name, _, err := net.SplitHostPort(f.listen); {
	case err != nil:
		return usagef("--listen takes a host and port such as 127.0.0.1:8080, not %q", f.listen)
	case !serve.IsLoopback(name) && f.Token == "" && !f.Open:
		return usagef("anyone who can reach %s could make it search: give --auth-token, or --allow-open if that is meant", f.listen)
	case f.MaxBody < 1 || f.MaxRequests < 1 || f.Timeout <= 0:
		return usagef("--max-body, --max-requests, --timeout and --max-timeout must be above 0")
	case f.Timeout > f.MaxTimeout:
		return usagef("--timeout cannot be above --max-timeout")
	}
	return nil
}

func (a *app) runServe(ctx context.Context, f serveFlags) error {
	if err := f.validate(); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", f.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	f.Log, f.Version, f.Monitor, f.Memory = a.log, version(), metrics.NewMonitor(), host.Memory()
	f.InMemory = !f.fleet.server.named()
	err = a.withWorkers(ctx, f.fleet, func(conn *nats.Conn) error {
		namespace := f.fleet.server.streams.Namespace
		q, err := queue.Open(ctx, conn, queue.Config{Namespace: namespace, Log: a.log})
		if err != nil {
			return err
		}
		f.Monitor.WatchQueue(q)
		f.Monitor.SetHealth(func() error { return fleetHealth(ctx, q) })
		f.NewProducer = func(ctx context.Context, config producer.Config) (*producer.Producer, error) {
			if !conn.IsConnected() {
				return nil, metrics.ErrNotConnected
			}
			config.Log, config.Namespace = a.log, string(namespace)
			return producer.New(ctx, conn, config)
		}
		// A connection that has given up on its server never comes back.
		serving, stop := context.WithCancel(ctx)
		defer stop()
		closed := conn.StatusChanged(nats.CLOSED)
		go func() {
			select {
			case <-closed:
				stop()
			case <-serving.Done():
			}
		}()
		a.log.Info().Str("url", cmp.Or(f.publicURL, "http://"+listener.Addr().String())).Msg("serving")
		return errors.Join(serve.Run(serving, listener, f.Config), q.Err())
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// fleetHealth asks the streams themselves, since a cluster can take connections and store nothing.
func fleetHealth(ctx context.Context, q *queue.Queue) error {
	if !q.Connected() {
		return metrics.ErrNotConnected
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	return q.Ping(ctx)
}
