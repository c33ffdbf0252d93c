package read_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
)

// A choppy pipe gives its text in pieces of random length, with long pauses between them.
type choppy struct {
	text string
	rng  *rand.Rand
}

func (c *choppy) Read(p []byte) (int, error) {
	if c.text == "" {
		return 0, io.EOF
	}
	time.Sleep(time.Duration(c.rng.IntN(5000)) * time.Millisecond) // on the bubble's clock
	n := copy(p, c.text[:min(len(c.text), 1+c.rng.IntN(1+c.rng.IntN(40)))])
	c.text = c.text[n:]
	return n, nil
}

func TestRowsDoNotDependOnTiming(t *testing.T) {
	t.Parallel()
	for i, f := range loadForms(t) {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) { checkTiming(t, f, rand.New(rand.NewPCG(13, uint64(i)))) })
		})
	}
}

func checkTiming(t *testing.T, f form, rng *rand.Rand) {
	t.Helper()
	f.options.Keep, f.options.Columns = true, true
	for _, content := range []string{f.content, disguises["CRLF"](f.content), disguises["UTF-16LE"](f.content), gzipped(f.content)} {
		through := func(in io.Reader) string {
			f.options.Stdin = in
			rows, err := pass(f.options, write.Options{Format: write.CSV})
			return fmt.Sprint(rows, err)
		}
		whole := through(io.MultiReader(strings.NewReader(content)))
		for range 3 {
			if cut := through(&choppy{content, rng}); cut != whole {
				t.Fatalf("%q in one piece gives\n%s\nand in several\n%s", content, whole, cut)
			}
		}
		// A file is refused before its first row, and a pipe only where the cause shows.
		if file := through(strings.NewReader(content)); file != whole && !strings.HasPrefix(f.want[len(f.want)-1], "error") {
			t.Fatalf("%q as a pipe gives\n%s\nand as a file\n%s", content, whole, file)
		}
	}
}

func TestAPlanReadsAsItsFileDid(t *testing.T) {
	t.Parallel()
	for _, f := range loadForms(t) {
		path := save(t, f.content)
		r, err := read.Open([]string{path}, f.options)
		if err != nil {
			continue // TestForms has checked the refusal
		}
		f.options.Plan, _ = r.Plan()
		again, err := read.Open([]string{path}, f.options)
		if err != nil {
			t.Errorf("%s with %q: %v", f.name, f.options.Flags(), err)
			continue
		}
		if second, _ := again.Plan(); second != f.options.Plan {
			t.Errorf("%s: the flags %q give the plan %q", f.name, f.options.Flags(), second.Flags())
		}
		t.Run(f.name, func(t *testing.T) { expect(t, readAll(f.options, path), f.want...) })
		if err := errors.Join(r.Close(), again.Close()); err != nil {
			t.Error(err)
		}
	}
}

func TestAKnownFieldCountsInAnyRecord(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		`"maxMoves":2`:                       a + "<=2",
		`"Max Moves":2,"GOAL":"first"`:       a + ">" + first + "<=2",
		`"ID":7`:                             "7=" + a,
		`"goal_state":"012345678"`:           `error: "goal_state" holds a different board…--goal-field…`,
		`"end":"012345678"`:                  `error: "end" holds a different board…`,
		`"meta":{"target":"012345678"}`:      `error: "meta.target" holds a different board…`,
		`"target":"snail"`:                   `error: "target" names a layout…`,
		`"rows":1,"cols":9`:                  "error: …--shape 1x9…",
		`"copy":"1 0 3/4 2 5/7 8 6","n":102`: a,
	} {
		for _, before := range []int{0, 1, 99, 100, 1000} {
			text := strings.Repeat(`{"board":"103425786","meta":{},"end":null}`+"\n", before) + `{"board":"103425786",` + fields + "}\n"
			for _, in := range []io.Reader{strings.NewReader(text), io.MultiReader(strings.NewReader(text))} {
				got := readAll(read.Options{Stdin: in})
				expect(t, got[len(got)-1:], want)
			}
		}
	}
}

