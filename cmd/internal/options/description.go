// Package options says what a run is: how boards are read, searched and written.
// One table, in table.go, binds each option to a field of a Description.
package options

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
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

// A Description holds every option of a run. New makes one; a copy would not be bound to the table.
type Description struct {
	Input  read.Options
	Search solver.Options
	Output write.Options
	Grade  grade.Options
	// Prompt adds each board's prompt to its row.
	Prompt bool

	// Timeout is each board's search time; zero is no limit.
	Timeout time.Duration
	// Name, Owner and Priority place the run among others on a fleet.
	Name, Owner string
	Priority    producer.Priority

	options []option
}

// New returns a Description with the default of every option.
func New() *Description {
	d := new(Description)
	d.defineAll()
	return d
}

// An OptionError means that the options are wrong or contradict each other.
type OptionError struct{ error }

// mostLabel keeps a manifest, which is stored each second, small.
const mostLabel = 200

// Validate checks the options, and fills in those that follow from others.
func (d *Description) Validate() error {
	d.Grade.Encoding = d.Input.Encoding
	d.Input.Judge, d.Input.Field, d.Input.Groups = cmp.Or(d.Output.Judge, d.Grade.Judge), d.Grade.Field(), d.Grade.OtherFields()
	d.Input.Columns = d.Input.Keep && d.Output.HasColumns()
	d.Output.Search = d.Search
	for _, o := range d.with(notWithJudge) {
		if d.Output.Judge != 0 && o.stored() != "" {
			return OptionError{fmt.Errorf("--judge prints only the problem's answers; it does not go with --%s", o.Name)}
		}
	}
	err := d.Output.Validate()
	switch {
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
	d.Grade.Timeout = d.Timeout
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

// NameAfter names the run after the first of its files, unless it has a name.
func (d *Description) NameAfter(paths []string) {
	if d.Name == "" && len(paths) > 0 && paths[0] != "-" {
		name := filepath.Base(paths[0])
		d.Name = strings.ToValidUTF8(name[:min(len(name), mostLabel)], "")
	}
}

// Producer returns the configuration of the run's producer.
func (d *Description) Producer() producer.Config {
	config := producer.Config{
		Timeout: cmp.Or(d.Timeout, producer.NoTimeout), Name: d.Name, Owner: d.Owner, Priority: d.Priority,
		Window: min(producer.DefaultWindow, host.Memory()/8),
	}
	config.SetOptions(d.Search)
	return config
}
