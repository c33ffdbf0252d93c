package grade

import (
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/solver"
)

// counts holds the number of rows with each grade.
type counts [grades]int64

func (c *counts) rows() (sum int64) {
	for _, count := range c {
		sum += count
	}
	return sum
}

func (c *counts) share(g grade) float64 { return float64(c[g]) / float64(c.rows()) }

// A Tally counts grades by shortest length. It implements report.Details.
type Tally struct {
	field, noun   string
	scale         []grade // those that the rubric gives
	otherNotation string

	all      counts
	byLength []counts
	byStatus [solver.Failed + 1]counts // of rows that are not solved
	repeats  repeats
	// These count the rows that Hints tells of.
	absent, mirrored, unfollowed int64
}

func newTally(field, noun string, scale ...grade) *Tally {
	return &Tally{field: field, noun: noun, scale: scale}
}

func (t *Tally) add(c claim, e *evidence, g grade) {
	t.all[g]++
	if length := e.own.Length(); length < 0 {
		t.byStatus[e.own.Status][g]++
	} else {
		t.byLength = append(t.byLength, make([]counts, max(0, length+1-len(t.byLength)))...)
		t.byLength[length][g]++
	}
	t.repeats.add(&e.instance)
	if c.kind == absent {
		t.absent++
	}
	if c.mirrored {
		t.mirrored++
	}
	if status := e.followUp.Status; status != 0 && !status.Answered() {
		t.unfollowed++
	}
}

// A group is the rows that share a status and, if solved, a length.
type group struct {
	status solver.Status
	length int
}

func (t *Tally) groups() iter.Seq2[group, *counts] {
	return func(yield func(group, *counts) bool) {
		for length := range t.byLength {
			if c := &t.byLength[length]; c.rows() > 0 && !yield(group{solver.Solved, length}, c) {
				return
			}
		}
		for status := range t.byStatus {
			if c := &t.byStatus[status]; c.rows() > 0 && !yield(group{status: solver.Status(status)}, c) {
				return
			}
		}
	}
}

// shown lists the grades of the rubric, and unknown if any row has it.
func (t *Tally) shown() []grade {
	if t.all[unknown] == 0 {
		return t.scale
	}
	return append(slices.Clip(t.scale), unknown)
}

// Print writes a table of each grade's share, by shortest length.
func (t *Tally) Print(w io.Writer) {
	if t.all.rows() == 0 {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\nshortest\trows\t")
	for _, g := range t.shown() {
		fmt.Fprintf(table, "%s\t", g)
	}
	for group, c := range t.groups() {
		name := group.status.String()
		if group.status == solver.Solved {
			name = strconv.Itoa(group.length)
		}
		t.printRow(table, name, c)
	}
	t.printRow(table, "all", &t.all)
	fmt.Fprintln(table)
	_ = table.Flush()
	fmt.Fprintf(w, "\nUnsolvable boards: %s. Repeated boards: %s.\n",
		humanize.Comma(t.byStatus[solver.Unsolvable].rows()), humanize.Comma(t.repeats.count))
}

func (t *Tally) printRow(table io.Writer, name string, c *counts) {
	fmt.Fprintf(table, "\n%s\t%s\t", name, humanize.Comma(c.rows()))
	for _, g := range t.shown() {
		fmt.Fprintf(table, "%s\t", percent(c.share(g)))
	}
}

// percent never rounds to none or all, which would hide one wrong row in many.
func percent(share float64) string {
	switch share {
	case 0:
		return "-"
	case 1:
		return "100%"
	}
	return fmt.Sprintf("%.1f%%", min(max(100*share, 0.1), 99.9))
}

// Log adds the counts and shares to the summary's event.
func (t *Tally) Log(event *zerolog.Event) {
	totals, groups := zerolog.Dict(), zerolog.Arr()
	for _, g := range t.shown() {
		totals.Int64(g.String(), t.all[g])
	}
	for group, c := range t.groups() {
		entry := zerolog.Dict().Stringer("status", group.status)
		if group.status == solver.Solved {
			entry.Int("length", group.length)
		}
		entry.Int64("rows", c.rows())
		for _, g := range t.shown() {
			entry.Float64(g.String(), math.Round(1e6*c.share(g))/1e6)
		}
		groups.Dict(entry)
	}
	event.Dict(t.noun, totals).Int64("repeated", t.repeats.count).Array("shares", groups)
}

// Hints tells what may have skewed the grades.
func (t *Tally) Hints() (hints []string) {
	if t.absent > 0 {
		hints = append(hints, fmt.Sprintf("%d of %d rows have no field %q", t.absent, t.all.rows(), t.field))
	}
	if t.mirrored > 0 {
		hints = append(hints, fmt.Sprintf("%d of %d failed answers would solve their puzzle with --notation %s",
			t.mirrored, t.all[unsolved]+t.all[illegal], t.otherNotation))
	}
	if t.unfollowed > 0 {
		hints = append(hints, fmt.Sprintf("the second search gave up on %d of %d rows; a longer --timeout may complete them",
			t.unfollowed, t.all.rows()))
	}
	if t.repeats.full() {
		hints = append(hints, fmt.Sprintf("only repeats of the first %s different boards are counted", humanize.Comma(mostRemembered)))
	}
	return hints
}
