package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// ids is records that differ only in their id, a letter each.
type ids struct{ left string }

func (r *ids) Read(record *producer.Row) error {
	if r.left == "" {
		return io.EOF
	}
	board := solver.Board{Kind: solver.Puzzle, Rows: 1, Cols: 2, Cells: []byte{0, 1}}
	*record, r.left = producer.Row{ID: []byte(`"` + r.left[:1] + `"`), Instance: solver.Instance{Board: board}}, r.left[1:]
	return nil
}

// interrupted leaves a run that has answered the records a and b of an input.
func interrupted(t *testing.T, input string) Config {
	t.Helper()
	dir := t.TempDir()
	config := Config{Path: filepath.Join(dir, "out"), Format: "jsonl", Resume: true, Inputs: []string{filepath.Join(dir, "in")}, Options: map[string]string{"goal": "last"}}
	check(t, os.WriteFile(config.Inputs[0], []byte(input), 0o600))
	f, err := Open(config, nil)
	check(t, err)
	defer f.Abandon()
	var record producer.Row
	for records := (&ids{"ab"}); records.Read(&record) == nil; {
		f.Note(&record, solver.Solved)
		_, err := f.Write([]byte(`{"id":` + string(record.ID) + "}\n"))
		check(t, err)
	}
	return config
}

const digestOfABC = `,"options":{"goal":"last"},"digest":"91bae9ceb028241d94cf7712c1554944"}`

// Users have such files, so a change here needs a new version.
func TestTheBytesOfVersion3(t *testing.T) {
	const want = `{"version":3` + digestOfABC + "\n\x01?j\x9fa\x9f\x01|2\"M\x15"
	if got := readFile(t, interrupted(t, "abc").Path+".resume"); got != want {
		t.Errorf("got %+q", got)
	}
}

// Release 7a4a16c graded a record without its notation, so that is not in the hash.
func TestAFileOfVersion2GoesOnInThatVersion(t *testing.T) {
	const start, first, second = `{"version":2` + digestOfABC + "\n", "\x01?j\xfb\x95\xae", "\x01|2\x9b\xfc\xdd"
	config, added := interrupted(t, "abc"), &write.Additions{Notation: "tile"}
	config.Graded = func(*producer.Row) write.Additions { return *added }
	check(t, os.WriteFile(config.Path, []byte(`{"id":"a"}`+"\n"), 0o600))
	check(t, os.WriteFile(config.Path+".resume", []byte(start+first), 0o600))
	records := &ids{"abc"}
	f, err := Open(config, records)
	check(t, err)
	var record producer.Row
	check(t, records.Read(&record))
	record.Value = added
	f.Note(&record, solver.Solved)
	_, err = f.Write([]byte(`{"id":"b"}` + "\n"))
	check(t, err)
	f.Abandon()
	if got := readFile(t, config.Path+".resume"); got != start+first+second {
		t.Errorf("got %+q", got)
	}
}

func TestAnAnsweredRecordIsCheckedWhereTheDigestDoesNotReach(t *testing.T) {
	for records, refused := range map[string]bool{"abc": false, "axc": true, "bac": true, "a": true} {
		f, err := Open(interrupted(t, strings.Repeat("x", 1<<20+1)), &ids{records})
		if _, is := errors.AsType[RefusalError](err); is != refused {
			t.Errorf("%s: got %v", records, err)
		}
		if err == nil {
			f.Abandon()
		}
	}
}
