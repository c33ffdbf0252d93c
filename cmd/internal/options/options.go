package options

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fewest/fewest/solver"
)

// An option is one field of a Description as it is stored: under its flag's
// name, and as text that is empty for the default.
type option struct {
	name, value string
	set         func(string) error
}

// inputOptions change which boards are read.
func (d *Description) inputOptions() []option {
	in := &d.Input
	limit := option{name: "max-moves", set: func(value string) error {
		moves, err := strconv.ParseUint(value, 10, 31)
		in.Limit = solver.AtMost(int(moves))
		return err
	}}
	if moves, limited := in.Limit.Moves(); limited {
		limit.value = strconv.Itoa(moves)
	}
	return []option{
		text("format", &in.Format, ""), text("shape", &in.Shape, ""), text("goal", &in.Goal, ""), limit,
		text("delimiter", &in.Delimiter, ""), text("header", &in.Header, ""), text("skip", &in.Skip, ""), text("blank", &in.Blank, ""),
		text("board-field", &in.BoardField, ""), text("goal-field", &in.GoalField, ""), text("id-field", &in.IDField, ""),
		toggle("keep", &in.Keep),
	}
}

// gradeOptions change the verdicts or the fields that come with them.
func (d *Description) gradeOptions() []option {
	g := &d.Grade
	return []option{
		text("moves-field", &g.MovesField, ""), text("length-field", &g.LengthField, ""), text("answer-pattern", &g.Pattern, ""),
		toggle("score", &g.Score), toggle("no-search", &g.NoSearch), toggle("lazy", &g.Lazy),
	}
}

// searchOptions say how long to search, and with what share of a fleet.
func (d *Description) searchOptions() []option {
	return []option{
		{name: "timeout", set: func(value string) (err error) {
			d.Timeout, err = time.ParseDuration(value)
			return err
		}},
		{name: "priority", set: func(value string) error { return d.Priority.UnmarshalText([]byte(value)) }},
		text("name", &d.Name, ""),
	}
}

// requestOptions are those that a caller from afar may set. None names a file or a server.
func (d *Description) requestOptions(grading bool) []option {
	options := slices.Concat(d.inputOptions(), d.outputOptions(), d.searchOptions())
	if grading {
		return append(options, d.gradeOptions()...)
	}
	return options
}

// RequestOptions lists the names that Set takes.
func RequestOptions(grading bool) (names []string) {
	for _, o := range new(Description).requestOptions(grading) {
		names = append(names, o.name)
	}
	return names
}

// Set sets an option of a request by the name of its flag. Grading says that it is a request to grade.
func (d *Description) Set(name, value string, grading bool) error {
	for _, o := range d.requestOptions(grading) {
		if o.name != name {
			continue
		}
		if err := o.set(value); err != nil {
			return OptionError{fmt.Errorf("%s cannot be %.40q", name, value)}
		}
		return nil
	}
	return OptionError{fmt.Errorf("%.40q is not an option here; these are: %s", name, strings.Join(RequestOptions(grading), ", "))}
}

// outputOptions change how results are written.
func (d *Description) outputOptions() []option {
	out := &d.Output
	return []option{
		text("output-format", &out.Format, ""), text("notation", &out.Notation, "blank"), number("judge", &out.Judge),
		toggle("states", &out.States), toggle("raw-csv", &out.RawCSV), toggle("length-only", &out.LengthOnly),
		toggle("analyze", &out.Analyze), toggle("best-effort", &out.BestEffort),
		toggle("prompt", &d.Prompt),
	}
}

// shaping returns every option that changes the answers or their form.
func (d *Description) shaping() map[string]string {
	values := map[string]string{}
	for _, o := range slices.Concat(d.inputOptions(), d.gradeOptions(), d.outputOptions()) {
		values[o.name] = o.value
	}
	return values
}

func text(name string, field *string, usual string) option {
	o := option{name: name, set: func(value string) error {
		*field = value
		return nil
	}}
	if *field != usual {
		o.value = *field
	}
	return o
}

func toggle(name string, field *bool) option {
	o := option{name: name, set: func(value string) (err error) {
		*field, err = strconv.ParseBool(cmp.Or(value, "true"))
		return err
	}}
	if *field {
		o.value = "true"
	}
	return o
}

func number(name string, field *int) option {
	o := option{name: name, set: func(value string) (err error) {
		*field, err = strconv.Atoi(value)
		return err
	}}
	if *field != 0 {
		o.value = strconv.Itoa(*field)
	}
	return o
}
