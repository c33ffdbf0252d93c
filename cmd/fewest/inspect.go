package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/solver"
)

// An inspection is how one file will be read.
type inspection struct {
	File    string        `json:"file"`
	Format  string        `json:"format"`
	Why     []string      `json:"why"`
	Goal    string        `json:"goal"`
	Flags   []string      `json:"flags"`
	Records []firstRecord `json:"records"`

	plan read.Plan
}

// A firstRecord is one as it is understood.
type firstRecord struct {
	Line     int64           `json:"line"`
	ID       json.RawMessage `json:"id,omitempty"`
	Kind     string          `json:"kind,omitempty"`
	Board    json.RawMessage `json:"board,omitempty"`
	Goal     json.RawMessage `json:"goal,omitempty"`
	MaxMoves *int            `json:"max_moves,omitempty"`
	Error    string          `json:"error,omitempty"`
}

func (a *app) inspectCommand() *cobra.Command {
	var given *options.Description
	var asJSON bool
	var records uint
	cmd := &cobra.Command{
		Use:   "inspect [INPUT...]",
		Short: "Say how a file will be read, and why",
		Long: "Inspect prints each file's layout and the reason for it, its first boards as they are\n" +
			"understood, and the flags that say the same. It searches nothing.",
		Example: "  fewest inspect levels.csv\n  fewest inspect levels.txt --goal-field 2 --json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			reader, err := a.openInput(cmd.Context(), paths, given.Input)
			if err != nil {
				return err
			}
			for files := reader.Files(); len(files) > 0; files = files[1:] {
				if len(reader.Files()) > 1 || reader.Files()[0] != files[0] {
					_ = reader.Close() // it was only read
					if reader, err = a.openInput(cmd.Context(), files[:1], given.Input); err != nil {
						return err
					}
				}
				found, err := inspect(cmd.Context(), reader, records)
				if err == nil && asJSON {
					err = json.NewEncoder(cmd.OutOrStdout()).Encode(found)
				} else if err == nil {
					_, err = io.WriteString(cmd.OutOrStdout(), found.String())
				}
				if err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each file")
	cmd.Flags().UintVar(&records, "records", 3, "how many of the first records to show")
	given = addOptions(cmd, options.Look)
	return cmd
}

func inspect(ctx context.Context, reader *read.Reader, records uint) (inspection, error) {
	found := inspection{File: reader.Files()[0], Goal: reader.Goal(), Records: []firstRecord{}}
	err := scanRecords(ctx, reader, func(record *read.Record) error {
		if records > 0 {
			found.Records = append(found.Records, understood(record))
		}
		if uint(len(found.Records)) == records {
			return io.EOF
		}
		return nil
	})
	if err != nil {
		return inspection{}, err
	}
	found.plan, found.Why = reader.Plan()
	found.Format, found.Flags = found.plan.Format, found.plan.Flags()
	return found, nil
}

func understood(record *read.Record) firstRecord {
	in := record.Instance
	first := firstRecord{Line: record.Line, ID: append(json.RawMessage(nil), record.ID...), Kind: in.Kind.String(), Error: record.Invalid}
	if record.Invalid == "" {
		first.Board = in.AppendRows(nil)
	}
	if in.Goal != nil {
		first.Goal = solver.Board{Kind: in.Kind, Rows: in.Rows, Cols: in.Cols, Cells: in.Goal}.AppendRows(nil)
	}
	if moves, limited := in.Limit.Moves(); limited {
		first.MaxMoves = &moves
	}
	return first
}

func (i inspection) String() string {
	lines := []string{i.File, "  format  " + i.Format + ": " + strings.Join(i.Why, "; "), "  goal    " + i.Goal, "  flags   " + i.plan.String()}
	for _, r := range i.Records {
		line := fmt.Sprintf("  line %-2d ", r.Line)
		if len(r.ID) > 0 {
			line += fmt.Sprintf("id %s, ", r.ID)
		}
		if r.Error != "" {
			line += "invalid: " + r.Error
		} else {
			line += fmt.Sprintf("%s %s", r.Kind, r.Board)
		}
		if r.Goal != nil {
			line += fmt.Sprintf(", goal %s", r.Goal)
		}
		if r.MaxMoves != nil {
			line += fmt.Sprintf(", at most %d moves", *r.MaxMoves)
		}
		lines = append(lines, line)
	}
	for n, line := range lines {
		lines[n] = printable(line) + "\n"
	}
	return strings.Join(lines, "")
}
