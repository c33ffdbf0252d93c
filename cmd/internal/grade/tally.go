package grade

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/solver"
)

// A Tally counts grades, by shortest length and by group. It implements report.Details.
type Tally struct {
	options       Options
	noun          string
	scale         []grading.Verdict // those that can be given
	otherNotation string
	answers       *answers // may be nil

	all      total
	invalid  int64
	byLength []counts
	byStatus [solver.Unsearched + 1]counts // of rows that are not solved
	groups   map[string]*group
	repeats  repeats
	// These count the rows that Hints tells of.
	absent, mirrored, unfollowed int64
	otherGoals                   map[solver.Layout]int64
}

func newTally(o Options, notation string) *Tally {
	t := &Tally{
		options: o, noun: "verdicts", otherNotation: "tile", groups: map[string]*group{}, otherGoals: map[solver.Layout]int64{},
		scale: []grading.Verdict{grading.Optimal, grading.Longer, grading.Unsolved, grading.Illegal, grading.Unreadable},
	}
	if o.LengthField != "" {
		t.noun, t.scale = "labels", []grading.Verdict{grading.Right, grading.Wrong, grading.Unreadable}
	}
	if notation == t.otherNotation {
		t.otherNotation = "blank"
	}
	return t
}

func (t *Tally) add(g *graded) {
	if len(g.marks) == 0 {
		t.invalid++
		return
	}
	m := &g.marks[0]
	t.all.add(g)
	if len(t.options.GroupBy) > 0 {
		t.groupOf(g).add(g)
	}
	if length := g.own.Length(); length < 0 {
		t.byStatus[g.own.Status][m.Verdict]++
	} else {
		t.byLength = append(t.byLength, make([]counts, max(0, length+1-len(t.byLength)))...)
		t.byLength[length][m.Verdict]++
	}
	t.repeats.add(g.instance)
	if g.absent {
		t.absent++
	}
	if m.Mirrored {
		t.mirrored++
	}
	if m.OtherGoal != "" {
		t.otherGoals[m.OtherGoal]++
	}
	if g.unfollowed {
		t.unfollowed++
	}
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
		for length := range t.byLength {
			if c := &t.byLength[length]; c.rows() > 0 && !yield(stratum{solver.Solved, length}, c) {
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
		return t.scale
	}
	return append(slices.Clip(t.scale), grading.Unknown)
}

// figures returns the means and rates that the run has.
func (t *Tally) figures() (figures []figure) {
	if t.options.Score {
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
	event.Dict(t.noun, totals).Int64("repeated", t.repeats.count).Array("shares", strata)
	for _, f := range t.figures() {
		event.Float64(f.name, f.value)
	}
	if 0 < len(t.groups) && len(t.groups) <= mostShown {
		event.RawJSON("groups", t.asJSON(""))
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
		hint(t.answers.unused() > 0, "%d of the %d answers belong to no row", t.answers.unused(), len(t.answers.rows))
	}
	hint(t.mirrored > 0, "%d of %d failed answers would solve their puzzle with --notation %s", t.mirrored, failed, t.otherNotation)
	for _, layout := range solver.Layouts() {
		hint(t.otherGoals[layout] > 0, "%d of %d failed answers would solve their puzzle with --goal %s", t.otherGoals[layout], failed, layout)
	}
	hint(t.unfollowed > 0, "the second search gave up on %d of %d rows; a longer --timeout may complete them", t.unfollowed, rows)
	for i, name := range t.options.GroupBy {
		has := func(g *group) bool { return g.values[i] != "" }
		hint(rows > 0 && !slices.ContainsFunc(t.sortedGroups(), has), "no row has the field %q of --group-by", name)
	}
	hint(len(t.groups) > mostShown, "there are %s groups, which only --summary has room for", humanize.Comma(int64(len(t.groups))))
	hint(t.repeats.full(), "only repeats of the first %s different boards are counted", humanize.Comma(mostRemembered))
	return hints
}
