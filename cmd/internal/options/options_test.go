package options

import (
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/spf13/pflag"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

var commands = []Traits{Solve, Grade, Gen, Submit, Results, Look, OneRow}

const (
	puzzle = `{"board":"103425786"}` + "\n"
	level  = `{"board":["@$."]}` + "\n"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func isOptionError(err error) bool {
	_, is := errors.AsType[OptionError](err)
	return is
}

// otherValue returns a value that a flag takes and that is not its default.
func otherValue(flag *pflag.Flag) string {
	if flag.Name == "priority" {
		return "high"
	}
	return map[string]string{"bool": "true", "int": "1525", "duration": "3s", "string": "x", "stringSlice": "x"}[flag.Value.Type()]
}

// given returns a run in which a command was given some flags, each with its otherValue.
func given(t *testing.T, command Traits, names ...string) *Description {
	t.Helper()
	d, flags := New(), pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, flag := range d.Flags(command) {
		flags.AddFlag(flag) // which panics if a command has a name twice
	}
	for _, name := range names {
		check(t, flags.Set(name, otherValue(flags.Lookup(name))))
	}
	return d
}

// fieldsOf returns what a run's options have set.
func fieldsOf(d *Description) Description {
	fields := *d
	fields.options = nil
	return fields
}

func names(flags []*pflag.Flag) (all []string) {
	for _, flag := range flags {
		all = append(all, flag.Name)
	}
	return all
}

func open(t *testing.T, input io.Reader, keep bool) *read.Reader {
	t.Helper()
	reader, err := read.Open(nil, read.Options{Stdin: input, Keep: keep, Columns: keep})
	check(t, err)
	return reader
}

func TestEachFlagSetsAFieldOfItsOwn(t *testing.T) {
	for _, command := range commands {
		seen := map[string]Description{"no flag": fieldsOf(New())}
		for _, name := range names(New().Flags(command)) {
			fields := fieldsOf(given(t, command, name))
			for other, others := range seen {
				if reflect.DeepEqual(fields, others) {
					t.Errorf("--%s does what %s does", name, other)
				}
			}
			seen[name] = fields
		}
	}
}

func TestARequestSetsWhatTheFlagSetsButNamesNoFile(t *testing.T) {
	local := []string{"answers", "group-by", "goal-file", "independent", "owner", "with-source"}
	for _, command := range commands {
		for _, flag := range New().Flags(command) {
			d := New()
			err := d.Set(command, flag.Name, otherValue(flag))
			if isOptionError(err) != slices.Contains(local, flag.Name) {
				t.Errorf("%s: got %v", flag.Name, err)
			}
			if err == nil && !reflect.DeepEqual(fieldsOf(d), fieldsOf(given(t, command, flag.Name))) {
				t.Errorf("%s set %+v", flag.Name, fieldsOf(d))
			}
		}
	}
	d := New()
	check(t, d.Set(Solve, "keep", ""))
	if !d.Input.Keep {
		t.Error("an empty value left a switch off")
	}
	for name, value := range map[string]string{"max-moves": "-1", "keep": "perhaps", "moves-field": "x"} {
		if err := d.Set(Solve, name, value); !isOptionError(err) {
			t.Errorf("%s=%s: got %v", name, value, err)
		}
	}
}

func TestEachOptionOfASearchReachesTheProducerFromEveryUse(t *testing.T) {
	all := names(New().Flags(OneRow))
	for _, command := range []Traits{OneRow, Solve, Submit} {
		d := given(t, command, all...)
		search, config := reflect.ValueOf(d.Search), reflect.ValueOf(d.Producer())
		for _, field := range reflect.VisibleFields(reflect.TypeFor[solver.Options]()) {
			ofRun := field.Name != "KnownBound" // that is a single row's
			if ofRun && (!search.FieldByName(field.Name).Bool() || !config.FieldByName(field.Name).Bool()) {
				t.Errorf("%s is not set by %q", field.Name, all)
			}
		}
	}
}

func TestAResumeFileRecordsEachOptionThatShapesTheRows(t *testing.T) {
	// The files of --answers and --goal-file, and what --encoding decodes, show in the records' own hashes.
	free := []string{"timeout", "name", "owner", "priority", "group-by", "independent", "answers", "goal-file", "encoding"}
	for _, command := range commands {
		for _, name := range names(New().Flags(command)) {
			if same := maps.Equal(given(t, command, name).Recorded(), New().Recorded()); same != slices.Contains(free, name) {
				t.Errorf("--%s leaves the record as it is: %t", name, same)
			}
		}
	}
	// An option that is missing from an earlier release's file counts as empty.
	for name, value := range New().Recorded() {
		if value != "" {
			t.Errorf("the default of --%s is recorded as %q", name, value)
		}
	}
}

func TestResultsFollowsWhatWasSubmitted(t *testing.T) {
	input := open(t, strings.NewReader(puzzle), true)
	for _, name := range append(names(New().Flags(Results)), "keep") {
		submitted, fetched := given(t, Submit, name), New()
		check(t, fetched.Adopt(submitted.Labels(input)))
		if name == "keep" {
			submitted.Output.Keep = input.Schema()
		}
		if !reflect.DeepEqual(fetched.Output, submitted.Output) || fetched.Search != submitted.Search {
			t.Errorf("--%s became %+v", name, fieldsOf(fetched))
		}
	}
}

func TestResultsRefusesWhatOnlyASearchCouldGive(t *testing.T) {
	searched := []string{"any-shortest", "analyze", "best-effort", "stats", "judge"}
	for _, name := range names(New().Flags(Results)) {
		if err := given(t, Results, name).Adopt(nil); isOptionError(err) != slices.Contains(searched, name) {
			t.Errorf("--%s: got %v", name, err)
		}
	}
	d := New()
	check(t, d.Set(Results, "length-only", "false"))
	if err := d.Adopt(map[string]string{"length-only": "true"}); !isOptionError(err) {
		t.Errorf("moves that were never found: got %v", err)
	}
}

func TestTheChoicesOfAShellAreAccepted(t *testing.T) {
	for _, name := range []string{"notation", "judge", "output-format", "priority"} {
		for _, choice := range Choices(name) {
			d := New()
			check(t, d.Set(Solve, name, choice))
			check(t, d.Validate())
		}
	}
}

func TestLookingAheadFindsALevelAndLosesNoRecord(t *testing.T) {
	for before, want := range map[int]bool{0: true, aheadRecords - 1: true, aheadRecords: false} {
		synctest.Test(t, func(t *testing.T) {
			d, line := New(), int64(0)
			records := d.LookAhead(open(t, strings.NewReader(strings.Repeat(puzzle, before)+level+puzzle), false))
			for record := new(producer.Row); records.Read(record) == nil; {
				if line++; record.Line != line || record.Instance.Kind.HasPushes() != (line == int64(before)+1) {
					t.Fatalf("record %d is %+v", line, record)
				}
			}
			if d.Output.Pushes != want || line != int64(before)+2 {
				t.Errorf("after %d puzzles: %d records, and pushes is %t", before, line, d.Output.Pushes)
			}
		})
	}
}

func TestLookingAheadDoesNotHoldUpAPipe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		silent, feed := io.Pipe()
		defer feed.Close()
		records := New().LookAhead(open(t, io.MultiReader(strings.NewReader(puzzle), silent), false))
		var record producer.Row
		check(t, records.Read(&record))
		if record.Instance.Kind != solver.Puzzle {
			t.Errorf("got %+v", record)
		}
	})
}
