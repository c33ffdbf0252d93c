package grade

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/solver"
)

// A Tally counts grades, by shortest length and by group. It implements report.Details.
type Tally struct {
	options       Options
	labels        bool // the grades are of lengths, and not of moves
	otherNotation string
	answers       *answers // may be nil

	all      total
	invalid  int64
	limited  bool // some row has a move limit
	byLength curve
	byStatus [solver.Unsearched + 1]counts // of rows that have no length
	repeats  repeats

	groups     map[string]*group
	groupBytes int
	hasField   []bool           // for each field of --group-by, whether some row has it
	curves     map[string]curve // the lines of a plot, by name
	undrawn    int              // the groups that have no line

	// These count the rows that Hints tells of.
	absent, mirrored, unfollowed, untrusted, merged int64
	otherGoals                                      map[solver.Layout]int64
}

func newTally(o Options, labels bool, notation string) *Tally {
	t := &Tally{
		options: o, labels: labels, otherNotation: "tile", byLength: curve{}, otherGoals: map[solver.Layout]int64{},
		groups: map[string]*group{}, hasField: make([]bool, len(o.GroupBy)), curves: map[string]curve{},
	}
	if notation == t.otherNotation {
		t.otherNotation = "blank"
	}
	return t
}

// scale lists the verdicts that these rows can get, the best first.
func (t *Tally) scale() []grading.Verdict {
	switch {
	case t.labels:
		return []grading.Verdict{grading.Right, grading.Wrong, grading.Unreadable}
	case t.limited:
		return []grading.Verdict{grading.Optimal, grading.Longer, grading.TooLong, grading.Unsolved, grading.Illegal, grading.Unreadable}
	}
	return []grading.Verdict{grading.Optimal, grading.Longer, grading.Unsolved, grading.Illegal, grading.Unreadable}
}

func (t *Tally) add(g *graded) {
	if len(g.marks) == 0 {
		t.invalid++
		return
	}
	m, length := &g.marks[0], g.length()
	t.all.add(g)
	if length < 0 {
		t.byStatus[g.own.Status][m.Verdict]++
	} else {
		t.byLength.at(length)[m.Verdict]++
	}
	if len(t.options.GroupBy) > 0 {
		group := t.groupOf(g)
		group.add(g)
		if group.curve != nil && length >= 0 {
			group.curve.at(length)[m.Verdict]++
		}
	}
	t.repeats.add(g.instance)
	t.limited = t.limited || g.instance.Limit != solver.Limit{}
	t.absent += oneIf(g.absent)
	t.mirrored += oneIf(m.Mirrored && g.notation == "")
	t.unfollowed += oneIf(g.unfollowed())
	t.untrusted += oneIf(t.options.ShortestField != "" && !g.trusted)
	if m.OtherGoal != "" {
		t.otherGoals[m.OtherGoal]++
	}
}

func oneIf(counts bool) int64 {
	if counts {
		return 1
	}
	return 0
}

// Flawed counts the rows that are not optimal or right.
func (t *Tally) Flawed() int64 {
	return t.invalid + t.all.rows() - t.all.counts[grading.Optimal] - t.all.counts[grading.Right]
}

// A stratum is the rows that share a status and, if solved, a length.
type stratum struct {
	status solver.Status
	length int
}

func (t *Tally) strata() iter.Seq2[stratum, *counts] {
	return func(yield func(stratum, *counts) bool) {
		for _, length := range slices.Sorted(maps.Keys(t.byLength)) {
			if !yield(stratum{solver.Solved, length}, t.byLength[length]) {
				return
			}
		}
		for status := range t.byStatus {
			if c := &t.byStatus[status]; c.rows() > 0 && !yield(stratum{status: solver.Status(status)}, c) {
				return
			}
		}
	}
}

// shown lists the verdicts of the scale, and unknown if any row has it.
func (t *Tally) shown() []grading.Verdict {
	if t.all.counts[grading.Unknown] == 0 {
		return t.scale()
	}
	return append(t.scale(), grading.Unknown)
}

// figures returns the means and rates that the run has.
func (t *Tally) figures() (figures []figure) {
	if t.options.Score && !t.labels {
		figures = t.all.means()
	}
	figures = append(figures, t.all.passRates(t.all.mostSamples)...)
	return slices.DeleteFunc(figures, func(f figure) bool { return math.IsNaN(f.value) })
}

// Log adds the counts and shares to the summary's event.
func (t *Tally) Log(event *zerolog.Event) {
	totals, strata := zerolog.Dict(), zerolog.Arr()
	for _, v := range t.shown() {
		totals.Int64(v.String(), t.all.counts[v])
	}
	for s, c := range t.strata() {
		entry := zerolog.Dict().Stringer("status", s.status)
		if s.status == solver.Solved {
			entry.Int("length", s.length)
		}
		entry.Int64("rows", c.rows())
		for _, v := range t.shown() {
			entry.Float64(v.String(), math.Round(1e6*c.share(v))/1e6)
		}
		strata.Dict(entry)
	}
	noun := "verdicts"
	if t.labels {
		noun = "labels"
	}
	event.Dict(noun, totals).Int64("repeated", t.repeats.count()).Array("shares", strata)
	for _, f := range t.figures() {
		event.Float64(f.name, f.value)
	}
	if 0 < len(t.groups) && len(t.groups) <= mostShown {
		var objects []string
		names, rows := t.table()
		for row := range rows {
			objects = append(objects, object(names, row))
		}
		event.RawJSON("groups", []byte("["+strings.Join(objects, ",")+"]"))
	}
}

// Hints tells what may have skewed the grades.
func (t *Tally) Hints() (hints []string) {
	hint := func(applies bool, format string, args ...any) {
		if applies {
			hints = append(hints, fmt.Sprintf(format, args...))
		}
	}
	rows, failed := t.all.rows(), t.all.counts[grading.Unsolved]+t.all.counts[grading.Illegal]
	if t.answers == nil {
		hint(t.absent > 0, "%d of %d rows have no field %q", t.absent, rows, t.options.Field())
	} else {
		hint(t.absent > 0, "%d of %d rows have no answer in --answers", t.absent, rows)
		hint(t.answers.unused() > 0, "%d of the %d answers belong to no row", t.answers.unused(), t.answers.total)
	}
	hint(t.mirrored > 0, "%d of %d failed answers would solve their puzzle with --notation %s", t.mirrored, failed, t.otherNotation)
	for _, layout := range solver.Layouts() {
		hint(t.otherGoals[layout] > 0, "%d of %d failed answers would solve their puzzle with --goal %s", t.otherGoals[layout], failed, layout)
	}
	hint(t.unfollowed > 0, "the second search gave up on %d of %d rows; a longer --timeout may complete them", t.unfollowed, rows)
	hint(t.untrusted > 0, "in %d of %d rows the field %q was not trusted, since it is no length or an answer beats it", t.untrusted, rows, t.options.ShortestField)
	hint(t.merged > 0, "there are too many groups to tell apart, so %d rows are counted as %s", t.merged, otherGroups)
	hint(len(t.groups) > mostShown, "there are %s groups, which only --summary has room for", humanize.Comma(int64(len(t.groups))))
	hint(t.repeats.full(), "only repeats of the first %s different boards are counted", humanize.Comma(mostRemembered))
	return hints
}
