package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/producer"
)

type submitFlags struct {
	*options.Description
	server serverFlags
}

func (a *app) submitCommand() *cobra.Command {
	var f submitFlags
	cmd := &cobra.Command{
		Use:   "submit [INPUT...]",
		Short: "Leave a batch on a server, and print its id",
		Long: "Submit stores a batch on the server, where workers solve it with no producer present.\n" +
			"Flags that shape the output become the defaults of fewest results.",
		Example: "  id=$(fewest submit boards.jsonl)\n  fewest results \"$id\" -o results.jsonl",
		RunE:    func(cmd *cobra.Command, paths []string) error { return a.runSubmit(cmd, paths, f) },
	}
	f.Description = addOptions(cmd, options.Submit)
	f.server.register(cmd, clientPatience)
	return cmd
}

func (a *app) runSubmit(cmd *cobra.Command, paths []string, f submitFlags) error {
	ctx := cmd.Context()
	if err := f.Validate(); err != nil {
		return err
	}
	f.NameAfter(paths)
	f.Input.Columns = f.Input.Keep // results may ask for any format
	reader, err := a.openInput(ctx, paths, f.Input)
	if err != nil {
		return err
	}
	records := f.LookAhead(reader)
	return a.withProducer(ctx, f.server, f.Producer(), func(p *producer.Producer) error {
		id, err := p.Submit(ctx, records, f.Labels(reader))
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), id)
		}
		return err
	})
}
