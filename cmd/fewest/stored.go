package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/producer"
)

// idHelp ends the help of each command that takes a batch's ID.
const idHelp = "\n\nID is a batch's id, any part of it, or its name, if that fits just one batch."

// aboutBatch completes a command whose argument names a batch on a server.
func (a *app) aboutBatch(cmd *cobra.Command, timeout *time.Duration, do func(context.Context, *producer.Producer, string) error) *cobra.Command {
	var server serverFlags
	cmd.Long += idHelp
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var config producer.Config
		if timeout != nil {
			var err error
			if config.Timeout, err = (timeoutFlag{*timeout}).value(); err != nil {
				return err
			}
		}
		return a.withBatch(cmd.Context(), server, config, args[0], func(p *producer.Producer, id string) error { return do(cmd.Context(), p, id) })
	}
	server.register(cmd, clientPatience)
	return cmd
}

func (a *app) retryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry ID",
		Short: "Solve a submitted batch's gave_up, failed and cancelled rows again",
		Long: "Retry queues those rows with a new --timeout and returns. Results then waits for them,\n" +
			"and gives each the better of its old result and its new one.",
		Example: "  fewest retry boards.jsonl --timeout 1h",
	}
	var timeout timeoutFlag
	timeout.register(cmd, "one instance")
	return a.aboutBatch(cmd, &timeout.limit, func(ctx context.Context, p *producer.Producer, id string) error {
		rows, err := p.Retry(ctx, id)
		if err == nil {
			a.log.Info().Str("batch", id).Int64("rows", rows).Msg("queued again")
		}
		return err
	})
}

func (a *app) cancelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cancel ID",
		Short:   "Stop a batch, and keep the rows that it has answered",
		Long:    "Cancel stops a batch's searches. Results --partial writes what it has, and retry goes on with it.",
		Example: "  fewest cancel 20261225-073116-k3f5x2abcd",
	}
	return a.aboutBatch(cmd, nil, func(ctx context.Context, p *producer.Producer, id string) error {
		if err := p.Cancel(ctx, id); err != nil {
			return err
		}
		if batch, err := p.Batch(ctx, id); err == nil && batch.State == producer.Finished {
			a.log.Info().Str("batch", id).Msg("the batch has finished, so there is nothing to stop; fewest delete removes it")
		} else {
			a.log.Info().Str("batch", id).Msg("cancelled")
		}
		return nil
	})
}

func (a *app) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "delete ID",
		Short:   "Stop a batch, and remove it with its results",
		Long:    "Delete removes a batch from the server for good.",
		Example: "  fewest delete 20261225-073116-k3f5x2abcd",
	}
	return a.aboutBatch(cmd, nil, func(ctx context.Context, p *producer.Producer, id string) error {
		err := p.Delete(ctx, id)
		if err == nil {
			a.log.Info().Str("batch", id).Msg("deleted")
		}
		return err
	})
}
