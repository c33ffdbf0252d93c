package detect_test

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/levels"
	"github.com/fewest/fewest/cmd/internal/read/npuzzle"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/solver"
)

// The parsers of text are fuzzed here and not in package read. The fuzzer looks at every
// branch of the program after each run, and read links the large libraries of the binary formats.

// records describes each record of a text, and then the error that ends them. A board must be valid or have an error.
func records(t *testing.T, in io.Reader, r detect.Request) (got []string) {
	t.Helper()
	text := stream.NewText(in)
	var err error
	if r.Format == "" || r.Format == plan.JSON {
		if r.Plan, _, err = detect.Layout(text, r); err != nil {
			return []string{err.Error()}
		}
	}
	rows, header, err := source.Open(text, r.Config)
	if err != nil {
		return []string{err.Error()}
	}
	found, err := detect.Fields(rows, header, r)
	if err != nil {
		return []string{err.Error()}
	}
	boards := found.Boards()
	selector, _ := found.Names.Select(found.BoardName())
	for row := new(source.Row); ; {
		if err := rows.Next(row); err != nil {
			return append(got, err.Error())
		}
		board, err := solver.Board{}, row.Broken
		if err == nil {
			board, err = boards.Read(&selector, row)
		}
		if err == nil && (solver.Instance{Board: board}).Validate() != nil {
			t.Errorf("line %d is %+v, with no error", row.Line, board)
		}
		got = append(got, fmt.Sprint(row.Line, board.Cols, err), string(board.Cells))
	}
}

// fuzz starts from those files of an archive whose names have a prefix. Any text must give the same records at any timing.
func fuzz(f *testing.F, archive, prefix string, c source.Config) {
	f.Helper()
	files, err := os.ReadFile("../testdata/" + archive + ".txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range txtar.Parse(files).Files {
		if content, _, _ := strings.Cut(string(file.Data), "=>"); strings.HasPrefix(file.Name, prefix) {
			f.Add(content)
		}
	}
	r := detect.Request{Config: c}
	r.Forms, r.IsRecord = []source.Form{npuzzle.Positions, npuzzle.PDDL, levels.Form}, r.HoldsBoard
	f.Fuzz(func(t *testing.T, content string) {
		whole, cut := records(t, strings.NewReader(content), r), records(t, iotest.OneByteReader(strings.NewReader(content)), r)
		if !slices.Equal(whole, cut) {
			t.Errorf("in one piece it gives %q, and byte by byte %q", whole, cut)
		}
	})
}

func as(format string) source.Config { return source.Config{Plan: plan.Plan{Format: format}} }

func FuzzJSON(f *testing.F)      { fuzz(f, "json", "", as(plan.JSON)) }
func FuzzLayout(f *testing.F)    { fuzz(f, "table", "", as("")) }
func FuzzText(f *testing.F)      { fuzz(f, "text", "", as(plan.Grids)) }
func FuzzLevels(f *testing.F)    { fuzz(f, "doubts", "levels", as(levels.Form.Name)) }
func FuzzPositions(f *testing.F) { fuzz(f, "text", "the position", as(npuzzle.Positions.Name)) }
func FuzzPDDL(f *testing.F)      { fuzz(f, "text", "PDDL", as(npuzzle.PDDL.Name)) }

func FuzzTable(f *testing.F) {
	fuzz(f, "table", "", source.Config{Plan: plan.Plan{Format: plan.Table, Delimiter: ",", Header: plan.Yes}})
}

func FuzzMatches(f *testing.F) {
	fuzz(f, "doubts", "questions", source.Config{Pattern: regexp.MustCompile(`Q: ([^QA]*)`)})
}
