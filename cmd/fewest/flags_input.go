package main

import (
	"context"
	"io"
	"log"
	"os"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/cmd/internal/workbook"
)

// openInput opens the inputs. It can wait on a pipe, so it does not wait past ctx.
func (a *app) openInput(ctx context.Context, paths []string, options read.Options) (*read.Reader, error) {
	log.SetOutput(io.Discard)          // parquet-go warns there of odd schemas, past --log-format
	cobra.OnFinalize(workbook.Abandon) // an interrupted command does not wait for its reader
	options.Stdin, options.Log = os.Stdin, a.log
	if len(paths) == 0 && report.IsTerminal(os.Stdin) {
		a.log.Info().Msg("reading boards from the terminal; Ctrl-D ends them")
	}
	return interruptibly(ctx, func() (*read.Reader, error) { return read.Open(paths, options) })
}
