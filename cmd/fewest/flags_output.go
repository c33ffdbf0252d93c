package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

// runFlags fill in a run's description, and say where its rows go.
type runFlags struct {
	options.Description
	file       outfile.Config
	logResults bool
	// unaskedLines is set if a file that is named .json gets JSON Lines by default.
	unaskedLines bool
	details      report.Details // for the summary; may be nil
}

// registerFile adds the flags of every command that writes rows.
func (f *runFlags) registerFile(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.file.Path, "output", "o", "", "`file` to write (default: standard output)")
	writingFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.file.Force, "force", false, "overwrite an unfinished run")
		flags.BoolVar(&f.logResults, "log-results", false, "log each result as one event")
	})
}

// registerFormat adds the flags that choose a container.
func (f *runFlags) registerFormat(cmd *cobra.Command) {
	writingFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&f.Output.Format, "output-format", "", "`format` to write: jsonl, json (one array), csv or parquet (default: csv or parquet by the ending of -o, else jsonl)")
		flags.BoolVar(&f.Output.RawCSV, "raw-csv", false, "leave CSV cells alone that a spreadsheet would run as formulas")
	})
	complete(cmd, "output-format", write.Formats()...)
}

// registerMoves adds the flags that say how a solution is spelled.
func (f *runFlags) registerMoves(cmd *cobra.Command) {
	resultFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&f.Output.Notation, "notation", "blank", "`spelling` of moves: for puzzles blank (the way the blank goes), tile (the way the tile goes) or numbers; for Sokoban player or lurd (walks in lower case)")
		flags.BoolVar(&f.Output.States, "states", false, "add the board at the start and after each move")
		flags.BoolVar(&f.Output.LengthOnly, "length-only", false, "give the proved length without the moves, which is quicker to find")
	})
	complete(cmd, "notation", write.Notations()...)
}

func (f *runFlags) registerAnalyze(cmd *cobra.Command) {
	resultFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.Output.Analyze, "analyze", false, "add every first move of a shortest solution, and the number of shortest solutions")
	})
}

// registerDetails adds the flags that ask more of a search.
func (f *runFlags) registerDetails(cmd *cobra.Command) {
	f.registerAnalyze(cmd)
	resultFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.Output.BestEffort, "best-effort", false, "add the shortest solution found in the time to a row that gave up")
	})
}

func (f *runFlags) registerPrompt(cmd *cobra.Command) {
	resultFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.Prompt, "prompt", false, "add the rules, board, goal and answer format in plain English")
	})
}

func (f *runFlags) registerJudge(cmd *cobra.Command) {
	resultFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.IntVar(&f.Output.Judge, "judge", 0, "print just what this Baekjoon `problem` asks: 1525, 13459, 13460, 15644 or 15653")
	})
	complete(cmd, "judge", "1525", "13459", "13460", "15644", "15653")
}

// registerSearch adds the flags that say how long to search, and with what share of a fleet.
func (f *runFlags) registerSearch(cmd *cobra.Command) {
	registerTimeout(cmd, &f.Timeout, "one instance")
	sharingFlags.add(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&f.Name, "name", "", "`text` that names the batch in status")
		flags.StringVar(&f.Owner, "owner", "", "`text` that says whose batch it is (default: user@host)")
		flags.TextVar(&f.Priority, "priority", producer.Normal, "the batch's `share` of a busy fleet: low, normal or high, as 1 : 4 : 16")
	})
	complete(cmd, "priority", "low", "normal", "high")
}

// complete fills in what the flags leave open, and checks them.
func (f *runFlags) complete() error {
	if f.Output.Judge == 0 {
		f.unaskedLines = f.Output.Format == "" && strings.EqualFold(filepath.Ext(f.file.Path), ".json")
		f.Output.Format = cmp.Or(f.Output.Format, write.FormatOf(f.file.Path))
		f.file.Format = f.Output.Format
	}
	f.Output.Terminal = (f.file.Path == "" || f.file.Path == "-") && report.IsTerminal(os.Stdout)
	return f.Validate()
}

// openOutput opens the output of completed flags. To resume, it reads from
// records those that the output already answers.
func (a *app) openOutput(ctx context.Context, f runFlags, records read.Records) (*run.Output, error) {
	f.file.Stdin, f.file.Stdout = os.Stdin, interruptibleWriter{ctx, a.console.Share(os.Stdout)}
	file, err := interruptibly(ctx, func() (*outfile.File, error) { return outfile.Open(f.file, records) })
	if err != nil {
		return nil, err
	}
	if f.unaskedLines {
		a.log.Info().Msg("writing JSON Lines; --output-format json writes one array, as a JSON reader expects")
	}
	out := &run.Output{File: file, Summary: report.NewSummary(file.Held)}
	out.Next, out.Summary.Notation, f.Output.Continue = out.Summary.Resumed(), f.Output.Notation, file.Header != nil
	out.Summary.Details = f.details
	f.Output.Pushes = slices.Contains(file.Header, "pushes") && !f.Input.Keep || slices.Contains(file.Header, "fewest_pushes")
	if f.logResults {
		out.ResultLog = &a.log
	}
	if out.Writer, err = f.NewWriter(file); err != nil {
		file.Abandon()
		return nil, err
	}
	return out, nil
}

// finish completes the output of a run that ended with err, and sums the run up.
func (a *app) finish(out *run.Output, err error) error {
	err = out.Finish(err)
	switch {
	case err != nil && out.Summary.Rows() == 0:
	case !a.forPerson():
		out.Summary.Log(a.log)
	case a.log.GetLevel() <= zerolog.InfoLevel:
		out.Summary.Print(a.console)
	}
	if err != nil && out.File.Resumable() && !is[outfile.RefusalError](err) && out.Next > 0 {
		a.log.Info().Int64("rows", out.Next).Msg("the output is unfinished; the same command with --resume goes on with it")
	}
	if err == nil && out.Summary.Unanswered() > 0 {
		return errUnanswered
	}
	return err
}
