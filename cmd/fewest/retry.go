package main

import (
	"github.com/spf13/cobra"

	"github.com/fewest/fewest/producer"
)

func (a *app) retryCommand() *cobra.Command {
	var server serverFlags
	var timeout timeoutFlag
	cmd := &cobra.Command{
		Use:     "retry ID",
		Short:   "Solve a submitted batch's gave_up and failed rows again",
		Long:    "Retry queues those rows with a new --timeout and returns. Results then waits for them.",
		Example: "  fewest retry 20261225-073116-k3f5x2abcd --timeout 1h",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			limit, err := timeout.value()
			if err != nil {
				return err
			}
			return a.withBatch(cmd.Context(), server, producer.Config{Timeout: limit}, args[0], func(p *producer.Producer, _ producer.BatchInfo) error {
				rows, err := p.Retry(cmd.Context(), args[0])
				if err == nil {
					a.log.Info().Str("batch", args[0]).Int64("rows", rows).Msg("queued again")
				}
				return err
			})
		},
	}
	timeout.register(cmd, "one instance")
	server.register(cmd, clientPatience)
	return cmd
}
