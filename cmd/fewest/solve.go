package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/output"
	"github.com/fewest/fewest/producer"
)

func (a *app) solveCommand() *cobra.Command {
	var flags batchFlags
	cmd := &cobra.Command{
		Use:   "solve [INPUT...]",
		Short: "Solve every board in files, folders or standard input",
		Long: "Solve writes one result for each input row, in input order. A solution is the\n" +
			"alphabetically first of the shortest, so the same input gives the same bytes.\n\n" +
			"Exit status: 0 every row answered; 3 some row invalid, gave_up or failed;\n" +
			"2 wrong usage or unreadable input; 1 the run could not finish; 130 interrupted.",
		Example: `  fewest solve boards.jsonl
  echo '{"board":[[1,0,3],[4,2,5],[7,8,6]]}' | fewest solve
  fewest solve levels.csv --keep -o labelled.csv
  fewest solve korf100.txt --goal first -o results.jsonl --resume
  fewest solve boards.jsonl --server nats://queue.example:4222
  fewest solve 7x7.jsonl --best-effort --timeout 10s
  fewest solve --judge 13460 < board.txt`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return a.runBatch(cmd.Context(), paths, flags, func(ctx context.Context, p *producer.Producer, in producer.Source, out *output.Sink) error {
				return p.Run(ctx, out.Spare(in, flags.Output.Notation), out)
			})
		},
	}
	flags.register(cmd, options.Solve)
	return cmd
}
