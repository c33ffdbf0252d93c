package grade

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/grading"
)

// A column is a field that grading adds to a row. Its value is "" where it does not apply.
type column struct {
	write.Column
	value func(*graded) string
}

// columnsFor lists the fields that the options add, in the order in which they are written.
func (g *Grader) columnsFor(output write.Options) (columns []column) {
	if g.labels {
		columns = labelColumns(g.options.Score)
	} else {
		columns = moveColumns(g.options.Score, output)
	}
	if g.options.EndState {
		columns = append(columns, endColumns(output)...)
	}
	if names := g.options.GroupBy; len(names) > 0 && g.answers != nil && g.answers.split { // to tell a board's rows apart
		columns = append(columns, column{write.Column{Name: "group", Type: write.Value}, func(g *graded) string {
			return object(names, g.groupValues(names))
		}})
	}
	return columns
}

var (
	verdictOf   = first(func(m *grading.Mark) string { return when(m.Verdict != grading.Unknown, m.Verdict.String()) })
	scoreColumn = column{write.Column{Name: "score", Type: write.Fraction}, first(func(m *grading.Mark) string { return scoreOf(m, "") })}
)

func labelColumns(scored bool) []column {
	label := column{write.Column{Name: "label"}, verdictOf}
	if !scored {
		return []column{label}
	}
	return []column{label, number("claimed", (*grading.Mark).Claimed), scoreColumn}
}

func moveColumns(scored bool, output write.Options) []column {
	columns := []column{
		{write.Column{Name: "verdict"}, verdictOf},
		number("excess", func(m *grading.Mark) (int64, bool) { return m.Excess, m.Excess > 0 }),
		number("remaining", func(m *grading.Mark) (int64, bool) { return int64(m.Remaining), m.HasRemaining }),
		number("position", func(m *grading.Mark) (int64, bool) { return m.Position, m.Position > 0 }),
	}
	verdicts := func(m *grading.Mark) string { return strconv.Quote(m.Verdict.String()) }
	if !scored {
		if output.HasColumns() { // a column would change the rows that have no list
			return columns
		}
		return append(columns, each("samples", 2, verdicts))
	}
	return append(columns,
		column{write.Column{Name: "answer", Type: write.Value}, func(g *graded) string { return answerOf(g, cmp.Or(g.notation, output.Notation)) }},
		number("answer_length", func(m *grading.Mark) (int64, bool) { return m.Length, m.HasMoves }),
		column{write.Column{Name: "solves", Type: write.Boolean}, first(func(m *grading.Mark) string { return strconv.FormatBool(m.Solves) })},
		scoreColumn,
		each("samples", 1, verdicts),
		each("scores", 1, func(m *grading.Mark) string { return scoreOf(m, "null") }),
	)
}

func when(applies bool, value string) string {
	if !applies {
		return ""
	}
	return value
}

func first(value func(*grading.Mark) string) func(*graded) string {
	return func(g *graded) string { return value(&g.marks[0]) }
}

func number(name string, value func(*grading.Mark) (n int64, applies bool)) column {
	return column{write.Column{Name: name, Type: write.Integer}, first(func(m *grading.Mark) string {
		if n, applies := value(m); applies {
			return strconv.FormatInt(n, 10)
		}
		return ""
	})}
}

// each makes the column that lists a JSON value for every sample, in lists of at least this many.
func each(name string, fewest int, value func(*grading.Mark) string) column {
	return column{write.Column{Name: name, Type: write.Value}, func(g *graded) string {
		if !g.isList || len(g.marks) < fewest {
			return ""
		}
		values := make([]string, len(g.marks))
		for i := range values {
			values[i] = value(&g.marks[i])
		}
		return "[" + strings.Join(values, ",") + "]"
	}}
}

func scoreOf(m *grading.Mark, unknown string) string {
	if !m.HasScore {
		return unknown
	}
	return strconv.FormatFloat(m.Score, 'f', -1, 64)
}

// answerOf spells the first answer as the row's moves are: a string of letters, or an array of numbers.
func answerOf(g *graded, notation string) string {
	m := &g.marks[0]
	switch {
	case !m.HasMoves:
		return ""
	case g.instance.Kind.Notation(notation).Numbered && !strings.ContainsAny(m.Answer, "DLRU"):
		return "[" + strings.ReplaceAll(m.Answer, " ", ",") + "]"
	}
	return `"` + m.Answer + `"`
}
