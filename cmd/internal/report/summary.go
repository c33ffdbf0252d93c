package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/solver"
)

// Details is a command's own part of a Summary.
type Details interface {
	// Print writes it for a person, in place of the histogram.
	Print(io.Writer)
	// Log adds its fields to the summary's event.
	Log(*zerolog.Event)
	// Hints returns what the user should know of the run, a clause each.
	Hints() []string
}

// A Summary counts a run's results.
type Summary struct {
	// Goal and Notation are stated if the run had any puzzle.
	Goal, Notation string
	// Details may be nil.
	Details  Details
	Remedies Remedies

	start      time.Time
	rows       atomic.Int64 // of this run; the progress bar reads it
	resumed    int64
	statuses   [solver.Unsearched + 1]int64
	lengths    []int64
	bounds     bounds
	advice     advice
	withGoal   solver.Kind // the game of the boards that have a goal, if any do
	incomplete int64
	outdated   bool // the output has kept unproved rows that this run could answer
}

// NewSummary starts the clock. Held counts the rows of the run that this one resumes.
func NewSummary(held map[solver.Status]int64) *Summary {
	s := &Summary{start: time.Now(), statuses: byStatus(held)}
	for _, count := range held {
		s.resumed += count
	}
	return s
}

func byStatus(counts map[solver.Status]int64) (statuses [solver.Unsearched + 1]int64) {
	for status, count := range counts {
		statuses[min(status, solver.Unsearched)] += count
	}
	return statuses
}

// Add counts a result.
func (s *Summary) Add(in *solver.Instance, result *solver.Result) {
	s.rows.Add(1)
	s.statuses[result.Status]++
	if result.Status == solver.Solved {
		for len(s.lengths) <= len(result.Moves) {
			s.lengths = append(s.lengths, 0)
		}
		s.lengths[len(result.Moves)]++
	}
	s.bounds.add(result)
	s.advice.add(result)
	if in.Kind.HasGoal() {
		s.withGoal = in.Kind
	}
}

// Correct replaces the counts by status with the output's, which may have kept an earlier run's rows.
// Incomplete counts the output's rows that lack a field because a further search gave up.
func (s *Summary) Correct(counts map[solver.Status]int64, incomplete int64) {
	s.outdated = counts[solver.GaveUp]+counts[solver.Failed] > s.statuses[solver.GaveUp]+s.statuses[solver.Failed]
	s.statuses, s.incomplete = byStatus(counts), incomplete
}

// Rows returns the number of calls of Add. Any goroutine may call it.
func (s *Summary) Rows() int64 { return s.rows.Load() }

// Resumed returns the number of rows that were there before.
func (s *Summary) Resumed() int64 { return s.resumed }

// Unanswered counts the rows whose status is no proof, and those that are incomplete.
func (s *Summary) Unanswered() int64 {
	return s.statuses[solver.GaveUp] + s.statuses[solver.Invalid] + s.statuses[solver.Failed] + s.incomplete
}

// Log writes the summary as one event.
func (s *Summary) Log(log zerolog.Logger) {
	elapsed := time.Since(s.start)
	event := log.Info().Int64("rows", s.resumed+s.Rows())
	for status := solver.Solved; status <= solver.Failed; status++ {
		event.Int64(status.String(), s.statuses[status])
	}
	if unsearched := s.statuses[solver.Unsearched]; unsearched > 0 {
		event.Int64(solver.Unsearched.String(), unsearched)
	}
	if s.incomplete > 0 {
		event.Int64("incomplete", s.incomplete)
	}
	if s.resumed > 0 {
		event.Int64("resumed", s.resumed)
	}
	event.Float64("seconds", float64(elapsed.Milliseconds())/1000).
		Float64("rows_per_second", float64(int64(100*float64(s.Rows())/elapsed.Seconds()))/100)
	s.bounds.log(event)
	if s.withGoal != 0 {
		event.Str("goal", s.Goal).Str("moves", s.withGoal.Notation(s.Notation).Meaning)
	}
	if s.Details != nil {
		s.Details.Log(event)
	}
	if hints := s.hints(); len(hints) > 0 {
		event.Str("hint", strings.Join(hints, ". "))
	}
	event.Msg("summary")
}

func (s *Summary) hints() (hints []string) {
	hints = append(hints, s.advice.hints(s.Remedies)...)
	if s.outdated {
		hints = append(hints, "the file keeps its gave_up and failed rows; --resume --retry replaces them")
	}
	if s.Details == nil {
		return hints
	}
	if s.resumed > 0 {
		hints = append(hints, fmt.Sprintf("the shares and repeats leave out the %s rows that were already there", humanize.Comma(s.resumed)))
	}
	return append(hints, s.Details.Hints()...)
}

// Print writes the summary for a person, with a histogram of the lengths.
func (s *Summary) Print(w io.Writer) {
	elapsed := time.Since(s.start)
	var text strings.Builder
	if s.Details != nil {
		s.Details.Print(&text)
	} else {
		s.histogram(&text)
	}
	fmt.Fprintf(&text, "%s rows in %v, %s/s", humanize.Comma(s.resumed+s.Rows()), elapsed.Round(time.Millisecond),
		PerSecond(float64(s.Rows())/elapsed.Seconds()))
	if s.resumed > 0 {
		fmt.Fprintf(&text, " (%s were already there)", humanize.Comma(s.resumed))
	}
	separator := ": "
	for status, count := range s.statuses {
		if count > 0 {
			fmt.Fprintf(&text, "%s%s %s", separator, humanize.Comma(count), solver.Status(status))
			separator = ", "
		}
	}
	s.bounds.print(&text)
	if s.withGoal != 0 {
		fmt.Fprintf(&text, "\nPuzzle goal: %s. Moves are %s.", strings.Trim(fmt.Sprintf("%q", s.Goal), `"`), s.withGoal.Notation(s.Notation).Meaning)
	}
	for _, hint := range s.hints() {
		fmt.Fprintf(&text, "\nNote: %s.", hint)
	}
	_, _ = fmt.Fprintln(w, text.String())
}

// histogram draws up to a screenful of bars, each for an equal range of lengths.
func (s *Summary) histogram(text *strings.Builder) {
	const mostBars, width = 20, 40
	shortest := slices.IndexFunc(s.lengths, func(count int64) bool { return count > 0 })
	if shortest < 0 || s.statuses[solver.Solved] < 2 {
		return
	}
	span := (len(s.lengths) - shortest + mostBars - 1) / mostBars
	var bars []int64
	for counts := range slices.Chunk(s.lengths[shortest:], span) {
		bars = append(bars, 0)
		for _, count := range counts {
			bars[len(bars)-1] += count
		}
	}
	fmt.Fprintf(text, "\n%7s\n", "length")
	tallest := slices.Max(bars)
	for i, count := range bars {
		label := fmt.Sprint(shortest + i*span)
		if span > 1 {
			label += fmt.Sprintf("-%d", shortest+(i+1)*span-1)
		}
		if count > 0 {
			fmt.Fprintf(text, "%7s %s %s\n", label, strings.Repeat("█", int((count*width+tallest-1)/tallest)), humanize.Comma(count))
		}
	}
}
