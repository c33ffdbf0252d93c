package options

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
)

// Recorded returns every option that changes the rows or their form.
func (d *Description) Recorded() map[string]string {
	values := map[string]string{}
	for _, o := range d.with(recorded) {
		values[o.Name] = cmp.Or(values[o.Name], o.stored()) // two commands may each have an option of this name
	}
	return values
}

// ResumeOptions returns what must stay the same for a run to go on with the
// output of another, and gives the output the fields that the input has to keep.
func (d *Description) ResumeOptions(input *read.Reader) map[string]string {
	options := d.Recorded()
	options["goal"] = input.DefaultGoal()
	if d.Input.Keep {
		d.Output.Keep = input.Schema()
	}
	if d.Input.Keep && (d.Output.Format == write.CSV || d.Output.Format == write.TSV) {
		options["keep"] = strings.Join(input.Schema().Names, ",")
	}
	return options
}

// keptFields are the input's, as the label "keep" lists them.
type keptFields struct {
	Names  []string `json:"names"`
	Titles []string `json:"titles"`
}

// Labels returns what a submitted batch keeps for those who fetch its results.
func (d *Description) Labels(input *read.Reader) map[string]string {
	labels := d.Recorded()
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	labels["goal"] = input.Goal()
	if d.Input.Keep {
		fields, _ := json.Marshal(keptFields{input.Schema().Names, input.Schema().Titles}) // strings always marshal
		labels["keep"] = string(fields)
	}
	return labels
}

// Adopt takes the options of a submitted batch that results has, but for those
// that its flags have set. It refuses any that the batch's results cannot have.
func (d *Description) Adopt(labels map[string]string) error {
	for _, o := range d.with(Results) {
		label := labels[o.Name]
		switch {
		case o.Changed && o.traits&submitted != 0 && o.stored() != "" && o.stored() != label:
			return OptionError{fmt.Errorf("--%s changes how boards are searched, so it must be given to submit", o.Name)}
		case o.Changed && o.Name == "output-format" && labels["judge"] != "":
			return OptionError{errors.New("the batch was submitted with --judge, whose answers have no other format")}
		case o.Changed || label == "":
		case o.Value.Set(label) != nil:
			return fmt.Errorf("the batch's --%s cannot be %.40q", o.Name, label)
		}
	}
	if labels["length-only"] != "" && !d.Search.LengthOnly {
		return OptionError{errors.New("the batch was submitted with --length-only, so it has no moves to give")}
	}
	if label := labels["keep"]; label != "" {
		var fields keptFields
		if err := json.Unmarshal([]byte(label), &fields); err != nil || len(fields.Names) != len(fields.Titles) {
			return fmt.Errorf("the batch's --keep cannot be %.40q", label)
		}
		d.Output.Keep = &read.Schema{Names: fields.Names, Titles: fields.Titles}
	}
	return nil
}
