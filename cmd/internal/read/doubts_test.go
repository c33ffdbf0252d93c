package read_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// scramble walks the blank of a square away from a layout, and never straight back.
func scramble(rng *rand.Rand, from solver.Layout, side, steps int) string {
	tiles := from.Tiles(side, side)
	for blank, last := slices.Index(tiles, 0), -1; steps > 0; {
		next := blank + pick(rng, -1, 1, -side, side)
		if next != last && next >= 0 && next < len(tiles) && (next/side == blank/side || next%side == blank%side) {
			tiles[blank], tiles[next], blank, last, steps = tiles[next], 0, next, blank, steps-1
		}
	}
	return fmt.Sprintf(`{"board":"%d"}`+"\n", tiles)
}

func TestAnotherGoalIsToldFromTheDefaultOne(t *testing.T) {
	property(t, 90, func(rng *rand.Rand) {
		from, side := pick(rng, solver.Layouts()...), 3+rng.IntN(3)
		count, steps := 8+rng.IntN(120), 5+rng.IntN(5)
		if from == solver.Last {
			count, steps = someCount(rng), pick(rng, steps, 30, 300)
		}
		var text strings.Builder
		for range count {
			text.WriteString(scramble(rng, from, side, steps))
		}
		got := readAll(read.Options{Stdin: strings.NewReader(text.String())})
		if from != solver.Last {
			expect(t, got, "error: the goal is probably not last…With --goal "+string(from)+", line 1…")
		} else if len(got) != count || strings.HasPrefix(got[count-1], "error") {
			t.Errorf("%d boards gave %.300q", count, got)
		}
	})
}

func TestSortedBoardsSuggestNoGoal(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	var rows []string
	for range 5000 {
		rows = append(rows, scramble(rng, solver.Last, 3, 60+rng.IntN(2)))
	}
	slices.Sort(rows)
	if got := readAll(read.Options{Stdin: strings.NewReader(strings.Join(rows[:150], ""))}); len(got) != 150 {
		t.Errorf("got %.300q", got)
	}
}

func TestAPipeStopsWhereItsGoalShows(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	for range 300 {
		text.WriteString(scramble(rng, solver.First, 4, 20))
	}
	got := readAll(read.Options{Stdin: io.MultiReader(strings.NewReader(text.String()))})
	expect(t, got[99:], "error: the goal is probably not last…")
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, all := t.TempDir(), fstest.MapFS{}
	for name, content := range files {
		all[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(dir, all); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFilesAreJudgedTogether(t *testing.T) {
	t.Parallel()
	dir := folderOf(t, map[string]string{"a.txt": "103425786", "b.txt": "013425786", "target.txt": "012345678"})
	expect(t, readAll(read.Options{}, dir), "error: …With --goal-file …target.txt…, line 1 is [[1,0,3],[4,2,5],[7,8,6]] with the goal [[0,1,2],…")
	expect(t, readAll(read.Options{Plan: read.Plan{GoalFile: dir + "/target.txt"}}, dir), "a.txt="+a+">"+first, "b.txt="+b+">"+first)

	dir = folderOf(t, map[string]string{"1": "142305678", "2": "312645708", "3": "125340678", "4": "102345678"})
	expect(t, readAll(read.Options{}, dir), "error: the goal is probably not last…")

	dir = folderOf(t, map[string]string{"1": "103425786", "2": "Dear reader."})
	expect(t, readAll(read.Options{}, dir), "error: …hold no board…")
}

func TestMatchesAcrossBatches(t *testing.T) {
	t.Parallel()
	const count = 1500
	padding := strings.Repeat("-", 800)
	text := strings.Repeat("<1 0 3\n4 2 5\n"+padding+"\n7 8 6>\n", count)
	o, records := read.Options{Stdin: strings.NewReader(text), Plan: read.Plan{BoardPattern: `<([^>]*)>`, Goal: "last"}}, 0
	err := each(nil, o, func(_ *read.Reader, rec *producer.Row) {
		if describe(rec) != a || rec.Line != int64(1+4*records) {
			t.Fatalf("record %d is %s in line %d", records, describe(rec), rec.Line)
		}
		records++
	})
	if err != nil || records != count {
		t.Errorf("%d records, and %v", records, err)
	}
}

func TestEveryRecordKnowsItsLine(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"\n{\"board\":\"103425786\"}\n\n# c\n{\"board\":\"013425786\"}":              "[2 5]",
		"{\r\n\"board\":\"103425786\"\r\n}\r\n\r\n{\r\n\"board\":\"013425786\"\r\n}": "[1 5]",
		"[\n{\"board\":\"103425786\"},\n\n{\"board\":\"013425786\"}]":                "[1 2]",
		"Title\nid,board\n1,\"1 0 3\n4 2 5\n7 8 6\"\n\n2,013425786":                  "[3 7]",
		"2\n3 7\n#######\n#O..BR#\n#######\n3 7\n#######\n#O..BR#\n#######\n":        "[2 6]",
		"; 0\n#####\n#@$.#\n#####\n\n; 1\n#####\n#.$@#\n#####\n":                     "[2 7]",
	} {
		path, lines := save(t, content), []int64{}
		err := each([]string{path}, read.Options{}, func(_ *read.Reader, rec *producer.Row) {
			if rec.File == path {
				lines = append(lines, rec.Line)
			}
		})
		if got := fmt.Sprint(lines); err != nil || got != want {
			t.Errorf("%q has records in lines %s, want %s; %v", content, got, want, err)
		}
	}
}

func TestSeparateRequestsAreNeverKeptWaiting(t *testing.T) {
	t.Parallel()
	o := read.Options{Independent: true, Field: "reply", Plan: read.Plan{Format: "jsonl", BoardField: "board"}}
	synctest.Test(t, func(t *testing.T) {
		typeIn(t, o, []string{`{"puzzle":"103425786"}` + "\n", `!1 the record has no field "board"…`, `{"board":"013425786"}` + "\n", b})
	})
}