func TestAFileThatCannotBeReadGetsOneMessage(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"Dear reader, hello.":     "error: …100 of 100 records…--format…",
		`{"question":"why"}`:      `error: …100 of 100 records…"question"…--board-field…`,
		`{"board":[1,2,3,0,4,5]}`: "error: …6 cells…--shape…",
		"1 2 3 0 4 5":             "error: …6 cells…--shape…",
	} {
		expect(t, readAll(read.Options{}, save(t, strings.Repeat(line+"\n", 1000))), want)
	}
}

func TestWhatIsPassedOverOrHintedIsLogged(t *testing.T) {
	t.Parallel()
	const grid, other, apart = "1 0 3\n4 2 5\n7 8 6\n\n", "0 1 3\n4 2 5\n7 8 6\n\n", "0 3 1\n4 2 5\n7 8 6\n\n"
	for content, want := range map[string]string{
		"My boards\n" + grid:                       "for a title",
		grid + "THE END\n":                         "closing line",
		"# 1 0 3 4 2 5 7 8 6\n" + grid:             "could be a record",
		`// {"board":1}` + "\n" + `{"board":1230}`: "could be a record",
		"id,board\n1,103425786\n# 2,1034257\n":     "could be a record",
		"id,board\n1,103425786\nid,board\n":        "repeats the header",
		grid + other + other + grid:                "",
		grid + other:                               "--goal-field 2",
		"My notes\n1 2\nand 3 4 5 6\n":             "",
		grid + apart:                               "",
		"2\n" + grid + other:                       "",
		"# my boards\n103425786\n":                 "",
	} {
		var log strings.Builder
		readAll(read.Options{Log: zerolog.New(&log).Level(zerolog.WarnLevel)}, save(t, content))
		if !strings.Contains(log.String(), want) || want == "" && log.Len() > 0 {
			t.Errorf("%q logs %q, want %q", content, log.String(), want)
		}
	}
}

// Whoever types in a board or two has the answers already, so a slight sign of another goal is only logged.
func TestASlightDoubtStopsAFileAndNotAPipe(t *testing.T) {
	t.Parallel()
	for content, flag := range map[string]string{
		"14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3\n": "--goal first",
		"125340678\n":            "--goal first",
		"612483705\n876543210\n": "--goal-field 2",
		"123560784\n123586074\n": "--goal-field 2",
		"103425786\n123405678\n": "--goal-field 2",
	} {
		expect(t, readAll(read.Options{}, save(t, content)), "error: …With "+flag+", line 1 is…With --goal last…")
		var log strings.Builder
		typed := readAll(read.Options{Stdin: io.MultiReader(strings.NewReader(content)), Log: zerolog.New(&log)})
		expect(t, typed, readText(content)...)
		expect(t, readAll(read.Options{Independent: true}, save(t, content)), typed...)
		if !strings.Contains(log.String(), flag) {
			t.Errorf("%q logs %q, want %s", content, log.String(), flag)
		}
	}
}

func TestTwoShuffledBoardsAreTwoPuzzles(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"123456708\n123456078\n", "103425786\n867254301\n", "867254301\n647850321\n", "612483705\n820163475\n"} {
		expect(t, readAll(read.Options{}, save(t, content)), readAll(read.Options{Independent: true}, save(t, content))...)
	}
}

func TestGoalFile(t *testing.T) {
	t.Parallel()
	boards := save(t, "103425786\n")
	for content, want := range map[string]string{
		"3\n0 1 2\n3 4 5\n6 7 8\n": a + ">" + first,
		"Goal:\n012345678\n":       a + ">" + first,
		"1 0\n3 2\n":               "!1 the goal is 2x2…",
		"012345678\n123456780\n":   "error: --goal-file: it holds more than one board",
		"":                         "error: --goal-file: it holds no board",
		"012345677":                "error: --goal-file: line 1: tile 7…",
	} {
		expect(t, readAll(read.Options{Plan: read.Plan{GoalFile: save(t, content)}}, boards), want)
	}
}
