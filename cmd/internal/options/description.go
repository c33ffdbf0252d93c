// Package options says what a run is: how boards are read, searched and written.
// Flags fill one Description in, and a resume file and a batch's manifest keep
// the part of it that shapes the answers.
package options

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/fewest/fewest/cmd/internal/games"
	"github.com/fewest/fewest/cmd/internal/grade"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/internal/host"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A Description holds every option of a run. A new one that shapes the answers
// needs a field here and a line in options.go.
type Description struct {
	Input  read.Options
	Output write.Options
	Grade  grade.Options
	// Prompt adds each board's prompt to its row.
	Prompt bool

	// Timeout is each board's search time; zero is no limit.
	Timeout time.Duration
	// Name, Owner and Priority place the run among others on a fleet.
	Name, Owner string
	Priority    producer.Priority
}

// An OptionError means that the options are wrong or contradict each other.
type OptionError struct{ error }

// mostLabel keeps a manifest, which is stored each second, small.
const mostLabel = 200

// Validate checks the options, and fills in those that follow from others.
func (d *Description) Validate() error {
	d.Input.Judge, d.Input.Field, d.Input.Groups = d.Output.Judge, d.Grade.Field(), d.Grade.GroupBy
	d.Input.Columns = d.Input.Keep && d.Output.HasColumns()
	err := d.Output.Validate()
	switch {
	case d.Prompt && d.Output.Judge != 0:
		err = errors.New("--judge prints only the problem's answers; it does not go with --prompt")
	case d.Timeout < 0:
		err = errors.New("--timeout cannot be negative")
	case max(len(d.Name), len(d.Owner)) > mostLabel:
		err = fmt.Errorf("--name and --owner are at most %d bytes", mostLabel)
	case err == nil:
		return nil
	}
	return OptionError{err}
}

// Grader returns the run's Grader, and adds its columns to the output.
func (d *Description) Grader() (*grade.Grader, error) {
	if d.Output.Analyze || d.Output.BestEffort {
		return nil, OptionError{errors.New("analyze and best-effort are for solving, and do not go with grading")}
	}
	grader, err := grade.New(d.Grade, &d.Output)
	if err != nil {
		return nil, OptionError{err}
	}
	return grader, nil
}

// NewWriter returns the writer of the run's rows.
func (d *Description) NewWriter(w io.Writer) (*write.Writer, error) {
	output := d.Output
	if d.Prompt {
		output.Prompt = func(in solver.Instance) string { return games.Prompt(in, output.Notation) }
	}
	writer, err := write.NewWriter(w, output)
	if err != nil {
		return nil, OptionError{err}
	}
	return writer, nil
}

// Producer returns the configuration of the run's producer.
func (d *Description) Producer() producer.Config {
	return producer.Config{
		Timeout: cmp.Or(d.Timeout, producer.NoTimeout), LengthOnly: d.Output.LengthOnly,
		Analyze: d.Output.Analyze, BestEffort: d.Output.BestEffort,
		Name: d.Name, Owner: d.Owner, Priority: d.Priority,
		Window: min(producer.DefaultWindow, host.Memory()/8),
	}
}

// ResumeOptions returns what must stay the same for a run to go on with the
// output of another, and gives the output the fields that the input has to keep.
func (d *Description) ResumeOptions(input *read.Reader) map[string]string {
	options := d.shaping()
	options["goal"] = input.DefaultGoal()
	if d.Input.Keep {
		d.Output.Keep = input.Schema()
	}
	if d.Input.Keep && d.Output.Format == "csv" {
		options["keep"] = strings.Join(input.Schema().Names, ",")
	}
	return options
}

// ResultsOptions is ResumeOptions for the output of a submitted batch.
func (d *Description) ResultsOptions(batch string) map[string]string {
	options := d.shaping()
	options["batch"] = batch
	return options
}

// Labels returns what a submitted batch keeps for those who fetch its results.
func (d *Description) Labels(input *read.Reader) map[string]string {
	labels := map[string]string{"goal": input.Goal()}
	for name, value := range d.shaping() {
		if value != "" && name != "goal" {
			labels[name] = value
		}
	}
	return labels
}

// Adopt takes the output options of a submitted batch, but for those that are
// given here. It refuses any that the batch's results cannot have.
func (d *Description) Adopt(labels map[string]string, given func(option string) bool) error {
	switch judge := d.shaping()["judge"]; {
	case judge != "" && judge != labels["judge"]:
		return OptionError{errors.New("--judge changes how boards are solved, so it must be given to submit")}
	case labels["judge"] != "" && given("output-format"):
		return OptionError{errors.New("the batch was submitted with --judge, whose answers have no other format")}
	}
	for _, o := range d.outputOptions() {
		if value, labelled := labels[o.name]; labelled && !given(o.name) {
			if err := o.set(value); err != nil {
				return fmt.Errorf("the batch's --%s: %w", o.name, err)
			}
		}
	}
	for _, name := range []string{"analyze", "best-effort"} {
		if d.shaping()[name] != "" && labels[name] == "" {
			return OptionError{fmt.Errorf("--%s changes how boards are searched, so it must be given to submit", name)}
		}
	}
	if labels["length-only"] != "" && !d.Output.LengthOnly {
		return OptionError{errors.New("the batch was submitted with --length-only, so it has no moves to give")}
	}
	return nil
}
