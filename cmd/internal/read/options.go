// Package read reads boards from users' files as they are. docs/formats.md
// describes every form, and package write writes the results.
//
//	bytes ─ stream ─▶ text ─ detect ─▶ Plan ─▶ source ─▶ fields ─▶ Record
//	                         flags ───▶ ┘
//
// Stream makes UTF-8 text of a file. Detect completes the Plan that the flags began.
// Source splits the text as the Plan says (columnar does that for Parquet), and this
// package makes a Record of each row's fields. References run only that way.
package read

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Plan says how a file is read.
type Plan = plan.Plan

// Formats lists the values of Plan.Format.
func Formats() []string { return plan.Formats() }

// Options say what the content of a file cannot. The zero Options are valid.
type Options struct {
	// Plan holds for every file. Detection fills in the rest for each.
	Plan
	// Limit applies to rows without a max_moves of their own.
	Limit solver.Limit
	// Judge is the problem whose game, limit and goal apply to every row, or 0.
	Judge int
	// Keep asks for Record.Kept.
	Keep bool
	// Columns asks for a whole Schema even from a pipe, which may mean a wait for a hundred records.
	Columns bool
	// Field names the field for Record.Field. It is never taken for a board or goal.
	Field string
	// Groups names the fields for Record.Groups.
	Groups []string
	// Stdin is read if there are no paths, and for the path "-".
	Stdin io.Reader
	// Log hears how each file is read.
	Log zerolog.Logger
}

// A Problem is one of Baekjoon's. The zero Problem is none.
type Problem struct {
	Kind      solver.Kind
	Limit     solver.Limit
	YesOrNo   bool
	WithMoves bool
}

var problems = map[int]Problem{
	0:     {},
	1525:  {Kind: solver.Puzzle},
	13459: {Kind: solver.Marble, Limit: solver.AtMost(10), YesOrNo: true},
	13460: {Kind: solver.Marble, Limit: solver.AtMost(10)},
	15644: {Kind: solver.Marble, Limit: solver.AtMost(10), WithMoves: true},
	15653: {Kind: solver.Marble},
}

// ProblemOf returns the problem with this number, or none for 0.
func ProblemOf(number int) (Problem, error) {
	problem, known := problems[number]
	if !known {
		return problem, fmt.Errorf("--judge %d is none of the problems %v", number, slices.Sorted(maps.Keys(problems))[1:])
	}
	return problem, nil
}

// settings are Options that have been checked.
type settings struct {
	Options
	request detect.Request
	goal    grid.Goal
	problem Problem
}

func (o Options) validate() (*settings, error) {
	s := &settings{Options: o}
	var planErr, shapeErr, goalErr, judgeErr error
	s.Plan, planErr = o.Normal()
	s.request = detect.Request{Field: o.Field, Judged: o.Judge != 0}
	s.request.Plan, s.request.HasGoal, s.request.IsRecord = s.Plan, o.Goal != "" || o.GoalFile != "" || o.Judge != 0, s.request.HoldsBoard
	if o.Shape != "" {
		if s.request.Flat, shapeErr = grid.ParseShape(o.Shape); shapeErr != nil {
			shapeErr = fmt.Errorf("--shape %w", shapeErr)
		}
	}
	if o.GoalFile != "" && planErr == nil {
		s.Goal, goalErr = s.readGoalFile()
	}
	if s.Goal != "" {
		if s.goal, goalErr = (&grid.Parser{Blank: o.Blank}).Goal([]byte(s.Goal)); goalErr != nil {
			goalErr = fmt.Errorf("--goal %q: %w", s.Goal, goalErr)
		}
	}
	s.problem, judgeErr = ProblemOf(o.Judge)
	if err := errors.Join(planErr, shapeErr, goalErr, judgeErr); err != nil {
		return nil, &InputError{Err: err}
	}
	return s, nil
}

// defaultGoal describes the goal of rows without one of their own.
func (s *settings) defaultGoal() string {
	if s.Judge != 0 {
		return string(solver.Last)
	}
	return cmp.Or(string(s.goal.Layout), strings.Join(strings.Fields(s.Goal), " "), string(solver.Last))
}

// readGoalFile returns the one board of --goal-file, as --goal would spell it.
func (s *settings) readGoalFile() (string, error) {
	in, err := onlyInstance([]string{s.GoalFile}, Options{Plan: Plan{Shape: s.Shape, Blank: s.Blank, Goal: string(solver.Last)}})
	if err != nil {
		return "", fmt.Errorf("--goal-file: %w", err)
	}
	return fmt.Sprint(slices.Collect(slices.Chunk(in.Cells, in.Cols))), nil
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
	return string(rawjson.EscapeControls([]byte(name+": "+e.Err.Error()), ""))
}

func (e *InputError) Unwrap() error { return e.Err }
