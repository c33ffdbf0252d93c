package run

import (
	"slices"
	"strconv"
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
	limit := option{name: "max-moves"}
	if moves, limited := in.Limit.Moves(); limited {
		limit.value = strconv.Itoa(moves)
	}
	return []option{
		text("format", &in.Format, ""), text("shape", &in.Shape, ""), text("goal", &in.Goal, ""), limit,
		text("delimiter", &in.Delimiter, ""), text("header", &in.Header, ""), text("skip", &in.Skip, ""), text("blank", &in.Blank, ""),
		text("board-field", &in.BoardField, ""), text("goal-field", &in.GoalField, ""), text("id-field", &in.IDField, ""),
		text("moves-field", &d.MovesField, ""), text("length-field", &d.LengthField, ""), toggle("keep", &in.Keep),
	}
}

// outputOptions change how results are written.
func (d *Description) outputOptions() []option {
	out := &d.Output
	return []option{
		text("output-format", &out.Format, ""), text("notation", &out.Notation, "blank"), number("judge", &out.Judge),
		toggle("states", &out.States), toggle("raw-csv", &out.RawCSV), toggle("length-only", &out.LengthOnly),
		toggle("analyze", &out.Analyze), toggle("best-effort", &out.BestEffort),
	}
}

// shaping returns every option that changes the answers or their form.
func (d *Description) shaping() map[string]string {
	values := map[string]string{}
	for _, o := range slices.Concat(d.inputOptions(), d.outputOptions()) {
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
		*field, err = strconv.ParseBool(value)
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
