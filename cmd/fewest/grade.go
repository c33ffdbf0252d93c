package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/grade"
	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/output"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

type gradeFlags struct {
	batchFlags
	summary string
	strict  bool
}

func (a *app) gradeCommand() *cobra.Command {
	var f gradeFlags
	cmd := &cobra.Command{
		Use:   "grade [INPUT...]",
		Short: "Judge the solutions or length labels in a data set",
		Long: "Grade solves every board, as solve does, and judges one field of its record.\n\n" +
			"--moves-field adds a verdict: optimal, longer (with excess), too_long, unsolved\n" +
			"(with remaining), illegal (with position) or unreadable. It may hold a model's\n" +
			"whole reply, or a list of them. --length-field adds a label: right or wrong. In\n" +
			"either field, -1 or \"unsolvable\" claims there is no solution.\n\n" +
			"The exit status is that of solve, whatever the verdicts, unless --strict is given.",
		Example: `  fewest grade answers.jsonl --moves-field output --score
  fewest grade answers.parquet --moves-field output --notation tile --keep -o graded.parquet
  fewest grade boards.jsonl --answers replies.jsonl --group-by model --summary plot.svg
  fewest grade inputs.txt --judge 13460 --answers output.txt
  fewest grade levels.csv --length-field optimal_moves --strict`,
		RunE: func(cmd *cobra.Command, paths []string) error { return a.grade(cmd.Context(), paths, f) },
	}
	f.register(cmd, options.Grade)
	flags := cmd.Flags()
	flags.StringVar(&f.summary, "summary", "", "`file` to write the summary to, as its ending says: .csv, .tsv, .json, .md (a table) or .svg (a plot)")
	flags.BoolVar(&f.strict, "strict", false, "exit with status 4 if any row is not optimal or right")
	return cmd
}

func (a *app) grade(ctx context.Context, paths []string, f gradeFlags) error {
	if _, err := os.Stat(f.file.Path + read.StateEnding); err == nil && f.file.Resume && !f.file.Retry && (f.strict || f.summary != "") {
		return usagef("--strict and --summary need the verdicts of the rows that are already there; add --retry, which grades them again")
	}
	if err := f.complete(); err != nil { // the columns depend on the format
		return err
	}
	writeSummary, err := f.summaryWriter()
	if err != nil {
		return err
	}
	grader, err := interruptibly(ctx, f.Grader)
	if err != nil {
		return err
	}
	f.details, f.join, f.file.Graded = grader.Tally, grader.Join, grader.Given
	if f.Grade.Answers != "" {
		f.file.Inputs = []string{f.Grade.Answers}
	}
	summary, err := f.openSummary(paths, a.console.Share(os.Stdout))
	if err != nil {
		return err
	}
	err = a.runBatch(ctx, paths, f.batchFlags, func(ctx context.Context, p *producer.Producer, in producer.Source, out *output.Sink) error {
		return grader.Run(ctx, p, in, out)
	})
	finished := err == nil || errors.Is(err, errUnanswered)
	if missing := grader.Tally.CheckGroups(); finished && missing != nil {
		err, finished = usagef("%w", missing), false
	}
	switch {
	case summary == nil:
	case !finished:
		summary.Abandon()
	default:
		if err := writeSummary(grader.Tally, summary); err != nil {
			summary.Abandon()
			return err
		}
		if err := summary.Commit(); err != nil {
			return err
		}
	}
	if finished && f.strict && grader.Tally.Flawed() > 0 {
		return errFlawed
	}
	return err
}

// openSummary opens the file of --summary, if there is one, before the work that a wrong path would waste.
func (f *gradeFlags) openSummary(paths []string, stdout io.Writer) (*outfile.File, error) {
	if f.summary == "" {
		return nil, nil //nolint:nilnil // there is none
	}
	own, _ := filepath.Abs(f.summary)
	if rows, _ := filepath.Abs(f.file.Path); own == rows {
		return nil, usagef("--summary and -o name the same file")
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	return outfile.Open(outfile.Config{Path: f.summary, Stdout: stdout, Stdin: os.Stdin, Inputs: slices.Concat(f.file.Inputs, paths)}, nil)
}

// summaryWriter chooses the summary's format by the ending of its file.
func (f *gradeFlags) summaryWriter() (func(*grade.Tally, io.Writer) error, error) {
	format, err := write.FormatOf("--summary", f.summary, "", []string{write.JSON, write.CSV, write.TSV, "md", "svg"})
	switch format {
	case write.JSON:
		return (*grade.Tally).WriteJSON, nil
	case write.CSV, write.TSV:
		table := write.Options{Format: format, RawCSV: f.Output.RawCSV}
		return func(t *grade.Tally, w io.Writer) error { return t.WriteCSV(w, table) }, nil
	case "md":
		return (*grade.Tally).WriteMarkdown, nil
	case "svg":
		f.Grade.Plot = true
		return (*grade.Tally).WritePlot, nil
	}
	return nil, usageError{err}
}
