package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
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
			err := a.withProducer(ctx, server, producer.Config{ReadOnly: true}, func(p *producer.Producer) (err error) {
				if len(ids) > 0 {
					if ids[0], err = p.Find(ctx, ids[0]); err != nil {
						return err
					}
				}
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
			err = printLines(w, statusLines(status, outputWidth()))
		case watch:
			err = printLines(w, append(statusLines(status, outputWidth()), ""))
		default:
			err = printLines(w, statusLines(status, outputWidth()))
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

// statusLines lays a status out in this many columns.
func statusLines(status producer.Status, room int) []string {
	batches := table{
		headings: []string{"BATCH", "STATE", "ANSWERED", "EXPIRES", "NAME", "OWNER", "PRIORITY", "THREADS", "ROWS/S", "LEFT", "STATUSES"},
		spare:    []string{"OWNER", "EXPIRES", "PRIORITY", "STATUSES", "ROWS/S", "THREADS"}, shortened: "NAME", ifEmpty: "No batches.",
	}
	searches := table{headings: []string{"LONG SEARCH OF", "ROW", "LOWER BOUND", "DONE", "THREADS", "SEARCH TIME"}, spare: []string{"THREADS"}}
	for _, b := range status.Batches {
		batches.add(batchCells(b)...)
		for _, s := range b.Searches {
			searches.add(b.ID, fmt.Sprint(s.Index), fmt.Sprint(s.LowerBound), fmt.Sprintf("%.0f%%", 100*s.Share), fmt.Sprint(s.Threads), seconds(s.Seconds).String())
		}
	}
	lines := append(batches.lines(room), "")
	if len(searches.rows) > 0 {
		lines = append(append(lines, searches.lines(room)...), "")
	}
	return slices.Concat(lines, queueLines(status, room), []string{""}, workerLines(status.Workers, room))
}

func queueLines(status producer.Status, room int) []string {
	lanes := table{headings: []string{"QUEUE", "CHUNKS"}, ifEmpty: "The queue is empty."}
	for _, lane := range slices.Sorted(maps.Keys(status.Queue)) {
		lanes.add(lane, fmt.Sprint(status.Queue[lane]))
	}
	if status.OldestWaitSeconds == 0 {
		return lanes.lines(room)
	}
	waiting := fmt.Sprintf("About %v of search is waiting, the oldest for %v.", seconds(status.BacklogSeconds), seconds(status.OldestWaitSeconds))
	return append(lanes.lines(room), wrap(waiting, room)...)
}

func workerLines(live []producer.WorkerStatus, room int) []string {
	workers := table{headings: []string{"WORKER", "KINDS", "THREADS", "BUSY"}, shortened: "WORKER", ifEmpty: "No live workers."}
	var refusals []string
	for _, w := range live {
		workers.add(w.Name, strings.Join(w.Kinds, ","), fmt.Sprint(w.Threads), fmt.Sprint(w.Busy))
		for _, refusal := range w.Refusals {
			refusals = append(refusals, wrap(printable("Worker "+w.Name+": "+refusal), room)...)
		}
	}
	return append(workers.lines(room), refusals...)
}

func batchCells(b producer.BatchStatus) []string {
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
	return []string{
		b.ID, string(b.State), fmt.Sprintf("%d/%d", b.Answered, b.Rows), expires, b.Name, b.Owner, b.Priority.String(),
		fmt.Sprint(b.Threads), rate, left, strings.Join(statuses, ", "),
	}
}

// seconds rounds up to a whole second.
func seconds(s float64) time.Duration { return time.Duration(math.Ceil(min(s, 1e9))) * time.Second }
