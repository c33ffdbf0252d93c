package read_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/solver"
)

// property runs check with each of some fixed seeds.
func property(t *testing.T, seeds uint64, check func(*rand.Rand)) {
	t.Helper()
	t.Parallel()
	for seed := range seeds {
		check(rand.New(rand.NewPCG(seed, 5)))
		if t.Failed() {
			t.Fatal("with seed", seed)
		}
	}
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// someCount is mostly small, where one form is likeliest to pass for another.
func someCount(rng *rand.Rand) int {
	return pick(rng, 1+rng.IntN(10), 1+rng.IntN(10), 16, 95+rng.IntN(30))
}

func randomBoard(rng *rand.Rand) solver.Board {
	if rng.IntN(2) == 0 {
		return randomMarble(rng, 3+rng.IntN(8), 5+rng.IntN(6))
	}
	return randomPuzzle(rng, 1+rng.IntN(5), 2+rng.IntN(4))
}

// readText states the goal, since a few shuffled boards can suggest another by chance.
func readText(text string) []string {
	return readAll(read.Options{Stdin: strings.NewReader(text), Plan: read.Plan{Goal: "last"}})
}

func TestContestTextReadsBack(t *testing.T) {
	property(t, 300, func(rng *rand.Rand) {
		count, marbles, gap := someCount(rng), rng.IntN(3), pick(rng, "\n", "\n\n", " \n")
		text, want := pick(rng, "", fmt.Sprintln(count)), []string{}
		for range count {
			board := randomPuzzle(rng, 3, 3)
			if rng.IntN(2) < marbles {
				board = randomMarble(rng, 3+rng.IntN(8), 5+rng.IntN(6))
				text += fmt.Sprintln(board.Rows, board.Cols)
			}
			text, want = text+join(board, " ", "\n")+gap, append(want, spell(board))
		}
		expect(t, readText(strings.ReplaceAll(text, "\n", pick(rng, "\n", "\r\n"))), want...)
		if t.Failed() {
			t.Logf("%.200q", text)
		}
	})
}

func TestSquarePuzzlesReadBack(t *testing.T) {
	forms := []struct{ header, row, tiles, rows string }{
		{"", "%[2]s\n", " ", " "},
		{"", "%[2]s\n", ",", ","},
		{"", "%[2]s\n", "\t", "\n"},
		{"", "%[2]s\n\n", ",", "\n"},
		{"", "%[2]s\n", " ", "/"},
		{"", "%[3]d\n%[2]s\n", " ", "\n"},
		{"", "(%[2]s)\n", ", ", ", "},
		{"", "[[%[2]s]]\n", " ", "]\n ["},
		{"", "p%d %[2]s\n", " ", " "},
		{"", "%d,%[2]s,hard\n", ",", ","},
		{"n,state\n", "%d,\"[[%[2]s]]\"\n", " ", "]\n ["},
		{"n;Board\n", "%d;%[2]s\n", ",", ","},
		{"", `{"n":%d,"tiles":[%[2]s]}` + "\n", ", ", ", "},
	}
	property(t, 150, func(rng *rand.Rand) {
		form, side := pick(rng, forms...), 3+rng.IntN(3)
		blank := pick(rng, "0", "0", "-1", "x", "_", "null", fmt.Sprint(side*side))
		if form.row[0] == '{' {
			blank = pick(rng, "0", "-1", "null")
		}
		text, want := form.header, []string{}
		for i := range someCount(rng) {
			board := randomPuzzle(rng, side, side)
			tiles := strings.NewReplacer(" 0 ", " "+blank+" ").Replace(" " + join(board, " ", " / ") + " ")
			tiles = strings.NewReplacer(" / ", form.rows, " ", form.tiles).Replace(strings.TrimSpace(tiles))
			text, want = text+fmt.Sprintf(form.row, 100+i, tiles, side), append(want, spell(board))
		}
		got := readText(text)
		for i := range got {
			got[i] = got[i][strings.IndexByte(got[i], '=')+1:]
		}
		expect(t, got, want...)
		if t.Failed() {
			t.Logf("%.200q", text)
		}
	})
}

// A line that is lost or doubled costs one board. By chance, that can be the next.
func TestASlipCostsOneGrid(t *testing.T) {
	property(t, 100, func(rng *rand.Rand) {
		var rows, want []string
		for range 20 {
			board := randomPuzzle(rng, 3, 3)
			rows, want = append(rows, strings.Split(spell(board), "/")...), append(want, spell(board))
		}
		at := rng.IntN(len(rows) - 12)
		rows = slices.Replace(rows, at, at+1, pick(rng, nil, []string{rows[at], rows[at]}, []string{"1 1 1"})...)
		got := slices.DeleteFunc(readText(strings.Join(rows, "\n")), func(board string) bool { return board[0] == '!' })
		after := len(want) - at/3 - 2
		expect(t, got[:at/3], want[:at/3]...)
		if len(got) < len(want)-1 || len(got) > len(want) {
			t.Fatalf("%d boards became %d", len(want), len(got))
		}
		expect(t, got[len(got)-after:], want[len(want)-after:]...)
	})
}

func randomJSON(rng *rand.Rand, depth int) string {
	switch {
	case depth == 0 || rng.IntN(2) == 0:
		return pick(rng, "null", "true", "-7", "2.5", "9007199254740993", `""`, `"a,\"b\"\n#c"`, `"=é😀"`)
	case rng.IntN(2) == 0:
		return pick(rng, "[]", "["+randomJSON(rng, depth-1)+"]", "["+randomJSON(rng, depth-1)+","+randomJSON(rng, depth-1)+"]")
	}
	return `{"z":` + randomJSON(rng, depth-1) + `,"a":` + randomJSON(rng, depth-1) + "}"
}

func randomRows(rng *rand.Rand) (rows []string) {
	for i := range 1 + rng.IntN(6) {
		board, goal := randomBoard(rng), "null"
		if board.Kind == solver.Puzzle && rng.IntN(2) == 0 {
			goal = nested(randomPuzzle(rng, board.Rows, board.Cols))
		}
		rows = append(rows, fmt.Sprintf(`{"x":%s,"id":"p%d","board":%s,"goal":%s,"max_moves":%s}`,
			randomJSON(rng, 3), i, nested(board), goal, pick(rng, "null", "0", "12")))
	}
	return rows
}

func TestOutputReadsBackAsInput(t *testing.T) {
	property(t, 60, func(rng *rand.Rand) {
		input := strings.Join(randomRows(rng), "\n")
		want := readText(input)
		for range 3 {
			keep := rng.IntN(3) > 0
			input = convert(t, input, keep, write.Options{
				Format: pick(rng, write.JSONLines, write.JSON, write.CSV, write.TSV, write.Parquet), Notation: pick(rng, write.Notations()...), States: rng.IntN(2) == 0, Instances: !keep,
			})
			expect(t, readText(input), want...)
		}
	})
}

func TestRecordsSurviveParquet(t *testing.T) {
	property(t, 60, func(rng *rand.Rand) {
		rows := randomRows(rng)
		twice := convert(t, convert(t, strings.Join(rows, "\n"), true, toParquet), true, toParquet)
		for i := range rows {
			rows[i] = strings.TrimSuffix(rows[i], "}") + `,"previous_previous_fewest_index":…`
		}
		// A whole number among fractions becomes one.
		expect(t, lines(strings.ReplaceAll(convert(t, twice, true, write.Options{}), "-7.0", "-7")), rows...)
	})
}
