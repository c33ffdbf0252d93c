package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
)

// A batchWork is what a command does with a batch that a server has.
type batchWork func(ctx context.Context, p *producer.Producer, id string) error

// aboutBatch completes a command whose argument names a batch on a server. The command changes
// nothing on a server that lacks the batch, and no setting on any. Timeout is for rows that it sends.
func (a *app) aboutBatch(cmd *cobra.Command, timeout *timeoutFlag, do batchWork) *cobra.Command {
	server := serverFlags{streams: queue.Config{ReadOnly: true}}
	cmd.Long += "\n\nID is a batch's id, any part of it, or its name, if that fits just one batch."
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, config := cmd.Context(), producer.Config{}
		if timeout != nil {
			if config.Timeout, err = timeout.value(); err != nil {
				return err
			}
		}
		conn, err := a.connect(ctx, server)
		if err != nil {
			return err
		}
		defer conn.Close()
		return a.produceOn(ctx, conn, server, producer.Config{ReadOnly: true}, func(looker *producer.Producer) error {
			id, err := looker.Find(ctx, args[0])
			if err != nil {
				return err
			}
			return a.produceOn(ctx, conn, server, config, func(p *producer.Producer) error { return do(ctx, p, id) })
		})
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
	return a.aboutBatch(cmd, &timeout, func(ctx context.Context, p *producer.Producer, id string) error {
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
