package outfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gofrs/flock"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

const csvHeader = "index,note,status,length\n"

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

// resumeWith resumes a file with the rows that it lacks.
func resumeWith(path string, rows []string, finish bool) error {
	f, err := Open(Config{Path: path, Format: "csv", Resume: true, Options: map[string]string{}}, nil)
	if err != nil {
		return err
	}
	text := ""
	if f.Header == nil {
		text = csvHeader
	}
	held, _ := f.Counts()
	rows = rows[held[solver.Solved]+held[solver.GaveUp]:]
	for _, row := range rows {
		f.Note(new(producer.Row), map[bool]solver.Status{false: solver.Solved, true: solver.GaveUp}[strings.Contains(row, "gave_up")])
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
	check(t, resumeWith(path, csvRows, finished))
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestResumeFromEveryCut(t *testing.T) {
	whole := csvHeader + strings.Join(csvRows, "")
	for _, finished := range []bool{false, true} {
		for cut := range len(whole) + 1 {
			path := spoilt(t, finished, whole[:cut])
			check(t, resumeWith(path, csvRows, true))
			if readFile(t, path) != whole || exists(path+".resume") {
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
			if _, refused := errors.AsType[RefusalError](resumeWith(path, csvRows, true)); !refused || readFile(t, path) != text {
				t.Errorf("%q became %q", text, readFile(t, path))
			}
		}
	}
}

func TestFinishedFileKeepsRowsThatDependOnTheRun(t *testing.T) {
	for _, row := range []string{"1,,gave_up,14\n", "1,,solved,16\n"} {
		text := csvHeader + csvRows[0] + row + csvRows[2]
		path := spoilt(t, true, text)
		check(t, resumeWith(path, csvRows, true))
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

// On CIFS, a lock on a file makes every write through another descriptor fail.
func TestNoFileThatIsWrittenIsLocked(t *testing.T) {
	dir := t.TempDir()
	f, err := Open(Config{Path: filepath.Join(dir, "out"), Format: "csv", Options: map[string]string{}}, nil)
	check(t, err)
	defer f.Abandon()
	f.Note(new(producer.Row), solver.Solved)
	_, err = f.Write([]byte(csvHeader + csvRows[0]))
	check(t, err)
	files, err := os.ReadDir(dir)
	check(t, err)
	written := 0
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		if readFile(t, path) == "" {
			continue
		}
		written++
		probe := flock.New(path)
		if free, err := probe.TryLock(); !free {
			t.Errorf("%s is locked: %v", file.Name(), err)
		}
		check(t, probe.Close())
	}
	if written < 2 {
		t.Errorf("the output and its journal are not both among %v", files)
	}
}

func TestAFileHasOneWriterInEveryFormat(t *testing.T) {
	formats := []string{"jsonl", "csv", "json", "parquet", ""}
	for _, first := range formats {
		dir := t.TempDir()
		path, link := filepath.Join(dir, "out"), filepath.Join(dir, "link")
		check(t, os.WriteFile(path, nil, 0o600))
		if os.Symlink(path, link) != nil {
			link = path // Windows may allow none
		}
		live, err := Open(Config{Path: path, Format: first, Options: map[string]string{}}, nil)
		check(t, err)
		for _, second := range formats {
			for _, name := range []string{path, link} {
				if _, err := Open(Config{Path: name, Format: second, Force: true, Options: map[string]string{}}, nil); err == nil || !strings.Contains(err.Error(), "another run") {
					t.Errorf("%q, then %q: got %v", first, second, err)
				}
			}
		}
		check(t, live.Commit())
	}
}

func TestRunsThatRaceNeverShareTheLock(t *testing.T) {
	p := pathsOf(filepath.Join(t.TempDir(), "out"))
	var holders atomic.Int32
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			for range 500 {
				if unlock, err := lock(p); err == nil {
					if holders.Add(1) > 1 {
						t.Error("two runs hold the lock")
					}
					runtime.Gosched()
					holders.Add(-1)
					unlock()
				}
			}
		})
	}
	runs.Wait()
}

func TestInputsAreNotOverwritten(t *testing.T) {
	for _, input := range pathsOf("out").all() {
		dir := t.TempDir()
		check(t, os.WriteFile(filepath.Join(dir, input), []byte("boards"), 0o600))
		_, err := Open(Config{Path: filepath.Join(dir, "out"), Force: true, Inputs: []string{filepath.Join(dir, input)}}, nil)
		if err == nil || !strings.Contains(err.Error(), "is an input") {
			t.Errorf("%s: got %v", input, err)
		}
	}
}

func TestAFileThatCannotBeResumedIsAbsentUntilItIsWhole(t *testing.T) {
	for name, format := range map[string]string{"a.json": "json", "a.txt": "", "a.jsonl.gz": "jsonl", "a.csv.zst": "csv", "a.npz": "npz"} {
		path := filepath.Join(t.TempDir(), name)
		f, err := Open(Config{Path: path, Format: format, Options: map[string]string{}}, nil)
		check(t, err)
		_, err = f.Write(make([]byte, 1<<20))
		check(t, err)
		if exists(path) {
			t.Errorf("%s is there before it is whole", name)
		}
		check(t, f.Commit())
		if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 || !hasBytes(path) {
			t.Errorf("%s left %v", name, files)
		}
	}
}

// A power cut can leave either file short, or with zeros in place of its last blocks.
func TestResumeAfterAPowerCut(t *testing.T) {
	whole := csvHeader + strings.Join(csvRows, "")
	for _, ending := range []string{"", ".resume"} {
		for lost := entrySize; lost <= 4*entrySize; lost++ {
			for _, zeros := range []int{0, lost} {
				path := spoilt(t, false, whole)
				text := readFile(t, path+ending)
				check(t, os.WriteFile(path+ending, append([]byte(text[:len(text)-lost]), make([]byte, zeros)...), 0o600))
				if err := resumeWith(path, csvRows, true); err != nil || readFile(t, path) != whole {
					t.Fatalf("%d bytes of out%s lost, %d zeros: %q (%v)", lost, ending, zeros, readFile(t, path), err)
				}
			}
		}
	}
}
