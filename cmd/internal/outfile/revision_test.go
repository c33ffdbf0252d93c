package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A session is a run over the records a, b, c and so on.
type session struct {
	*testing.T
	*File
	records  ids
	written  int
	recalled []recollection
}

// A recollection is what Spare has made of a record.
type recollection struct {
	Stays      bool
	LowerBound int
}

func recollectionOf(record *producer.Row) recollection {
	return recollection{record.Known.Status == solver.Unsearched, cmp.Or(record.Earlier, new(solver.Result)).LowerBound}
}

func (s *session) incomplete() int64 {
	_, rows := s.Counts()
	return rows
}

func configIn(t *testing.T) Config {
	t.Helper()
	dir := t.TempDir()
	config := Config{Path: filepath.Join(dir, "out"), Format: "jsonl", Resume: true, Inputs: []string{filepath.Join(dir, "in")}, Options: map[string]string{}}
	check(t, os.WriteFile(config.Inputs[0], nil, 0o600))
	return config
}

func begin(t *testing.T, config Config, retry bool, records string) *session {
	t.Helper()
	s := &session{T: t, records: ids{records}}
	config.Retry = retry
	f, err := Open(config, &s.records)
	check(t, err)
	s.File, s.written = f, len(records)-len(s.records.left)
	return s
}

// rowOf spells a result such as "gave_up 12", "solved 14" or "solved 14 remaining".
func rowOf(index int, result string) string {
	words := strings.Fields(result)
	row := fmt.Sprintf(`{"index":%d,"status":%q`, index, words[0])
	if len(words) > 1 {
		row += fmt.Sprintf(`,%q:%s`, map[string]string{"gave_up": "lower_bound", "solved": "length"}[words[0]], words[1])
	}
	if slices.Contains(words, "remaining") {
		row += `,"remaining":2`
	}
	return row + "}\n"
}

func (s *session) give(results ...string) error {
	for _, result := range results {
		var record producer.Row
		check(s.T, s.Spare(&s.records, "").Read(&record))
		if s.recalled = append(s.recalled, recollectionOf(&record)); recollectionOf(&record).Stays {
			result = "unsearched"
		}
		row := rowOf(s.written, result)
		record.Value = &write.Additions{Incomplete: strings.HasSuffix(result, "incomplete")}
		s.Note(&record, (&rowParser{format: write.JSONLines}).parse([]byte(row)).status)
		s.written++
		if _, err := s.Write([]byte(row)); err != nil {
			s.Abandon()
			return err
		}
	}
	return nil
}

func (s *session) finish(results ...string) *session {
	s.Helper()
	check(s.T, s.give(results...))
	check(s.T, s.Commit())
	return s
}

// kill leaves the files as a killed process does.
func (s *session) kill() {
	s.revision.closeHeld()
	s.rows.abandon()
	s.release()
}

func holds(t *testing.T, config Config, results ...string) {
	t.Helper()
	want := ""
	for i, result := range results {
		want += rowOf(i, result)
	}
	if got := readFile(t, config.Path); got != want {
		t.Fatalf("the file holds\n%swant\n%s", got, want)
	}
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[RefusalError](err)
	return refused
}

func TestARetrySparesWhatItsJournalVouchesFor(t *testing.T) {
	config := configIn(t)
	begin(t, config, false, "abc").finish("solved 3", "gave_up 10", "gave_up 20")
	s := begin(t, config, true, "abcd").finish("failed", "solved 12", "gave_up 18", "solved 1")
	if want := []recollection{{Stays: true}, {LowerBound: 10}, {LowerBound: 20}, {}}; !slices.Equal(s.recalled, want) {
		t.Errorf("recalled %+v", s.recalled)
	}
	holds(t, config, "solved 3", "solved 12", "gave_up 20", "solved 1")
	begin(t, config, true, "abcd").finish("failed", "failed", "solved 22", "failed")
	holds(t, config, "solved 3", "solved 12", "solved 22", "solved 1")
	if files, _ := os.ReadDir(filepath.Dir(config.Path)); len(files) != 2 {
		t.Errorf("a file with nothing to retry has company: %v", files)
	}
}

func TestNoBoundComesFromAnotherRecordOrAnEditedRow(t *testing.T) {
	config := configIn(t)
	begin(t, config, false, "ab").finish("gave_up 10", "solved 3")
	if err := begin(t, config, true, "ax").give("gave_up 12", "solved 3"); !isRefusal(err) {
		t.Errorf("another record's answer: got %v", err)
	}
	if s := begin(t, config, true, "xb").finish("gave_up 4", "failed"); s.recalled[0].LowerBound != 0 {
		t.Errorf("another record's bound: recalled %+v", s.recalled)
	}
	holds(t, config, "gave_up 4", "solved 3")

	check(t, os.WriteFile(config.Path, []byte(rowOf(0, "gave_up 99")), 0o600))
	if s := begin(t, config, true, "x").finish("gave_up 8"); s.recalled[0].LowerBound != 0 {
		t.Errorf("an edited row: recalled %+v", s.recalled)
	}
	holds(t, config, "gave_up 8")
}

func TestAnAnswerWithoutAJournalIsProvedAgain(t *testing.T) {
	for _, retry := range []bool{false, true} {
		config := configIn(t)
		check(t, os.WriteFile(config.Path, []byte(rowOf(0, "solved 5")), 0o600))
		if err := begin(t, config, retry, "a").give("solved 3"); !isRefusal(err) {
			t.Errorf("a longer solution: got %v", err)
		}
		for range 2 { // the journal of the first run must not vouch for it either
			if s := begin(t, config, retry, "a").finish("gave_up 3"); s.Unconfirmed() == nil {
				t.Error("a solution that could not be proved again has passed")
			}
		}
		check(t, begin(t, config, retry, "a").finish("solved 5").Unconfirmed())
		holds(t, config, "solved 5")
	}
}

