package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

func (a *app) statusCommand() *cobra.Command {
	var server serverFlags
	var asJSON, watch bool
	cmd := &cobra.Command{
		Use:     "status [ID]",
		Short:   "Show the batches, the queue's depth and the live workers",
		Example: "  fewest status --watch\n  fewest status --json 20261225-073116-k3f5x2abcd",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, ids []string) error {
			ctx := cmd.Context()
			err := a.withProducer(ctx, server, producer.Config{ReadOnly: true}, func(p *producer.Producer) error {
				return showStatus(ctx, cmd.OutOrStdout(), p, ids, asJSON, watch)
			})
			if !watch || ctx.Err() == nil {
				return err
			}
			return nil // an interrupt is how --watch ends
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().BoolVar(&watch, "watch", false, "show it again each second, until interrupted")
	server.register(cmd, clientPatience)
	return cmd
}

func showStatus(ctx context.Context, w io.Writer, p *producer.Producer, ids []string, asJSON, watch bool) error {
	const clearScreen = "\x1b[H\x1b[2J"
	onScreen := watch && report.TakesEscapes(os.Stdout)
	for tick := time.Tick(time.Second); ; {
		status, err := p.Status(ctx, ids...)
		switch {
		case err != nil:
		case asJSON:
			err = json.NewEncoder(w).Encode(status)
		case onScreen:
			_, _ = io.WriteString(w, clearScreen) // the table's write fails too
			err = printTable(w, statusTable(status))
		case watch:
			err = printTable(w, append(statusTable(status), ""))
		default:
			err = printTable(w, statusTable(status))
		}
		if err != nil || !watch {
			return err
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func statusTable(status producer.Status) []string {
	var batches, searches, lanes, workers, refusals []string
	for _, b := range status.Batches {
		batches = append(batches, batchLine(b))
		for _, s := range b.Searches {
			searches = append(searches, fmt.Sprintf("%s\t%d\t%d\t%.0f%%\t%d\t%v", printable(b.ID), s.Index, s.LowerBound, 100*s.Share, s.Threads, seconds(s.Seconds)))
		}
	}
	if len(searches) > 0 {
		searches = slices.Concat([]string{"LONG SEARCH OF\tROW\tLOWER BOUND\tDONE\tTHREADS\tSEARCH TIME"}, searches, []string{""})
	}
	for _, lane := range slices.Sorted(maps.Keys(status.Queue)) {
		lanes = append(lanes, fmt.Sprintf("%s\t%d", printable(lane), status.Queue[lane]))
	}
	if status.OldestWaitSeconds > 0 {
		lanes = append(lanes, fmt.Sprintf("About %v of search is waiting, the oldest for %v.", seconds(status.BacklogSeconds), seconds(status.OldestWaitSeconds)))
	}
	for _, w := range status.Workers {
		workers = append(workers, fmt.Sprintf("%s\t%s\t%d\t%d", printable(w.Name), printable(strings.Join(w.Kinds, ",")), w.Threads, w.Busy))
		for _, refusal := range w.Refusals {
			refusals = append(refusals, printable("Worker "+w.Name+": "+refusal))
		}
	}
	return slices.Concat(
		section("BATCH\tSTATE\tANSWERED\tEXPIRES\tNAME\tOWNER\tPRIORITY\tTHREADS\tROWS/S\tLEFT\tSTATUSES", batches, "No batches."), []string{""}, searches,
		section("QUEUE\tCHUNKS", lanes, "The queue is empty."), []string{""},
		section("WORKER\tKINDS\tTHREADS\tBUSY", workers, "No live workers."), refusals)
}

func batchLine(b producer.BatchStatus) string {
	var expires, rate, left string
	if !b.Expires.IsZero() {
		expires = b.Expires.Local().Format(time.DateTime)
	}
	if b.RowsPerSecond > 0 {
		rate = report.PerSecond(b.RowsPerSecond)
	}
	if b.SecondsLeft != nil && b.State == producer.Running {
		left = seconds(*b.SecondsLeft).String()
	}
	var statuses []string
	for status := solver.Solved; status <= solver.Failed; status++ {
		if count := b.Statuses[status.String()]; count > 0 {
			statuses = append(statuses, fmt.Sprint(count, " ", status))
		}
	}
	cells := []string{
		b.ID, string(b.State), fmt.Sprintf("%d/%d", b.Answered, b.Rows), expires, b.Name, b.Owner, b.Priority.String(),
		fmt.Sprint(b.Threads), rate, left, strings.Join(statuses, ", "),
	}
	for i, cell := range cells {
		cells[i] = printable(cmp.Or(cell, "-"))
	}
	return strings.Join(cells, "\t")
}

// seconds rounds up to a whole second.
func seconds(s float64) time.Duration { return time.Duration(math.Ceil(min(s, 1e9))) * time.Second }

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
