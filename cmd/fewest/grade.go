package main

import (
	"github.com/spf13/cobra"

	"github.com/fewest/fewest/internal/batch"
	"github.com/fewest/fewest/internal/grade"
)

func (a *app) gradeCommand() *cobra.Command {
	var flags batchFlags
	cmd := &cobra.Command{
		Use:   "grade [INPUT...]",
		Short: "Judge the solutions or length labels in a data set",
		Long: "Grade solves every board, as solve does, and judges one field of its record.\n\n" +
			"--moves-field adds a verdict: optimal, longer (with excess), unsolved (with\n" +
			"remaining), illegal (with position) or unreadable. --length-field adds a label:\n" +
			"right or wrong. In either field, -1 or \"unsolvable\" claims there is no solution.\n\n" +
			"The exit status is that of solve, whatever the verdicts.",
		Example: `  fewest grade answers.jsonl --moves-field output
  fewest grade answers.parquet --moves-field output --notation tile --keep -o graded.parquet
  fewest grade levels.csv --length-field optimal_moves`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			var grader *grade.Grader
			switch {
			case (flags.MovesField == "") == (flags.LengthField == ""):
				return usagef("give one of --moves-field, to judge solutions, and --length-field, to judge lengths")
			case flags.MovesField != "":
				grader = grade.Moves(flags.MovesField, flags.Output.Notation)
			default:
				grader = grade.Lengths(flags.LengthField)
			}
			flags.Output.Extra, flags.details = grader.Columns, grader.Tally
			return a.runBatch(cmd.Context(), paths, flags, func(*batch.Output) batch.Engine { return grader.Run })
		},
	}
	cmd.Flags().StringVar(&flags.MovesField, "moves-field", "", "`field` that holds each proposed solution")
	cmd.Flags().StringVar(&flags.LengthField, "length-field", "", "`field` that holds each proposed shortest length")
	flags.register(cmd)
	cobra.CheckErr(cmd.Flags().MarkHidden("judge")) // its output has no room for a verdict
	return cmd
}
