package grade

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// WriteMarkdown writes the summary as a table, with a row for each group.
func (t *Tally) WriteMarkdown(w io.Writer) error {
	out := bufio.NewWriter(w) // its Flush reports any error
	var names, rule []string
	for _, name := range t.options.GroupBy {
		names, rule = append(names, escapeMarkdown(name)), append(rule, "---")
	}
	for _, cell := range t.markdownCells(&t.all) {
		names, rule = append(names, cell.name), append(rule, "---:")
	}
	fmt.Fprintf(out, "| %s |\n|%s|\n", strings.Join(names, " | "), strings.Join(rule, "|"))
	for _, g := range t.sortedGroups() {
		var texts []string
		for _, value := range g.values {
			texts = append(texts, escapeMarkdown(textOf(value)))
		}
		for _, cell := range t.markdownCells(&g.total) {
			texts = append(texts, cell.text)
		}
		fmt.Fprintf(out, "| %s |\n", strings.Join(texts, " | "))
	}
	fmt.Fprint(out, "\nIn brackets are 95% Wilson intervals.\n")
	return out.Flush()
}

type markdownCell struct{ name, text string }

func (t *Tally) markdownCells(of *total) []markdownCell {
	rows := of.rows()
	share := func(count int64) string {
		if rows == 0 {
			return ""
		}
		return percentOf(float64(count) / float64(rows))
	}
	withInterval := func(count int64) string {
		low, high := wilson(count, rows)
		return when(rows > 0, fmt.Sprintf("%s (%.1f–%.1f)", share(count), 100*low, 100*high))
	}
	verdicts := t.shown()
	cells := []markdownCell{{"rows", strconv.FormatInt(rows, 10)}, {verdicts[0].String(), withInterval(of.counts[verdicts[0]])}}
	if !t.labels {
		cells = append(cells, markdownCell{"solves", withInterval(of.solved)})
	}
	for _, v := range verdicts[1:] {
		cells = append(cells, markdownCell{v.String(), share(of.counts[v])})
	}
	if t.labels {
		return cells
	}
	for _, f := range append([]figure{of.meanScore()}, of.passRates(t.all.mostSamples)...) {
		cells = append(cells, markdownCell{f.name, when(!math.IsNaN(f.value), fmt.Sprintf("%.3f", f.value))})
	}
	return cells
}

// escapeMarkdown keeps a user's text from ending its cell or becoming markup.
func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, c := range text {
		switch {
		case unicode.IsControl(c):
			c = ' '
		case strings.ContainsRune("\\`*_[]<>|~&$", c):
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(c)
	}
	return escaped.String()
}
