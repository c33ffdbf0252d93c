package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
)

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
				found, err := interruptibly(cmd.Context(), func() (read.Inspection, error) { return reader.Inspect(records, 1) })
				if err == nil && asJSON {
					err = json.NewEncoder(cmd.OutOrStdout()).Encode(found)
				} else if err == nil {
					_, err = io.WriteString(cmd.OutOrStdout(), describeInspection(found))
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

func describeInspection(i read.Inspection) string {
	lines := []string{i.File, "  format  " + i.Format + ": " + strings.Join(i.Why, "; "), "  goal    " + i.Goal, "  flags   " + i.Plan.String()}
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
