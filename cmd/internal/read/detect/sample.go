package detect

import (
	"fmt"
	"regexp"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/solver"
)

// SampleSize is how many records settle what the first one leaves open.
const SampleSize = 100

// A Sample judges a plan by the first records that it gives.
type Sample struct {
	*Found
	// IsPart is set if the file is one board among other files, with which its goal is judged.
	IsPart bool
	Tasks

	judged           bool
	records, invalid int
	// misfits counts the invalid records that are not even like a board. The first of them is kept.
	misfits       int
	first, misfit source.Row
	why           string

	// What stands beside the records and may be their goal.
	label    string
	labelled grid.Goal
}

// NoteGoal is a source.Config's.
func (s *Sample) NoteGoal(label string, goal grid.Goal) { s.label, s.labelled = label, goal }

// IsFull reports whether the sample needs no more records.
func (s *Sample) IsFull() bool { return s.records == SampleSize }

// IsOpen reports whether Doubt may yet return one.
func (s *Sample) IsOpen() bool { return !s.judged || s.label != "" }

// Add takes the next record. If it has no valid board, invalid says why, and isLike whether it is like one.
func (s *Sample) Add(row *source.Row, invalid string, isLike bool) {
	s.records++
	if s.records == 1 {
		s.first = row.Clone()
	}
	if invalid == "" {
		return
	}
	s.invalid++
	if !isLike {
		s.misfits++
	}
	if s.invalid == 1 || !isLike && s.misfits == 1 {
		s.misfit, s.why = row.Clone(), invalid
	}
}

// IsSuspect reports whether no record so far has borne out a plan that was guessed.
func (s *Sample) IsSuspect() bool { return s.misfits == s.records && !s.Stated && !s.Independent }

// Doubt returns the reason not to trust the plan, or nil. It judges
// the records once, when the sample is full or the file has ended.
func (s *Sample) Doubt(ended bool) *DoubtError {
	if s.label != "" && len(s.Tasks) > 0 {
		return s.doubtLabel()
	} else if s.judged || !ended && !s.IsFull() {
		return nil
	}
	s.judged = true
	if s.isMisread() {
		return s.misreading()
	} else if s.Independent || s.IsPart {
		return nil
	}
	pairs, layout := s.doubtPairs(), s.AnotherGoal()
	if layout != nil && layout.Weight == Slight && !s.isAllTasks() {
		layout.Weight = Faint // it is about only some of the records
	}
	if pairs == nil || layout != nil && layout.Weight < pairs.Weight {
		return layout
	}
	return pairs
}

// isAllTasks reports whether every board is a task. Other lines, such as a number that picks an algorithm, do not count.
func (s *Sample) isAllTasks() bool { return len(s.Tasks) == s.records-s.misfits }

// isMisread tells a wrong plan from a file with some bad rows. A plan that the
// user or a field's name has stated is wrong only if nothing at all fits it.
func (s *Sample) isMisread() bool {
	const few, many = 3, 10
	switch n := s.records; {
	case s.Independent:
		return !s.Stated && n >= many && s.misfits == n
	case s.Stated:
		return n >= few && s.misfits == n
	case s.isPlain() && s.misfits > 1 && 3*s.misfits > n: // as when each board has a line of something else
		return true
	case s.invalid == n && n >= few, 2*s.invalid > n && n >= many:
		return true
	}
	return 2*s.misfits > s.records
}

// isPlain reports whether the records have no names of their own.
func (s *Sample) isPlain() bool { return s.IsText() || s.Header == plan.No }

func (s *Sample) misreading() *DoubtError {
	text := s.misfit.Raw
	if v := new(field.Named(s.BoardName())).Pick(&s.misfit); v.Data != nil && (s.Header != plan.No || text == nil) {
		text = v.Text(new([]byte))
	}
	doubt := &DoubtError{Cause: fmt.Sprintf("read as %s, %d of %d records hold no board. Line %d is %s: %s",
		s.Format, s.invalid, s.records, s.misfit.Line, quote(text), s.why)}
	if !s.isPlain() && len(s.Names) > 0 {
		doubt.Cause += ". The fields are " + quoteAll(s.Names)
	}
	if doubt.Choices = s.patternFor(&s.first); doubt.Choices == nil {
		doubt.Choices = s.patternFor(&s.misfit)
	}
	if doubt.Choices == nil {
		doubt.Cause += ". --board-pattern, --board-field, --format, --delimiter, --shape or --blank may find the boards"
	}
	if s.invalid < s.records {
		keep := plan.Plan{BoardField: s.BoardField, Format: s.Format}
		doubt.Choices = append(doubt.Choices, Choice{keep, "each such record is an invalid row"})
	}
	return doubt
}

// usualPatterns match a list of lists, a list, a string of digits, a line of numbers, and blocks of walls or numbers.
var usualPatterns = []func() *regexp.Regexp{
	lazy.Regexp(`\[\s*\[[^][]*\](?:[\s,]*\[[^][]*\])*\s*\]`),
	lazy.Regexp(`[[(][^][()]{17,}[])]`),
	lazy.Regexp(`\b\d{9}\b`),
	lazy.Regexp(`\d+(?:[ ,]+\d+){8,}`),
	lazy.Regexp(`(?m)^#.*#(?:\n#.*#){2,}`),
	lazy.Regexp(`(?m)(?:^ *\d+(?: +\d+){2,} *$\n?){2,}`),
}

// patternFor offers a --board-pattern that finds a board in some field of a row.
func (s *Sample) patternFor(row *source.Row) []Choice {
	values := row.Fields[:min(len(row.Fields), maxPaths)]
	if s.isPlain() && len(row.Raw) > 0 {
		values = rawjson.Object{{Value: row.Raw}}
	}
	for _, pattern := range usualPatterns {
		boards := s.Boards()
		boards.Pattern = pattern()
		for _, member := range values {
			flags := plan.Plan{BoardPattern: pattern().String()}
			if !s.isPlain() {
				flags.BoardField = string(member.Name)
			}
			if board, err := boards.Find(field.Value{Data: member.Value, Plain: row.Plain}); err == nil && s.Pattern == nil {
				return []Choice{{flags, lineIs(row.Line, board)}}
			}
		}
	}
	return nil
}

// DoubtGame is for a record that is a valid board of two games.
func (f *Found) DoubtGame(row *source.Row) error {
	doubt := &DoubtError{Cause: "a board could be of two games"}
	for _, kind := range solver.Kinds() {
		boards, sel := f.Boards(), field.Named(f.BoardName())
		boards.Game = kind
		if board, err := boards.Find(sel.Pick(row)); err == nil && board.Kind == kind {
			doubt.Choices = append(doubt.Choices, Choice{plan.Plan{Game: kind.String()}, lineIs(row.Line, board)})
		}
	}
	return doubt
}
