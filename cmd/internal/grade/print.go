package grade

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/fewest/fewest/solver"
)

// Print writes tables of each verdict's share, by shortest length and by group.
func (t *Tally) Print(w io.Writer) {
	if t.all.rows() == 0 {
		return
	}
	table := t.newTable(w, "shortest")
	for s, c := range t.strata() {
		name := s.status.String()
		if s.status == solver.Solved {
			name = strconv.Itoa(s.length)
		}
		t.printRow(table, name, c)
	}
	t.printRow(table, "all", &t.all.counts)
	fmt.Fprintln(table)
	_ = table.Flush()
	if len(t.options.GroupBy) > 0 {
		t.printGroups(w)
	}
	if figures := t.figures(); len(figures) > 0 {
		var parts []string
		for _, f := range figures {
			parts = append(parts, strings.ReplaceAll(f.name, "_", " ")+" "+humanize.FtoaWithDigits(f.value, 3))
		}
		fmt.Fprintf(w, "\nAnswers: %s.", strings.Join(parts, ", "))
	}
	fmt.Fprintf(w, "\nUnsolvable boards: %s. Repeated boards: %s.\n",
		humanize.Comma(t.byStatus[solver.Unsolvable].rows()), humanize.Comma(t.repeats.count()))
}

// mostShown is the number of groups that standard error has room for.
const mostShown = 100

func (t *Tally) printGroups(w io.Writer) {
	table, groups := t.newTable(w, plain(strings.Join(t.options.GroupBy, ", "))), t.sortedGroups()
	for _, g := range groups[:min(len(groups), mostShown)] {
		var values []string
		for _, value := range g.values {
			values = append(values, textOf(value))
		}
		t.printRow(table, plain(strings.Join(values, ", ")), &g.counts)
	}
	fmt.Fprintln(table)
	_ = table.Flush()
}

// plain shortens a user's text and escapes what a terminal would act on.
func plain(text string) string {
	quoted := fmt.Sprintf("%.40q", text)
	return quoted[1 : len(quoted)-1]
}

func (t *Tally) newTable(w io.Writer, title string) *tabwriter.Writer {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "\n%s\trows\t", title)
	for _, v := range t.shown() {
		fmt.Fprintf(table, "%s\t", v)
	}
	return table
}

func (t *Tally) printRow(table io.Writer, name string, c *counts) {
	fmt.Fprintf(table, "\n%s\t%s\t", name, humanize.Comma(c.rows()))
	for _, v := range t.shown() {
		fmt.Fprintf(table, "%s\t", percent(c.share(v)))
	}
}

// percent leaves a share of none blank but for a dash, so that the others stand out.
func percent(share float64) string {
	if share == 0 {
		return "-"
	}
	return percentOf(share)
}

// percentOf never rounds to none or all, which would hide one wrong row in many.
func percentOf(share float64) string {
	if share == 0 || share == 1 {
		return fmt.Sprintf("%.0f%%", 100*share)
	}
	return fmt.Sprintf("%.1f%%", min(max(100*share, 0.1), 99.9))
}
