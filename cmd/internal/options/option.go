package options

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/fewest/fewest/solver"
)

// Traits is a set of the commands that take an option, and of facts about it.
type Traits uint16

// The commands.
const (
	Solve Traits = 1 << iota
	Grade
	Gen
	Submit
	Results
	Look   // show and inspect, which only read
	OneRow // a request to fewest.solve

	remote       // a query string may set it, so it names no file and no server
	recorded     // it shapes the rows, so a resume file and a submitted batch keep it
	submitted    // results can have it only if submit had
	notWithJudge // it adds to a row, and --judge prints none
)

// A Heading is one of the help's. Flags under none are Common.
type Heading string

// The headings of options. The command has more for its other flags.
const (
	Common  Heading = "Flags"
	Result  Heading = "What a result holds"
	Reading Heading = "Reading (fewest inspect shows what is detected)"
	Writing Heading = "Writing"
	Sharing Heading = "Sharing a fleet"
)

const headingKey = "fewest_heading"

// Flags returns the flags that define adds, under this heading and in their order.
func (h Heading) Flags(define func(*pflag.FlagSet)) *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{headingKey: {string(h)}} })
	return flags
}

// HeadingOf returns the heading that a flag stands under.
func HeadingOf(flag *pflag.Flag) Heading {
	if heading := flag.Annotations[headingKey]; heading != nil {
		return Heading(heading[0])
	}
	return Common
}

// An option is a row of the table: a flag that is bound to a field of a Description.
type option struct {
	*pflag.Flag
	traits Traits
}

func (d *Description) define(h Heading, traits Traits, define func(*pflag.FlagSet)) {
	h.Flags(define).VisitAll(func(flag *pflag.Flag) { d.options = append(d.options, option{flag, traits}) })
}

// with returns the options that have all of these traits.
func (d *Description) with(traits Traits) (options []option) {
	for _, o := range d.options {
		if o.traits&traits == traits {
			options = append(options, o)
		}
	}
	return options
}

// stored returns the option's value as it is recorded, which is empty for the default.
func (o option) stored() string {
	if value := o.Value.String(); value != o.DefValue {
		return value
	}
	return ""
}

// Flags returns a command's options, for it to parse.
func (d *Description) Flags(command Traits) (flags []*pflag.Flag) {
	for _, o := range d.with(command) {
		flags = append(flags, o.Flag)
	}
	return flags
}

// RemoteFlags returns those of a command's options that a request may set.
func (d *Description) RemoteFlags(command Traits) []*pflag.Flag { return d.Flags(command | remote) }

// Set sets an option of a request to a command. An empty value turns a switch on.
func (d *Description) Set(command Traits, name, value string) error {
	var names []string
	for _, flag := range d.RemoteFlags(command) {
		if names = append(names, flag.Name); flag.Name != name {
			continue
		}
		if value == "" {
			value = flag.NoOptDefVal
		}
		if flag.Changed = true; flag.Value.Set(value) != nil {
			return OptionError{fmt.Errorf("%s cannot be %.40q", name, value)}
		}
		return nil
	}
	return OptionError{fmt.Errorf("%.40q is not an option here; these are: %s", name, strings.Join(names, ", "))}
}

// A limitValue is --max-moves, for which 0 is a limit too.
type limitValue struct{ *solver.Limit }

func (limitValue) Type() string { return "int" }

func (v limitValue) String() string {
	if moves, limited := v.Moves(); limited {
		return strconv.Itoa(moves)
	}
	return ""
}

func (v limitValue) Set(text string) error {
	moves, err := strconv.Atoi(text)
	if err != nil || moves < 0 {
		return errors.New("it must be a whole number, 0 or more")
	}
	*v.Limit = solver.AtMost(moves)
	return nil
}