func TestARetryThatIsCutOffLosesNoRow(t *testing.T) {
	for name, end := range map[string]func(*session){"interrupted": (*session).Abandon, "killed": (*session).kill} {
		for _, finished := range []bool{false, true} {
			t.Run(fmt.Sprint(name, finished), func(t *testing.T) {
				config := configIn(t)
				s := begin(t, config, false, "abc")
				check(t, s.give("gave_up 1", "gave_up 2", "solved 9"))
				if finished {
					check(t, s.Commit())
				} else {
					s.Abandon()
				}
				s = begin(t, config, true, "abc")
				check(t, s.give("solved 5"))
				end(s)
				if name == "interrupted" {
					holds(t, config, "solved 5", "gave_up 2", "solved 9")
				} else if _, err := Open(Config{Path: config.Path}, nil); !isRefusal(err) {
					t.Errorf("a new run would have destroyed the retry's rows (%v)", err)
				}
				s = begin(t, config, true, "abc").finish("failed", "solved 6", "failed")
				holds(t, config, "solved 5", "solved 6", "solved 9")
				if !slices.Equal(s.recalled, []recollection{{Stays: true}, {LowerBound: 2}, {Stays: true}}) {
					t.Errorf("recalled %+v", s.recalled)
				}
			})
		}
	}
}

func TestARetryThatHadRowsToAddLeavesTheFileUnfinished(t *testing.T) {
	config := configIn(t)
	begin(t, config, false, "a").finish("gave_up 1")
	s := begin(t, config, true, "abc")
	check(t, s.give("solved 5", "solved 6"))
	s.Abandon()
	if !hasBytes(config.Path + ".resume") {
		t.Error("the file looks whole")
	}
	begin(t, config, false, "abc").finish("solved 7")
	holds(t, config, "solved 5", "solved 6", "solved 7")
}

func TestARetryCompletesAGradedRow(t *testing.T) {
	for _, journal := range []bool{true, false} {
		config := configIn(t)
		if s := begin(t, config, false, "ab").finish("solved 3 incomplete", "solved 4 remaining"); s.incomplete() != 1 {
			t.Errorf("%d rows are incomplete", s.incomplete())
		}
		if !journal {
			check(t, os.Remove(pathsOf(config.Path).finishedJournal))
		}
		if s := begin(t, config, true, "ab").finish("solved 3 remaining", "solved 4 incomplete"); s.incomplete() != 0 {
			t.Errorf("%d rows are still incomplete", s.incomplete())
		}
		holds(t, config, "solved 3 remaining", "solved 4 remaining")
	}
}

// The row is as release 7a4a16c wrote it.
func TestTheChecksumOfAReleasedRowVouchesForItsBound(t *testing.T) {
	const row = `{"index":0,"id":"puzzle-d25d60ad3e51ffa7","kind":"puzzle","status":"gave_up","lower_bound":145,"error":"timed out after 10ms; trying every path of 145 moves takes about 0.1 seconds of search [80869ba9]"}` + "\n"
	board := solver.Board{Kind: solver.Puzzle, Rows: 6, Cols: 6, Cells: []byte{11, 28, 20, 26, 31, 14, 30, 17, 1, 8, 0, 15, 10, 18, 22, 6, 35, 4, 32, 13, 27, 5, 23, 34, 7, 29, 3, 9, 12, 21, 19, 2, 33, 24, 25, 16}}
	other := board.Clone()
	other.Cells[0], other.Cells[1], other.Cells[2] = other.Cells[1], other.Cells[2], other.Cells[0]
	for _, c := range []struct {
		row   string
		board solver.Board
		want  int
	}{{row, board, 145}, {row, other, 0}, {strings.Replace(row, "145", "999", 1), board, 0}} {
		config := configIn(t)
		check(t, os.WriteFile(config.Path, []byte(c.row), 0o600))
		s := begin(t, config, true, "")
		var record producer.Row
		check(t, s.Spare(sameBoard(c.board), "").Read(&record))
		if got := recollectionOf(&record); got.LowerBound != c.want {
			t.Errorf("%s gave %+v for %v", c.row, got, c.board.Cells)
		}
		s.Abandon()
	}
}

// sameBoard is records without end.
type sameBoard solver.Board

func (b sameBoard) Read(record *producer.Row) error {
	*record = producer.Row{Instance: solver.Instance{Board: solver.Board(b)}}
	return nil
}

func TestARetryThatIsCutOffVouchesForNoRowThatItHasNotReached(t *testing.T) {
	for _, journal := range []bool{true, false} {
		config := configIn(t)
		begin(t, config, false, "ab").finish("gave_up 1", "solved 3")
		check(t, os.WriteFile(config.Path, []byte(rowOf(0, "gave_up 1")+rowOf(1, "solved 5")), 0o600))
		if !journal {
			check(t, os.Remove(pathsOf(config.Path).finishedJournal))
		}
		s := begin(t, config, true, "ab")
		check(t, s.give("solved 7"))
		s.Abandon()
		if err := begin(t, config, false, "ab").give("failed", "solved 3"); !isRefusal(err) {
			t.Errorf("the edited row gave %v", err)
		}
		holds(t, config, "solved 7", "solved 5")
	}
}
