package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/internal/batch"
	"github.com/fewest/fewest/producer"
)

func (a *app) resultsCommand() *cobra.Command {
	var output outputFlags
	var server serverFlags
	cmd := &cobra.Command{
		Use:     "results ID",
		Short:   "Write a submitted batch's results, waiting for it if it is running",
		Example: "  fewest results 20261225-073116-k3f5x2abcd -o results.jsonl",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withProducer(cmd.Context(), server, producer.Config{}, func(p *producer.Producer) error {
				return a.runResults(cmd, p, args[0], &output)
			})
		},
	}
	cmd.Flags().SortFlags = false
	output.registerFile(cmd)
	cmd.Flags().BoolVar(&output.file.Resume, "resume", false, "go on with the unfinished file in -o")
	output.registerFormat(cmd)
	output.registerMoves(cmd)
	output.registerJudge(cmd)
	server.register(cmd, clientPatience)
	return cmd
}

func (a *app) runResults(cmd *cobra.Command, p *producer.Producer, id string, output *outputFlags) error {
	ctx := cmd.Context()
	status, err := p.Batch(ctx, id)
	if err != nil {
		return err
	}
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
	out, err := a.openOutput(ctx, *output, nil)
	if err != nil {
		return err
	}
	out.Summary.Goal = status.Labels["goal"]
	stop := a.progress.Watch(func() (done, total int64) { return out.Summary.Rows(), status.Rows - out.Summary.Resumed() })
	err = p.Results(ctx, id, sinkFrom{batch.Sink(out), out.Next})
	stop()
	return a.finish(out, err)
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

// sinkFrom drops the answers that a resumed file already has.
type sinkFrom struct {
	producer.Sink
	first int64
}

func (s sinkFrom) Write(answer *producer.Answer) error {
	if answer.Index < s.first {
		return nil
	}
	return s.Sink.Write(answer)
}
