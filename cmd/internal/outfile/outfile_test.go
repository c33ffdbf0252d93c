package outfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/solver"
)

const csvHeader = "index,note,status\n"

var csvRows = []string{"0,\"two\nlines, \"\"quoted\"\"\",solved\n", "1,,gave_up,12\n", "2,x,solved\n"}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

// write resumes a file with the rows that it lacks.
func write(path string, rows []string, finish bool) error {
	f, err := Open(Config{Path: path, Format: "csv", Resume: true, Options: map[string]string{}}, nil)
	if err != nil {
		return err
	}
	text := ""
	if !f.Started {
		text = csvHeader
	}
	rows = rows[f.Held[solver.Solved]:]
	for range rows {
		f.Note(new(read.Record), solver.Solved)
	}
	if _, err = f.Write([]byte(text + strings.Join(rows, ""))); err != nil || !finish {
		f.Abandon()
		return err
	}
	return f.Commit()
}

// spoilt returns an output of csvRows, finished or not, whose text is then replaced.
func spoilt(t *testing.T, finished bool, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	check(t, write(path, csvRows, finished))
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestResumeFromEveryCut(t *testing.T) {
	whole := csvHeader + strings.Join(csvRows, "")
	for _, finished := range []bool{false, true} {
		for cut := range len(whole) + 1 {
			path := spoilt(t, finished, whole[:cut])
			check(t, write(path, csvRows, true))
			if readFile(t, path) != whole || exists(journalPath(path)) {
				t.Fatalf("cut at %d, it became %q", cut, readFile(t, path))
			}
		}
	}
}

func TestChangedRowsAreRefusedAndLeft(t *testing.T) {
	for _, finished := range []bool{false, true} {
		for _, text := range []string{
			csvHeader + csvRows[0] + csvRows[2],
			csvHeader + csvRows[0] + csvRows[0],
			csvHeader + strings.Join(csvRows, "") + csvRows[2],
			csvHeader + csvRows[0] + csvRows[1] + "2,y,solved\n",
			csvRows[0],
		} {
			path := spoilt(t, finished, text)
			if _, refused := errors.AsType[RefusalError](write(path, csvRows, true)); !refused || readFile(t, path) != text {
				t.Errorf("%q became %q", text, readFile(t, path))
			}
		}
	}
}

func TestFinishedFileKeepsRowsThatDependOnTheRun(t *testing.T) {
	for _, row := range []string{"1,,gave_up,14\n", "1,,solved,16\n"} {
		text := csvHeader + csvRows[0] + row + csvRows[2]
		path := spoilt(t, true, text)
		check(t, write(path, csvRows, true))
		if readFile(t, path) != text {
			t.Errorf("%q became %q", text, readFile(t, path))
		}
	}
}

func TestRunThatWritesNothingChangesNothing(t *testing.T) {
	for _, format := range []string{"jsonl", "csv", "parquet", ""} {
		path := spoilt(t, true, "precious")
		f, err := Open(Config{Path: path, Format: format, Options: map[string]string{}}, nil)
		check(t, err)
		f.Abandon()
		if files, _ := os.ReadDir(filepath.Dir(path)); readFile(t, path) != "precious" || len(files) != 1 {
			t.Errorf("%q left %q and %v", format, readFile(t, path), files)
		}
	}
}

func TestLiveRunsAndInputsAreNotOverwritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	live, err := Open(Config{Path: path, Format: "jsonl", Options: map[string]string{}}, nil)
	check(t, err)
	defer live.Abandon()
	for want, config := range map[string]Config{
		"another run": {Path: path, Force: true},
		"is an input": {Path: path, Force: true, Inputs: []string{journalPath(path)}},
	} {
		if _, err := Open(config, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
