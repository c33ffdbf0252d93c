package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A choice picks one board from an input.
type choice struct {
	input *read.Options
	index uint
	id    string
}

// chooseBoard returns the board that the arguments spell or hold, and the files that it read.
func (a *app) chooseBoard(ctx context.Context, args []string, c choice) (_ solver.Instance, inputs []string, _ error) {
	if len(args) > 0 && !isInput(args[0]) {
		in, err := c.parse(strings.Join(args, " "))
		return in, nil, err
	}
	reader, err := a.openInput(ctx, args, *c.input)
	if err != nil {
		return solver.Instance{}, nil, err
	}
	in, err := c.find(ctx, reader)
	return in, reader.Files(), err
}

func isInput(arg string) bool {
	_, err := os.Stat(arg)
	return err == nil || arg == "-"
}

func (c choice) parse(text string) (solver.Instance, error) {
	in, err := read.ParseBoard(text, *c.input)
	switch {
	case err != nil:
		return in, usagef("%.60q is no file, and no board: %w", text, err)
	case c.index > 0 || c.id != "":
		return in, usagef("--index and --id choose from a file, and %.60q is a board", text)
	}
	return in, nil
}

func (c choice) find(ctx context.Context, reader *read.Reader) (solver.Instance, error) {
	var found *producer.Row
	var passed uint
	err := scanRecords(ctx, reader, func(record *producer.Row) error {
		if c.id == "" && passed == c.index || c.id != "" && spellsID(record.ID, c.id) {
			found = record // nothing is read after it
			return io.EOF
		}
		passed++
		return nil
	})
	switch {
	case err != nil:
	case found == nil && c.id != "":
		err = usagef("none of the %d records has the id %q", passed, c.id)
	case found == nil:
		err = usagef("there is no record at index %d: the input has %d", c.index, passed)
	case found.Invalid != "":
		err = usagef("%s, line %d: %s", found.File, found.Line, found.Invalid)
	default:
		return found.Instance, nil
	}
	return solver.Instance{}, err
}

// spellsID reports whether a JSON value is the id, as a string or as a number.
func spellsID(value []byte, id string) bool {
	var text string
	return string(value) == id || json.Unmarshal(value, &text) == nil && text == id
}
