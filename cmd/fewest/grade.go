package main

import (
	"github.com/spf13/cobra"

	"github.com/fewest/fewest/internal/grade"
)

func (a *app) gradeCommand() *cobra.Command {
	var flags batchFlags
	var movesField, lengthField string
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
			case (movesField == "") == (lengthField == ""):
				return usagef("give one of --moves-field, to judge solutions, and --length-field, to judge lengths")
			case movesField != "":
				flags.input.Field, grader = movesField, grade.Moves(movesField, flags.output.form.Notation)
			default:
				flags.input.Field, grader = lengthField, grade.Lengths(lengthField)
			}
			flags.output.form.Extra, flags.output.details = grader.Columns, grader.Tally
			return a.runBatch(cmd, paths, flags, grader.Run)
		},
	}
	cmd.Flags().StringVar(&movesField, "moves-field", "", "`field` that holds each proposed solution")
	cmd.Flags().StringVar(&lengthField, "length-field", "", "`field` that holds each proposed shortest length")
	flags.register(cmd)
	cobra.CheckErr(cmd.Flags().MarkHidden("judge")) // its output has no room for a verdict
	return cmd
}
