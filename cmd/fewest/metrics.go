package main

import (
	"context"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/cmd/internal/metrics"
)

func registerMetrics(cmd *cobra.Command, address *string) {
	cmd.Flags().StringVar(address, "metrics", "", "`address` on which to serve /metrics and /healthz")
}

// withMetrics calls serve beside a server of metrics, which is nil if there is no address.
func (a *app) withMetrics(ctx context.Context, address string, serve func(context.Context, *metrics.Server) error) error {
	if address == "" {
		return serve(ctx, nil)
	}
	monitor, err := metrics.Listen(ctx, address)
	if err != nil {
		return err
	}
	a.log.Info().Str("address", monitor.Address()).Msg("serving metrics")
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return monitor.Run(ctx) })
	group.Go(func() error { return serve(ctx, monitor) })
	return group.Wait()
}
