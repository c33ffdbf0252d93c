package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/producer"
)

func (a *app) resultsCommand() *cobra.Command {
	var f runFlags
	var server serverFlags
	var partial bool
	cmd := &cobra.Command{
		Use:     "results ID",
		Short:   "Write a submitted batch's results, waiting for it if it is running",
		Example: "  fewest results 20261225-073116-k3f5x2abcd -o results.jsonl",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withBatch(cmd.Context(), server, producer.Config{}, args[0], func(p *producer.Producer, info producer.BatchInfo) error {
				return a.runResults(cmd, p, args[0], info, f, partial)
			})
		},
	}
	cmd.Flags().SortFlags = false
	f.registerFile(cmd)
	cmd.Flags().BoolVar(&f.file.Resume, "resume", false, "go on with the unfinished file in -o")
	cmd.Flags().BoolVar(&partial, "partial", false, "write the rows answered so far without waiting; exit status 3 if some are missing")
	cmd.MarkFlagsMutuallyExclusive("partial", "resume")
	f.registerFormat(cmd)
	f.registerMoves(cmd)
	f.registerDetails(cmd)
	f.registerJudge(cmd)
	server.register(cmd, clientPatience)
	return cmd
}

func (a *app) runResults(cmd *cobra.Command, p *producer.Producer, id string, info producer.BatchInfo, f runFlags, partial bool) error {
	ctx := cmd.Context()
	if err := f.Adopt(info.Labels, cmd.Flags().Changed); err != nil {
		return err
	}
	if err := f.complete(); err != nil {
		return err
	}
	if !partial { // a file with gaps cannot be resumed
		f.file.Options = f.ResultsOptions(id)
	}
	out, err := a.openOutput(ctx, f, nil)
	if err != nil {
		return err
	}
	out.Summary.Goal = info.Labels["goal"]
	stop := a.progress.Watch(func() (done, total int64) { return out.Summary.Rows(), info.Rows - out.Summary.Resumed() })
	var missing int64
	if sink := out.StoredSink(); partial {
		missing, err = p.PartialResults(ctx, id, sink)
	} else {
		err = p.Results(ctx, id, sink)
	}
	stop()
	err = a.finish(out, err)
	if missing > 0 && (err == nil || errors.Is(err, errUnanswered)) {
		a.log.Warn().Int64("missing", missing).Msg("left out the rows that have no answer yet")
		return errUnanswered
	}
	return err
}
