// Package read reads boards from users' files as they are. docs/formats.md
// describes every form, and package write writes the results.
//
//	bytes ─ stream ─▶ text ─ detect ─▶ Plan ─▶ source ─▶ fields ─▶ producer.Row
//	                         flags ───▶ ┘
//
// Stream makes UTF-8 text of a file. Detect completes the Plan that the flags began.
// Source splits the text as the Plan says (columnar does that for Parquet), and this
// package makes a record, which is a producer.Row, of each row's fields. References run only that way.
package read

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Plan says how a file is read.
type Plan = plan.Plan

// Options say what the content of a file cannot. The zero Options are valid.
type Options struct {
	// Plan holds for every file. Detection fills in the rest for each.
	Plan
	// Limit applies to rows without a max_moves of their own.
	Limit solver.Limit
	// Judge is the problem whose game, limit and goal apply to every row, or 0.
	Judge int
	// Independent says that the records have nothing to do with each other, as a program's requests have
	// not. Then none is held against another, and one that is in doubt is invalid and stops nothing.
	Independent bool
	// Keep asks for the whole input record as each row's Note, in a form that only package write understands.
	Keep bool
	// Columns asks for a whole Schema even from a pipe, which may mean a wait for a hundred records.
	Columns bool
	// Field names the field for Fields.Field. It is never taken for a board or goal.
	Field string
	// Groups names the fields for Fields.Groups.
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
	request  detect.Request
	encoding encoding.Encoding
	goal     grid.Goal
	problem  Problem
}

func (o Options) validate() (*settings, error) {
	s := &settings{Options: o}
	s.Independent = o.Independent || o.Judge != 0
	for _, step := range []func() error{s.parsePlan, s.parseDialect, s.parsePattern, s.parseGoal} {
		if err := step(); err != nil {
			return nil, &InputError{Err: err}
		}
	}
	return s, nil
}

func (s *settings) parsePlan() (err error) {
	if s.Format != "" && !slices.Contains(Formats(), s.Format) {
		return fmt.Errorf("--format %q is none of %s", s.Format, strings.Join(Formats(), ", "))
	} else if s.Plan, err = s.Normal(); err != nil {
		return err
	}
	s.request = detect.Request{Field: s.Field, Judged: s.Judge != 0, Independent: s.Independent}
	s.request.Plan, s.request.Forms, s.request.IsRecord = s.Plan, forms, s.request.HoldsBoard
	s.request.TextStated = s.request.IsText()
	s.problem, err = ProblemOf(s.Judge)
	return err
}

func (s *settings) parseDialect() (err error) {
	if s.encoding, err = htmlindex.Get(s.Encoding); err != nil && s.Encoding != "" {
		return fmt.Errorf("--encoding %q is no WHATWG label, as windows-1252, euc-kr, shift_jis, gbk and utf-16le are", s.Encoding)
	} else if s.request.Flat, err = grid.ParseShape(s.Shape); err != nil && s.Shape != "" {
		return fmt.Errorf("--shape %w", err)
	}
	s.request.Dialect = grid.Dialect{Blank: s.Blank, Symbols: s.Symbols}
	if i := slices.IndexFunc(solver.Kinds(), func(k solver.Kind) bool { return k.String() == s.Game }); i >= 0 {
		s.request.Dialect.Game = solver.Kinds()[i]
	} else if s.Game != "" {
		return fmt.Errorf("--game %q is none of %v", s.Game, solver.Kinds())
	}
	if err := s.request.Dialect.CheckSymbols(); err != nil {
		return fmt.Errorf("--symbols %w", err)
	}
	return nil
}

func (s *settings) parsePattern() (err error) {
	if s.BoardPattern == "" && s.Format != plan.Matches {
		return nil
	} else if s.request.Pattern, err = regexp.Compile("(?m)" + s.BoardPattern); err != nil {
		return fmt.Errorf("--board-pattern: %w", err)
	} else if s.request.Pattern.MatchString("") {
		return fmt.Errorf("--board-pattern %q matches an empty text, which is no board", s.BoardPattern)
	}
	return nil
}

// parseGoal reads --goal, or spells the one board of --goal-file as that would.
func (s *settings) parseGoal() (err error) {
	if s.GoalFile != "" {
		in, err := s.goalIn(s.GoalFile)
		if err != nil {
			return fmt.Errorf("--goal-file: %w", err)
		}
		s.Goal = fmt.Sprint(slices.Collect(slices.Chunk(in.Cells, in.Cols)))
	}
	if s.Goal == "" {
		return nil
	} else if s.goal, err = new(s.request.Parser()).Goal([]byte(s.Goal)); err != nil {
		return fmt.Errorf("--goal %q: %w", s.Goal, err)
	}
	return nil
}

// goalIn reads a file that holds a goal.
func (s *settings) goalIn(path string) (solver.Instance, error) {
	return onlyInstance([]string{path}, Options{Plan: Plan{Encoding: s.Encoding, Shape: s.Shape, Blank: s.Blank, Goal: string(solver.Last)}})
}

// defaultGoal describes the goal of rows without one of their own.
func (s *settings) defaultGoal() string {
	if s.Judge != 0 {
		return string(solver.Last)
	}
	return cmp.Or(string(s.goal.Layout), strings.Join(strings.Fields(s.Goal), " "), string(solver.Last))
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
