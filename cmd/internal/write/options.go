// Package write writes results: as rows of JSON or of a table, as Parquet or NumPy arrays, or as a contest's answers.
package write

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/solver"
)

// Notations lists the values of Options.Notation: those of the games that have a choice.
func Notations() (names []string) {
	for _, kind := range solver.Kinds() {
		if choice := kind.Notations(); len(choice) > 1 {
			for _, notation := range choice {
				names = append(names, notation.Name)
			}
		}
	}
	return names
}

// A Column is a field that follows those of the result.
type Column struct {
	Name string
	Type Type
}

// A Type is that of a Column's values. All but Text are given as JSON.
type Type uint8

// The types.
const (
	Text Type = iota
	Integer
	Fraction
	Boolean
	Value // any
)

// Options say what a Writer writes. The zero Options are valid.
type Options struct {
	// Format is one of Formats; "" is JSON Lines.
	Format string
	// Keep, if set, asks for each input record with the result added.
	Keep *read.Schema
	// Notation is one of Notations; "" is each game's first.
	Notation string
	// States adds the board at the start and after each move.
	States bool
	// Search is how the rows were searched, which decides the fields that they have.
	Search solver.Options
	// Judge is the problem whose answers are written instead of rows, or 0. With Instances, its input is.
	Judge int
	// RawCSV leaves cells as they are that a spreadsheet would run as formulas.
	RawCSV bool
	// Terminal is set if the output is one, so control characters are escaped.
	Terminal bool
	// WithSource gives every row the file and line of its record.
	WithSource bool
	// Pushes gives a table that column, even if its first row is of a game without pushes.
	Pushes bool
	// Header is that of a table which is being resumed. The rows get its columns, and no new header.
	Header []string
	Extra  []Column
	// Prompt, if set, gives each valid row a last field of that name.
	Prompt func(solver.Instance) string
	// Instances asks for rows of input, labelled with length and moves.
	Instances bool
	// Unlabelled leaves those labels out.
	Unlabelled bool
}

// HasColumns reports whether the format needs its columns ahead of the rows.
func (o Options) HasColumns() bool { return isTable(o.Format) || isBinary(o.Format) }

func (o *Options) hasMoves() bool { return !o.Unlabelled && !o.Search.LengthOnly }

// nameOf returns the name under which a field of the result is written.
func (o *Options) nameOf(name string) string {
	if o.Keep != nil {
		return field.ResultPrefix + name
	}
	return name
}

// Validate returns a *read.InputError if the options are unknown or contradictory.
func (o Options) Validate() error {
	problem, judgeErr := read.ProblemOf(o.Judge)
	err := cmp.Or(checkChoice("--output-format", o.Format, Formats()), checkChoice("--notation", o.Notation, Notations()), judgeErr)
	switch {
	case err != nil:
	case o.Judge != 0 && (o.Keep != nil || o.States || len(o.Extra) > 0 || cmp.Or(o.Format, JSONLines) != JSONLines):
		err = errors.New("--judge prints only the problem's answers; it does not go with --keep, --states, grading, CSV or Parquet")
	case o.Search.LengthOnly && o.States:
		err = errors.New("--states needs the moves, which --length-only leaves out")
	case o.Search.LengthOnly && problem.WithMoves:
		err = fmt.Errorf("--judge %d needs the moves, which --length-only leaves out", o.Judge)
	case isBinary(o.Format) && o.Terminal:
		err = fmt.Errorf("a terminal cannot show %s; name a file with -o", o.Format)
	case o.Instances && o.Keep != nil:
		err = errors.New("generated boards have no input records to keep")
	default:
		return nil
	}
	return &read.InputError{Err: err}
}

// checkChoice accepts the choices and "", which stands for the default.
func checkChoice(flag, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s %q is none of %s", flag, value, strings.Join(choices, ", "))
}
