package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/producer"
)

func (a *app) resultsCommand() *cobra.Command {
	var output outputFlags
	var server serverFlags
	var partial bool
	cmd := &cobra.Command{
		Use:     "results ID",
		Short:   "Write a submitted batch's results, waiting for it if it is running",
		Example: "  fewest results 20261225-073116-k3f5x2abcd -o results.jsonl",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withBatch(cmd.Context(), server, producer.Config{}, args[0], func(p *producer.Producer, status producer.BatchStatus) error {
				return a.runResults(cmd, p, status, &output, partial)
			})
		},
	}
	cmd.Flags().SortFlags = false
	output.registerFile(cmd)
	cmd.Flags().BoolVar(&output.file.Resume, "resume", false, "go on with the unfinished file in -o")
	cmd.Flags().BoolVar(&partial, "partial", false, "write the rows answered so far without waiting; exit status 3 if some are missing")
	cmd.MarkFlagsMutuallyExclusive("partial", "resume")
	output.registerFormat(cmd)
	output.registerMoves(cmd)
	output.registerJudge(cmd)
	server.register(cmd, clientPatience)
	return cmd
}

func (a *app) runResults(cmd *cobra.Command, p *producer.Producer, status producer.BatchStatus, output *outputFlags, partial bool) error {
	ctx, id := cmd.Context(), status.ID
	if err := adoptLabels(cmd, status.Labels); err != nil {
		return err
	}
	if status.Labels["length-only"] != "" && !output.form.LengthOnly {
		return usagef("the batch was submitted with --length-only, so it has no moves to give")
	}
	if err := output.settle(); err != nil {
		return err
	}
	output.file.Options = shapingOptions(cmd)
	output.file.Options["output-format"], output.file.Options["batch"] = output.form.Format, id
	if partial {
		output.file.Options = nil // a file with gaps cannot be resumed
	}
	out, err := a.openOutput(ctx, *output, nil)
	if err != nil {
		return err
	}
	out.Summary.Goal = status.Labels["goal"]
	stop := a.progress.Watch(func() (done, total int64) { return out.Summary.Rows(), status.Rows - out.Summary.Resumed() })
	var missing int64
	if sink := out.StoredSink(); partial {
		missing, err = p.PartialResults(ctx, id, sink)
	} else {
		err = p.Results(ctx, id, sink)
	}
	stop()
	if err = a.finish(out, err); missing > 0 && (err == nil || errors.Is(err, errUnanswered)) {
		a.log.Warn().Int64("missing", missing).Msg("left out the rows that have no answer yet")
		return errUnanswered
	}
	return err
}

// adoptLabels makes the flags given to submit the defaults of this command.
func adoptLabels(cmd *cobra.Command, labels map[string]string) error {
	if judge := cmd.Flags().Lookup("judge"); judge.Changed && judge.Value.String() != "0" && judge.Value.String() != labels["judge"] {
		return usagef("--judge changes how boards are solved, so it must be given to submit")
	}
	if labels["judge"] != "" && cmd.Flags().Changed("output-format") {
		return usagef("the batch was submitted with --judge, whose answers have no other format")
	}
	for name, value := range labels {
		if flag := cmd.Flags().Lookup(name); flag != nil && !flag.Changed && slices.Contains(shapingFlags, name) {
			if err := flag.Value.Set(value); err != nil {
				return fmt.Errorf("the batch's --%s: %w", name, err)
			}
		}
	}
	return nil
}
