package main

import (
	"fmt"
	"maps"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/internal/batch"
	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/producer"
)

type submitFlags struct {
	input   dataset.Options
	output  outputFlags
	timeout timeoutFlag
	share   shareFlags
	server  serverFlags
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
	cmd.Flags().SortFlags = false
	registerInput(cmd, &f.input)
	f.timeout.register(cmd, "one instance")
	f.share.register(cmd)
	f.output.registerFormat(cmd)
	f.output.registerMoves(cmd)
	f.output.registerJudge(cmd)
	f.server.register(cmd, clientPatience)
	return cmd
}

func (a *app) runSubmit(cmd *cobra.Command, paths []string, f submitFlags) error {
	ctx := cmd.Context()
	timeout, err := f.timeout.value()
	if err != nil {
		return err
	}
	if err := f.output.form.Validate(); err != nil {
		return usageError{err}
	}
	f.input.Judge = f.output.form.Judge
	reader, err := a.openInput(ctx, paths, f.input)
	if err != nil {
		return err
	}
	labels := shapingOptions(cmd)
	labels["goal"] = reader.Goal()
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	config := producer.Config{Timeout: timeout, LengthOnly: f.output.form.LengthOnly}
	f.share.apply(&config)
	return a.withProducer(ctx, f.server, config, func(p *producer.Producer) error {
		id, err := p.Submit(ctx, batch.Source(reader), labels)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), id)
		}
		return err
	})
}
