// Package dataset reads boards from users' files as they are, and writes
// results back. docs/formats.md describes every form.
//
// A file passes three layers on its way in: stream makes UTF-8 text of it,
// source splits that into records (columnar does both for Parquet), and a
// layout finds the board, goal, limit and id among a record's fields. A survey
// of the file's first records chooses the source and the layout, or names the
// flag that must.
package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/solver"
)

const (
	formatJSONLines = "jsonl"
	formatJSON      = "json"
	formatCSV       = "csv"
	formatTSV       = "tsv"
	formatHeader    = "csv-header"
	formatNoHeader  = "csv-noheader"
	formatText      = "text"
	formatParquet   = "parquet"
)

// Formats lists the values of Options.Format.
func Formats() []string {
	return []string{formatJSONLines, formatJSON, formatCSV, formatTSV, formatHeader, formatNoHeader, formatText, formatParquet}
}

// Options say what the content of a file cannot. The zero Options are valid.
type Options struct {
	// Format is one of Formats, or "" to go by content.
	Format string
	// Shape is the size, as RxC, of boards that have no rows of their own.
	Shape string
	// BoardField, GoalField and IDField are names or dotted paths. In a table they
	// may be column numbers, and the first two a range such as 2..10.
	BoardField, GoalField, IDField string
	// Goal is a solver.Layout or a board, for rows without a goal of their own.
	Goal string
	// Limit applies to rows without a max_moves of their own.
	Limit solver.Limit
	// Judge is the problem whose game, limit and goal apply to every row, or 0.
	Judge int
	// Keep asks for Record.Kept.
	Keep bool
	// Field names the field for Record.Field. It is never taken for a board or goal.
	Field string
	// Stdin is read if there are no paths, and for the path "-".
	Stdin io.Reader
	// Log hears how each file is read.
	Log zerolog.Logger
}

// settings are Options that have been checked.
type settings struct {
	Options
	shape   grid.Shape
	goal    goal
	problem problem
}

func (o Options) settle() (*settings, error) {
	s := &settings{Options: o}
	var shapeErr, goalErr, judgeErr error
	s.shape, shapeErr = parseShape(o.Shape)
	s.goal, goalErr = parseGoalFlag(o.Goal)
	s.problem, judgeErr = problemOf(o.Judge)
	if err := errors.Join(checkChoice("--format", o.Format, Formats()), shapeErr, goalErr, judgeErr); err != nil {
		return nil, &InputError{Err: err}
	}
	return s, nil
}

// hasGoal reports whether the user has said what to solve towards.
func (s *settings) hasGoal() bool { return s.Goal != "" || s.Judge != 0 }

// boardName returns the name that marks the board's field for certain.
func (s *settings) boardName() string { return cmp.Or(s.BoardField, source.BoardField) }

// checkChoice accepts the choices and "", which stands for the default.
func checkChoice(flag, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s %q is none of %s", flag, value, strings.Join(choices, ", "))
}

func parseShape(text string) (grid.Shape, error) {
	if text == "" {
		return grid.Shape{}, nil
	}
	rows, cols, ok := SplitShape(text)
	if !ok {
		return grid.Shape{}, fmt.Errorf("--shape %q is not rows x columns, such as 2x4, each from 1 to %d", text, solver.MaxMarbleSide)
	}
	return grid.Shape{Rows: rows, Cols: cols}, nil
}

// SplitShape reads RxC, and reports whether a board can have such sides.
func SplitShape(text string) (rows, cols int, ok bool) {
	left, right, _ := strings.Cut(strings.ToLower(text), "x")
	rows, _ = strconv.Atoi(left)
	cols, _ = strconv.Atoi(right)
	return rows, cols, min(rows, cols) >= 1 && max(rows, cols) <= solver.MaxMarbleSide
}

// An InputError is the user's to mend: a wrong option, or a file that is
// missing, ambiguous, truncated or not readable at all.
type InputError struct {
	// File is the path at fault, if any is.
	File string
	Err  error
}

func (e *InputError) Error() string {
	if e.File == "" {
		return e.Err.Error()
	}
	name := e.File
	if name == stdinPath {
		name = "standard input"
	}
	return string(escapeControls([]byte(name+": "+e.Err.Error()), ""))
}

func (e *InputError) Unwrap() error { return e.Err }
