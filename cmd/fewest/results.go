package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

func (a *app) resultsCommand() *cobra.Command {
	var f runFlags
	var partial bool
	cmd := &cobra.Command{
		Use:     "results ID",
		Short:   "Write a submitted batch's results, waiting for it if it is running",
		Long:    "Results writes a batch's rows in order, as solve would. It can be repeated until the batch expires.",
		Example: "  fewest results 20261225-073116-k3f5x2abcd -o results.jsonl",
	}
	f.register(cmd, options.Results)
	cmd.Flags().BoolVar(&f.file.Resume, "resume", false, "go on with the unfinished file in -o")
	cmd.Flags().BoolVar(&partial, "partial", false, "write the rows answered so far without waiting; exit status 3 if some are missing")
	cmd.MarkFlagsMutuallyExclusive("partial", "resume")
	return a.aboutBatch(cmd, nil, func(ctx context.Context, p *producer.Producer, id string) error {
		return a.runResults(ctx, p, id, f, partial)
	})
}

func (a *app) runResults(ctx context.Context, p *producer.Producer, id string, f runFlags, partial bool) error {
	info, err := p.Info(ctx, id)
	if err != nil {
		return err
	}
	asked := f.Output.Format
	if err := f.Adopt(info.Labels); err != nil {
		return err
	}
	if write.NamedFormat(f.file.Path) != "" {
		f.Output.Format = asked // the ending wins over what submit was given
	}
	if err := f.complete(); err != nil {
		return err
	}
	if !partial { // a file with gaps cannot be resumed
		f.file.Options = f.Recorded()
		f.file.Options["batch"] = id
	}
	out, err := a.openOutput(ctx, f, nil)
	if err != nil {
		return err
	}
	out.Summary.Goal = info.Labels["goal"]
	stop := a.progress.Watch(func() (done, total int64) { return out.Summary.Rows(), info.Rows - out.Summary.Resumed() })
	var missing int64
	if partial {
		missing, err = p.PartialResults(ctx, id, out)
	} else {
		err = p.Results(ctx, id, out)
	}
	stop()
	if errors.Is(err, producer.ErrCancelled) {
		err = fmt.Errorf("%w; results --partial writes the rows that it has, and retry goes on with it", err)
	}
	err = a.finish(out, err)
	if missing > 0 && (err == nil || errors.Is(err, errUnanswered)) {
		a.log.Warn().Int64("missing", missing).Msg("left out the rows that have no answer yet")
		return errUnanswered
	}
	return err
}
