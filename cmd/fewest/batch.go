package main

import (
	"context"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/output"
	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/producer"
)

// batchFlags are those of a command that reads records and writes a row for each.
type batchFlags struct {
	runFlags
	fleet fleetFlags
	// join, if set, adds to the records what other files have for them.
	join func(producer.Source) producer.Source
}

func (f *batchFlags) register(cmd *cobra.Command, command options.Traits) {
	f.runFlags.register(cmd, command)
	cmd.Flags().BoolVar(&f.file.Resume, "resume", false, "go on with the unfinished run in -o")
	addFlags(cmd, options.Writing, func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.file.Retry, "retry", false, "with --resume, solve the file's gave_up and failed rows again and replace it")
	})
	f.fleet.register(cmd)
}

// An engine is what a command does between reading and writing.
type engine func(context.Context, *producer.Producer, producer.Source, *output.Sink) error

// runBatch passes every record of the inputs through an engine.
func (a *app) runBatch(ctx context.Context, paths []string, f batchFlags, run engine) error {
	if err := f.complete(); err != nil {
		return err
	}
	reader, err := a.openInput(ctx, paths, f.Input)
	if err != nil {
		return err
	}
	// The reader is left to the end of the process: a Read may still be blocked on it.
	f.file.Inputs, f.file.Options = append(f.file.Inputs, reader.Files()...), f.ResumeOptions(reader)
	var records producer.Source = reader
	if f.Output.HasColumns() {
		records = f.LookAhead(reader)
	}
	if f.join != nil {
		records = f.join(records)
	}
	out, err := a.openOutput(ctx, f.runFlags, records)
	if err != nil {
		return err
	}
	out.Summary.Goal = reader.Goal()
	f.NameAfter(paths)
	config := f.Producer()
	config.FirstIndex = out.Next
	if out.File.Backup != nil {
		config.Backup = out.File.Backup
	}
	err = a.withFleet(ctx, f.fleet, config, func(p *producer.Producer) error {
		// A bar would get in the way of a person who types boards.
		if typed := slices.Contains(reader.Files(), "-") && report.IsTerminal(os.Stdin); a.console.Terminal() && !typed {
			counted := &countedRecords{Source: records, progress: reader.Progress}
			defer a.progress.Watch(counted.gauge(out.Summary))()
			records = counted
		}
		return run(ctx, p, records, out)
	})
	return a.finish(out, err)
}

// countedRecords lets the progress bar estimate the rows still to come.
type countedRecords struct {
	producer.Source
	progress func() (fraction float64, known bool)
	read     atomic.Int64
	ended    atomic.Bool
}

func (c *countedRecords) Read(record *producer.Row) error {
	if err := c.Source.Read(record); err != nil {
		c.ended.Store(true)
		return err
	}
	c.read.Add(1)
	return nil
}

func (c *countedRecords) gauge(summary *report.Summary) report.Gauge {
	return func() (done, total int64) {
		fraction, known := c.progress()
		switch read, before := c.read.Load(), summary.Resumed(); {
		case c.ended.Load():
			total = read
		case known && fraction > 0:
			total = int64(float64(before+read)/fraction) - before
		}
		return summary.Rows(), total
	}
}
