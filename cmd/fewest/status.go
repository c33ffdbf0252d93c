package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/producer"
)

func (a *app) statusCommand() *cobra.Command {
	var server serverFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status [ID]",
		Short:   "Show the batches, the queue's depth and the live workers",
		Example: "  fewest status\n  fewest status --json 20261225-073116-k3f5x2abcd",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, ids []string) error {
			return a.withProducer(cmd.Context(), server, producer.Config{}, func(p *producer.Producer) error {
				status, err := p.Status(cmd.Context(), ids...)
				switch {
				case err != nil:
					return err
				case asJSON:
					return json.NewEncoder(cmd.OutOrStdout()).Encode(status)
				}
				return printTable(cmd.OutOrStdout(), statusTable(status))
			})
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	server.register(cmd, clientPatience)
	return cmd
}

func statusTable(status producer.Status) []string {
	var batches, lanes, workers []string
	for _, b := range status.Batches {
		expires := "-"
		if !b.Expires.IsZero() {
			expires = b.Expires.Local().Format(time.DateTime)
		}
		batches = append(batches, fmt.Sprintf("%s\t%s\t%d/%d\t%s", printable(b.ID), b.State, b.Answered, b.Rows, expires))
	}
	for _, lane := range slices.Sorted(maps.Keys(status.Queue)) {
		lanes = append(lanes, fmt.Sprintf("%s\t%d", printable(lane), status.Queue[lane]))
	}
	for _, w := range status.Workers {
		workers = append(workers, fmt.Sprintf("%s\t%s\t%d\t%d", printable(w.Name), printable(strings.Join(w.Kinds, ",")), w.Threads, w.Busy))
	}
	return slices.Concat(
		section("BATCH\tSTATE\tANSWERED\tEXPIRES", batches, "No batches."), []string{""},
		section("QUEUE\tCHUNKS", lanes, "The queue is empty."), []string{""},
		section("WORKER\tKINDS\tTHREADS\tBUSY", workers, "No live workers."))
}

func section(heading string, rows []string, ifNone string) []string {
	if len(rows) == 0 {
		return []string{ifNone}
	}
	return append([]string{heading}, rows...)
}

// printTable aligns lines whose cells are parted by tabs.
func printTable(w io.Writer, lines []string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(lines, "\n")); err != nil {
		return err
	}
	return table.Flush()
}
