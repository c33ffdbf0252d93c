package write

import (
	"errors"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

func TestCellsThatASpreadsheetWouldRunAreGuarded(t *testing.T) {
	for cell, want := range map[string]string{
		"=A1": "'=A1", "-k3Xa": "'-k3Xa", "\n=A1": "\"'\n=A1\"", " \n @x": "\"' \n @x\"", "-1 2 3": "-1 2 3", "\n1 2": "\"\n1 2\"",
		// The reader takes one apostrophe off these, and none off the last.
		"'=A1": "''=A1", "' -1": "'' -1", "'tis": "'tis",
	} {
		if got := string(AppendCSV(nil, []string{cell}, Options{})); got != want+"\n" {
			t.Errorf("%q became %q", cell, got)
		}
	}
}

func TestKeptRecordsAreStrictJSON(t *testing.T) {
	var out strings.Builder
	w, err := NewWriter(&out, Options{Keep: new(read.Schema)})
	if err != nil {
		t.Fatal(err)
	}
	record := producer.Row{ID: []byte(`[NaN]`), Note: []byte(`{"NaN":NaN,"a":[Infinity,-Infinity,-1],"b":"\"NaN\\","c":NaN}`)}
	if err := w.Write(&producer.Answer{Row: record, Result: solver.Result{Status: solver.Invalid}}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	const want = `{"NaN":null,"a":["Infinity","-Infinity",-1],"b":"\"NaN\\","c":null,"fewest_index":0,"fewest_id":[null],`
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("got %s", &out)
	}
}

func TestALevelAfterOtherRowsKeepsItsPushes(t *testing.T) {
	level, err := solver.NewSokoban("@$.")
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range Formats() {
		for _, pushes := range []bool{false, true} {
			var out strings.Builder
			w, err := NewWriter(&out, Options{Format: format, Pushes: pushes})
			if err != nil {
				t.Fatal(err)
			}
			err = errors.Join(
				w.Write(&producer.Answer{Result: solver.Result{Status: solver.Invalid}}),
				w.Write(&producer.Answer{Row: producer.Row{Instance: solver.Instance{Board: level}}, Result: solver.Result{Status: solver.Solved, Moves: "R"}}),
				w.Close())
			if refused := isTable(format) && !pushes; (err != nil) != refused || strings.Contains(out.String(), "pushes") == refused {
				t.Errorf("%s, with Pushes %t: got %.200q (%v)", format, pushes, &out, err)
			}
		}
	}
}
