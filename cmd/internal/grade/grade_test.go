package grade_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/cmd/internal/grade"
	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// The members of a record for a board that DR solves, and for one that has no solution.
const (
	twoAway    = `"board":[[1,0,3],[4,2,5]]`
	unsolvable = `"board":[[2,1,3],[4,5,0]]`
)

// A sheet holds the grader's fields of each row, without those that are empty.
type sheet []string

func (s *sheet) Write(o *producer.Answer) error {
	*s = append(*s, strings.Join(strings.Fields(strings.Join(write.AdditionsOf(&o.Row).Extra, " ")), " "))
	return nil
}

func (*sheet) Flush() error { return nil }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// gradeRecords grades JSON objects, given without their braces, on a real server.
func gradeRecords(t *testing.T, o grade.Options, records ...string) (rows sheet, _ *grade.Tally) {
	t.Helper()
	t.Parallel()
	d := options.New()
	d.Grade, d.Timeout = o, o.Timeout
	d.Input.Stdin = strings.NewReader("{" + strings.Join(records, "}\n{") + "}\n")
	check(t, d.Validate())
	grader, err := d.Grader()
	check(t, err)
	reader, err := read.Open(nil, d.Input)
	check(t, err)
	fleet, err := local.Start(t.Context(), worker.Config{})
	check(t, err)
	defer fleet.Close()
	p, err := producer.New(t.Context(), fleet.Conn(), producer.Config{})
	check(t, err)
	check(t, grader.Run(t.Context(), p, grader.Join(reader), &rows))
	return rows, grader.Tally
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func summary(t *testing.T, tally *grade.Tally) []string {
	t.Helper()
	var text strings.Builder
	check(t, tally.WriteCSV(&text, write.Options{}))
	return strings.Fields(text.String())
}

func TestEachSampleGetsItsOwnVerdict(t *testing.T) {
	rows, _ := gradeRecords(t, grade.Options{MovesField: "a"},
		twoAway+`,"max_moves":1,"a":["Answer: D","LRDR","DR"]`,
		twoAway+`,"a":"LD"`,
		twoAway+`,"a":"DD"`,
	)
	expect(t, rows, `unsolved 1 ["unsolved","too_long","too_long"]`, "unsolved 4", "illegal 2")
}

func TestMeansLeaveOutWhatIsUnknown(t *testing.T) {
	_, tally := gradeRecords(t, grade.Options{MovesField: "a", NoSearch: true},
		twoAway+`,"a":"DR"`, twoAway+`,"a":"LRDR"`, twoAway+`,"a":"D"`, unsolvable+`,"a":"unsolvable"`)
	expect(t, summary(t, tally),
		"rows,optimal,longer,unsolved,illegal,unreadable,unknown,solve_rate,mean_length,mean_score",
		"4,1,0,1,0,0,2,0.5,3,0.5")
}

func TestPassRatesOfEachGroup(t *testing.T) {
	_, tally := gradeRecords(t, grade.Options{MovesField: "a", GroupBy: []string{"size"}},
		twoAway+`,"size":10,"a":["LRDR","DR"]`,
		twoAway+`,"size":10,"a":["DD","LRDR"]`,
		unsolvable+`,"size":9,"a":["LL","unsolvable"]`,
	)
	expect(t, summary(t, tally),
		"size,rows,optimal,longer,unsolved,illegal,unreadable,unknown,solve_rate,mean_length,mean_score,pass@1,pass@2,solve@1,solve@2",
		"9,1,0,0,1,0,0,0,0,,0,0.5,1,0.5,1",
		"10,2,0,1,0,1,0,0,0.5,4,0.25,0.25,0.5,0.75,1")
}

func TestAnInvalidRowHasNoGradeAndIsFlawed(t *testing.T) {
	rows, tally := gradeRecords(t, grade.Options{LengthField: "n"},
		twoAway+`,"n":2`, `"board":[[1,1,3],[4,5,0]],"n":2`, twoAway+`,"n":3`, twoAway, unsolvable+`,"n":-1`)
	expect(t, rows, "right", "", "wrong", "unreadable", "right")
	expect(t, tally.Hints(), `1 of 4 rows have no field "n"`)
	if got := tally.Flawed(); got != 3 {
		t.Errorf("%d rows are flawed, want 3", got)
	}
}

func TestAnswersAreJoinedByID(t *testing.T) {
	path := filepath.Join(t.TempDir(), "answers.jsonl")
	check(t, os.WriteFile(path, []byte(`{"id":"b","reply":"D"}
{"id":"stray","reply":"D"}
{"id":1,"reply":"UL"}
{"id":"b","reply":"R"}
`), 0o600))
	rows, tally := gradeRecords(t, grade.Options{Answers: path}, `"id":"1",`+twoAway, `"id":"b",`+twoAway, `"id":"c",`+twoAway)
	expect(t, rows, "illegal 1", `unsolved 1 ["unsolved","unsolved"]`, "unreadable")
	expect(t, tally.Hints(), "1 of 3 rows have no answer in --answers", "1 of the 4 answers belong to no row",
		"1 of 2 failed answers would solve their puzzle with --notation tile")
}

func answersFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestEachModelGetsItsOwnRow(t *testing.T) {
	path := answersFile(t, "answers.csv", "id,model,reply\nx,a,DR\nx,b,LRDR\nx,a,D\ny,b,DR\n")
	rows, tally := gradeRecords(t, grade.Options{Answers: path, GroupBy: []string{"model", "shape"}}, `"id":"x",`+twoAway, `"id":"y",`+twoAway)
	expect(t, rows, `optimal ["optimal","unsolved"] {"model":"a","shape":"2x3"}`, `longer 2 {"model":"b","shape":"2x3"}`, `optimal {"model":"b","shape":"2x3"}`)
	expect(t, summary(t, tally)[1:], "a,2x3,1,1,0,0,0,0,0,1,2,1,0.5,1,0.5,1", "b,2x3,2,1,1,0,0,0,0,1,3,0.75,,,,")
}

func TestABoardWithoutAnIDTakesNoAnswerThatNamesAnother(t *testing.T) {
	path := answersFile(t, "answers.csv", "id,reply\ny,DR\n")
	rows, _ := gradeRecords(t, grade.Options{Answers: path}, twoAway, `"id":"y",`+twoAway)
	expect(t, rows, "unreadable", "optimal")
}

func TestBoardsWithoutIDsAreJoinedByOrder(t *testing.T) {
	path := answersFile(t, "answers.csv", "id,reply\nx,DR\ny,DD\n")
	rows, _ := gradeRecords(t, grade.Options{Answers: path}, twoAway, twoAway, twoAway)
	expect(t, rows, "optimal", "illegal 2", "unreadable")
}

func TestATrustedLengthIsNotSearched(t *testing.T) {
	rows, tally := gradeRecords(t, grade.Options{MovesField: "a", ShortestField: "n"},
		twoAway+`,"n":1,"a":"DR"`, // a search would call this optimal
		twoAway+`,"n":4,"a":"DR"`,
		twoAway+`,"a":"LRDR"`,
		twoAway+`,"n":2,"max_moves":1,"a":"-1"`,
	)
	expect(t, rows, "longer 1", "optimal", "longer 2", "optimal")
	expect(t, tally.Hints(), `in 2 of 4 rows the field "n" was not trusted, since it is no length or an answer beats it`)
}

func TestEndState(t *testing.T) {
	const level = `"board":["#####","#   #","# $ #","#.@ #","#####"]`
	rows, _ := gradeRecords(t, grade.Options{MovesField: "a", EndState: true},
		twoAway+`,"a":"LL"`, twoAway+`,"a":"UL","notation":"tile"`, twoAway, `"board":["R.O"],"a":"R"`, level+`,"a":"U"`)
	expect(t, rows,
		`illegal 3 2 [[0,1,3],[4,2,5]] false "DR"`,
		`optimal [[1,2,3],[4,5,0]] false "DR"`,
		`unreadable 2 [[1,0,3],[4,2,5]] false "DLR"`,
		`optimal ["..O"] false "DLRU"`,
		`unsolved -1 ["#####","# $ #","# @ #","#. #","#####"] true "DLR"`)
}

func TestADeadEndIsMarkedAndAWonBoardIsSolved(t *testing.T) {
	rows, _ := gradeRecords(t, grade.Options{MovesField: "a"},
		`"board":["#####","#   #","# $ #","#.@ #","#####"],"a":"U"`, unsolvable+`,"a":"L"`, `"board":["..O"],"a":"Answer: none"`)
	expect(t, rows, "unsolved -1", "unsolved -1", "optimal")
}

func TestMarkdownHasIntervalsAndKeepsTextAsText(t *testing.T) {
	records := slices.Repeat([]string{twoAway + `,"m":"<b>|x","a":"DR"`}, 8)
	_, tally := gradeRecords(t, grade.Options{MovesField: "a", GroupBy: []string{"m"}},
		append(records, twoAway+`,"m":"<b>|x","a":"LRDR"`, twoAway+`,"m":"<b>|x","a":"D"`)...)
	var text strings.Builder
	check(t, tally.WriteMarkdown(&text))
	expect(t, strings.Split(text.String(), "\n")[2:3], `| \<b\>\|x | 10 | 80.0% (49.0–94.3) | 90.0% (59.6–98.2) | 10.0% | 10.0% | 0% | 0% | 0.850 |`)
}

func TestAPlotIsXMLThatNamesEachGroup(t *testing.T) {
	_, tally := gradeRecords(t, grade.Options{MovesField: "a", GroupBy: []string{"m", "length"}, Plot: true},
		twoAway+`,"m":"<b>&","a":"DR"`, `"board":[[1,2,3],[4,0,5]],"m":"<b>&","a":"L"`, unsolvable+`,"m":"other","a":"D"`)
	var text bytes.Buffer
	check(t, tally.WritePlot(&text))
	var plot struct {
		Texts  []string   `xml:"text"`
		Points []struct{} `xml:"circle"`
	}
	check(t, xml.Unmarshal(text.Bytes(), &plot))
	if !slices.Contains(plot.Texts, "<b>&") || !slices.Contains(plot.Texts, "other") || len(plot.Points) != 2 {
		t.Errorf("the plot has %d points and the texts %q", len(plot.Points), plot.Texts)
	}
}

func TestTheTimeoutBoundsAReplay(t *testing.T) {
	// The marbles cross the board at each tilt, and miss the hole in its corner. All tilts would take many seconds.
	cells := strings.Repeat("R", 20) + strings.Repeat(".", 40*40-21) + "O"
	board := solver.Board{Kind: solver.Marble, Rows: 40, Cols: 40, Cells: []byte(cells)}
	long := fmt.Sprintf(`"board":%s,"a":"%s"`, board.AppendRows(nil), strings.Repeat("LR", 1_500_000))
	rows, _ := gradeRecords(t, grade.Options{MovesField: "a", Score: true, EndState: true, Timeout: time.Millisecond}, long)
	expect(t, rows, "false 0")
}

func TestTooManySamplesMakeARowInvalid(t *testing.T) {
	list := func(element string) string {
		return twoAway + `,"a":[` + strings.Repeat(element+",", 10_000) + element + "]"
	}
	rows, _ := gradeRecords(t, grade.Options{MovesField: "a"}, list(`"DR"`), list(`"U"`))
	expect(t, rows, "", "illegal 1")
}
