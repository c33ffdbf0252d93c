package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/output"
	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

// runFlags fill in a run's description, and say where its rows go.
type runFlags struct {
	*options.Description
	command    options.Traits
	file       outfile.Config
	logResults bool
	details    report.Details // for the summary; may be nil
}

// register adds the flags of a command that writes rows.
func (f *runFlags) register(cmd *cobra.Command, command options.Traits) {
	cmd.Flags().StringVarP(&f.file.Path, "output", "o", "", "`file` to write (default: standard output)")
	addFlags(cmd, options.Writing, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.file.Force, "force", false, "overwrite an unfinished run")
		flags.BoolVar(&f.logResults, "log-results", false, "log each result as one event")
	})
	f.Description, f.command = addOptions(cmd, command), command
}

// complete fills in what the flags leave open, and checks them.
func (f *runFlags) complete() error {
	if err := f.chooseFormat(); err != nil {
		return usageError{err}
	}
	f.Output.Terminal = (f.file.Path == "" || f.file.Path == "-") && report.IsTerminal(os.Stdout)
	return f.Validate()
}

// chooseFormat goes by the ending of -o, unless a file that an earlier release began under a wrong one is resumed.
func (f *runFlags) chooseFormat() (err error) {
	path, begun := f.file.Path, ""
	if f.file.Resume {
		begun = outfile.BegunFormat(path)
	}
	switch named := write.NamedFormat(path); {
	case f.Output.Judge != 0 && named != "":
		return fmt.Errorf("--judge prints plain text and not what the ending of %s says; end the name in .txt", path)
	case f.Output.Judge != 0:
		return nil
	case begun != "" && named != "":
		f.Output.Format = cmp.Or(f.Output.Format, begun)
	default:
		f.Output.Format, err = write.FormatOf("-o", path, f.Output.Format, write.Formats())
	}
	f.file.Format = f.Output.Format
	return err
}

// openOutput opens the output of completed flags. To resume, it reads from
// records those that the output already answers.
func (a *app) openOutput(ctx context.Context, f runFlags, records producer.Source) (*output.Sink, error) {
	f.file.Stdin, f.file.Stdout = os.Stdin, interruptibleWriter{ctx, a.console.Share(os.Stdout)}
	file, err := interruptibly(ctx, func() (*outfile.File, error) { return outfile.Open(f.file, records) })
	if err != nil {
		return nil, err
	}
	if named := write.NamedFormat(f.file.Path); named != "" && named != f.Output.Format {
		a.log.Warn().Msgf("going on in %s, as the file was begun; rename it once it is finished", f.Output.Format)
	}
	held, _ := file.Counts()
	out := &output.Sink{File: file, Summary: report.NewSummary(held)}
	out.Next, out.Summary.Notation, f.Output.Header = out.Summary.Resumed(), f.Output.Notation, file.Header
	out.Summary.Details, out.Summary.Remedies = f.details, f.remedies(file)
	if f.logResults {
		out.ResultLog = &a.log
	}
	if out.Writer, err = f.NewWriter(file); err != nil {
		file.Abandon()
		return nil, err
	}
	return out, nil
}

// remedies returns what the command offers for rows that gave up.
func (f *runFlags) remedies(file *outfile.File) report.Remedies {
	r := report.Remedies{BestEffort: f.command == options.Solve && !f.Search.BestEffort && f.Output.Judge == 0}
	switch {
	case f.command == options.Results:
		r.Retry = "fewest retry"
	case f.command != options.Gen && file.Resumable():
		r.Retry = "--resume --retry"
	}
	return r
}

// finish completes the output of a run that ended with err, and sums the run up.
func (a *app) finish(out *output.Sink, err error) error {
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
