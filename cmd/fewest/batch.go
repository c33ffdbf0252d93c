package main

import (
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/internal/batch"
	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/report"
	"github.com/fewest/fewest/producer"
)

// batchFlags are those of a command that reads records and writes a row for each.
type batchFlags struct {
	input  dataset.Options
	output outputFlags
	fleet  fleetFlags
}

func (f *batchFlags) register(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	f.output.registerFile(cmd)
	cmd.Flags().BoolVar(&f.output.file.Resume, "resume", false, "go on with the unfinished run in -o")
	cmd.Flags().BoolVar(&f.input.Keep, "keep", false, "return each input record whole, with the result's fields added")
	f.output.registerFormat(cmd)
	f.output.registerMoves(cmd)
	f.output.registerJudge(cmd)
	registerInput(cmd, &f.input)
	f.fleet.register(cmd)
}

// shapingFlags change the answers or their form, so a run cannot be resumed with others.
var shapingFlags = []string{
	"board-field", "format", "goal", "goal-field", "id-field", "judge", "keep", "length-field", "length-only",
	"max-moves", "moves-field", "notation", "output-format", "raw-csv", "shape", "states",
}

// shapingOptions returns the value of each shaping flag, or "" for its default.
func shapingOptions(cmd *cobra.Command) map[string]string {
	options := map[string]string{}
	for _, name := range shapingFlags {
		options[name] = ""
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Value.String() != flag.DefValue {
			options[name] = flag.Value.String()
		}
	}
	return options
}

// runBatch passes every record of the inputs through an engine.
func (a *app) runBatch(cmd *cobra.Command, paths []string, f batchFlags, engine batch.Engine) error {
	ctx := cmd.Context()
	if err := f.output.settle(); err != nil {
		return err
	}
	f.input.Judge = f.output.form.Judge
	reader, err := a.openInput(ctx, paths, f.input)
	if err != nil {
		return err
	}
	// The reader is left to the end of the process: a Read may still be blocked on it.
	if f.input.Keep {
		f.output.form.Keep = reader.Schema()
	}
	f.output.file.Inputs, f.output.file.Options = reader.Files(), shapingOptions(cmd)
	f.output.file.Options["output-format"], f.output.file.Options["goal"] = f.output.form.Format, reader.Goal()
	if f.input.Keep && f.output.form.Format == "csv" {
		// The columns are those of the first records, and a pipe may deliver fewer of them next time.
		f.output.file.Options["keep"] = strings.Join(reader.Schema().Names(), ",")
	}

	records := &countedRecords{Reader: reader}
	out, err := a.openOutput(ctx, f.output, reader)
	if err != nil {
		return err
	}
	out.Summary.Goal = reader.Goal()
	err = a.withFleet(ctx, f.fleet, producer.Config{FirstIndex: out.Next, LengthOnly: f.output.form.LengthOnly}, func(p *producer.Producer) error {
		// A bar would get in the way of a person who types boards.
		if !slices.Contains(reader.Files(), "-") || !report.IsTerminal(os.Stdin) {
			defer a.progress.Watch(records.gauge(out.Summary))()
		}
		return engine(ctx, p, records, out)
	})
	return a.finish(out, err)
}

// countedRecords lets the progress bar estimate the rows still to come.
type countedRecords struct {
	*dataset.Reader
	read  atomic.Int64
	ended atomic.Bool
}

func (c *countedRecords) Read(record *dataset.Record) error {
	if err := c.Reader.Read(record); err != nil {
		c.ended.Store(true)
		return err
	}
	c.read.Add(1)
	return nil
}

func (c *countedRecords) gauge(summary *report.Summary) report.Gauge {
	return func() (done, total int64) {
		fraction, known := c.Progress()
		switch read, before := c.read.Load(), summary.Resumed(); {
		case c.ended.Load():
			total = read
		case known && fraction > 0:
			total = int64(float64(before+read)/fraction) - before
		}
		return summary.Rows(), total
	}
}
