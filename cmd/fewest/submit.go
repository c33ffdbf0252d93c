package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/producer"
)

func (a *app) submitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "submit [INPUT...]",
		Short: "Leave a batch on a server, and print its id",
		Long: "Submit stores a batch on the server, where workers solve it with no producer present.\n" +
			"Flags that shape the output become the defaults of fewest results.",
		Example: "  id=$(fewest submit boards.jsonl)\n  fewest results \"$id\" -o results.jsonl",
	}
	var server serverFlags
	run := addOptions(cmd, options.Submit)
	server.register(cmd, clientPatience)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		ctx := cmd.Context()
		if err := run.Validate(); err != nil {
			return err
		}
		run.NameAfter(paths)
		run.Input.Columns = run.Input.Keep // results may ask for any format
		reader, err := a.openInput(ctx, paths, run.Input)
		if err != nil {
			return err
		}
		records := run.LookAhead(reader)
		return a.withProducer(ctx, server, run.Producer(), func(p *producer.Producer) error {
			id, err := p.Submit(ctx, records, run.Labels(reader))
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), id)
			}
			return err
		})
	}
	return cmd
}
