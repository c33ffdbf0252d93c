package read_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

func randomPuzzle(rng *rand.Rand, rows, cols int) solver.Board {
	board := solver.Board{Kind: solver.Puzzle, Rows: rows, Cols: cols}
	for _, tile := range rng.Perm(rows * cols) {
		board.Cells = append(board.Cells, byte(tile))
	}
	return board
}

// randomMarble returns a board as the contests have them, with a border.
func randomMarble(rng *rand.Rand, rows, cols int) solver.Board {
	board := solver.Board{Kind: solver.Marble, Rows: rows, Cols: cols, Cells: bytes.Repeat([]byte("#"), rows*cols)}
	for i, place := range rng.Perm((rows - 2) * (cols - 2)) {
		cell := "#..."[rng.IntN(4)]
		if i < 3 {
			cell = "ROB"[i]
		}
		board.Row(1 + place/(cols-2))[1+place%(cols-2)] = cell
	}
	return board
}

// join spells a board with one separator between tiles and one between rows.
func join(board solver.Board, tiles, rows string) string {
	return strings.NewReplacer(" ", tiles, "/", rows).Replace(spell(board))
}

func nested(board solver.Board) string {
	if board.Kind == solver.Marble {
		return `["` + join(board, "", `","`) + `"]`
	}
	return "[[" + join(board, ",", "],[") + "]]"
}

// A workload is a form in which large files come.
type workload struct {
	name, header string
	kind         solver.Kind
	row          func(id int, board solver.Board) string
}

func nativeRow(id int, board solver.Board) string {
	return fmt.Sprintf(`{"id":%d,"board":%s}`, id, nested(board))
}

var workloads = []workload{
	{"jsonl/eight", "", solver.Puzzle, nativeRow},
	{"jsonl/marble", "", solver.Marble, nativeRow},
	{"jsonl/flat", "", solver.Puzzle, func(_ int, b solver.Board) string { return `{"state": [` + join(b, ", ", ", ") + `]}` }},
	{"csv/digits", "id,board\n", solver.Puzzle, func(id int, b solver.Board) string { return fmt.Sprint(id, ",", join(b, "", "")) }},
	{"csv/quoted", "id,board\n", solver.Puzzle, func(id int, b solver.Board) string { return fmt.Sprint(id, `,"`, join(b, ",", ","), `"`) }},
	{"csv/cells", "id,a,b,c,d,e,f,g,h,i\n", solver.Puzzle, func(id int, b solver.Board) string { return fmt.Sprint(id, ",", join(b, ",", ",")) }},
	{"csv/marble", "id,board\n", solver.Marble, func(id int, b solver.Board) string { return fmt.Sprint(id, ",", spell(b)) }},
	{"text/lines", "", solver.Puzzle, func(_ int, b solver.Board) string { return join(b, " ", " ") }},
	{"text/grids", "", solver.Puzzle, func(_ int, b solver.Board) string { return join(b, " ", "\n") }},
	{"text/marble", "", solver.Marble, func(_ int, b solver.Board) string { return "10 10\n" + join(b, "", "\n") }},
}

// An endless text repeats itself.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

// open returns a function that reads one record, for ever.
func (w workload) open(tb testing.TB, keep bool) (r *read.Reader, next func() *producer.Row) {
	tb.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	var rows strings.Builder
	for id := range 2000 {
		board := randomPuzzle(rng, 3, 3)
		if w.kind == solver.Marble {
			board = randomMarble(rng, 10, 10)
		}
		rows.WriteString(w.row(100_000+id, board) + "\n")
	}
	r, err := read.Open(nil, read.Options{Keep: keep, Stdin: io.MultiReader(strings.NewReader(w.header+rows.String()), &endless{text: rows.String()})})
	if err != nil {
		tb.Fatal(err)
	}
	rec := new(producer.Row)
	return r, func() *producer.Row {
		if err := r.Read(rec); err != nil || rec.Invalid != "" {
			tb.Fatal(err, rec.Invalid)
		}
		return rec
	}
}

func BenchmarkRead(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			_, next := w.open(b, false)
			for range 200 { // the first records are judged, once
				next()
			}
			b.ReportAllocs()
			for b.Loop() {
				next()
			}
		})
	}
}

// writing returns a function that writes one row.
func writing(tb testing.TB, format string, keep bool) (w *write.Writer, writeRow func()) {
	tb.Helper()
	r, next := workloads[0].open(tb, keep)
	o := write.Options{Format: format}
	if keep {
		o.Keep = r.Schema()
	}
	w, err := write.NewWriter(io.Discard, o)
	if err != nil {
		tb.Fatal(err)
	}
	answer := &producer.Answer{Index: 100_000, Row: *next(), Result: solver.Result{Status: solver.Solved, Moves: "DRDLUURDLLDRRULURDDLUR"}}
	return w, func() {
		answer.Index++
		if err := w.Write(answer); err != nil {
			tb.Fatal(err)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, format := range write.Formats() {
		for _, keep := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/keep=%t", format, keep), func(b *testing.B) {
				w, writeRow := writing(b, format, keep)
				b.ReportAllocs()
				b.ResetTimer()
				for range b.N { // b.Loop would leave out Close, where Parquet is made
					writeRow()
				}
				if err := w.Close(); err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}

func TestRowsAllocateNothing(t *testing.T) {
	for _, w := range workloads {
		_, next := w.open(t, true)
		if allocs := testing.AllocsPerRun(1000, func() { next() }); allocs > 0 {
			t.Errorf("reading %s: %v allocations a row", w.name, allocs)
		}
	}
	for _, format := range []string{"jsonl", "csv"} {
		_, writeRow := writing(t, format, true)
		if allocs := testing.AllocsPerRun(1000, writeRow); allocs > 0 {
			t.Errorf("writing %s: %v allocations a row", format, allocs)
		}
	}
}
