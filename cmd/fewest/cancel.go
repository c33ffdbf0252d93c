package main

import (
	"github.com/spf13/cobra"

	"github.com/fewest/fewest/producer"
)

func (a *app) cancelCommand() *cobra.Command {
	var server serverFlags
	cmd := &cobra.Command{
		Use:     "cancel ID",
		Short:   "Stop a batch and drop its results",
		Example: "  fewest cancel 20261225-073116-k3f5x2abcd",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withBatch(cmd.Context(), server, producer.Config{}, args[0], func(p *producer.Producer, _ producer.BatchInfo) error {
				err := p.Cancel(cmd.Context(), args[0])
				if err == nil {
					a.log.Info().Str("batch", args[0]).Msg("cancelled")
				}
				return err
			})
		},
	}
	server.register(cmd, clientPatience)
	return cmd
}
