package write_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

var seeds = flag.Uint64("seeds", 200, "how many files to write and read back")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pick[T any](random sample.Source, choices ...T) T { return choices[random.IntN(len(choices))] }

// boardsOfOneShape returns a maker of them. Thin boards, and those with a square number of cells, are the likeliest to be misread.
func boardsOfOneShape(random sample.Source) func() solver.Instance {
	rows, cols := 1+random.IntN(10), 1+random.IntN(10)
	if n := pick(random, 2, 3, 4, 9, 16, 25); random.IntN(2) == 0 {
		shape := pick(random, [2]int{n, 1}, [2]int{1, n}, [2]int{2, 8})
		rows, cols = shape[0], shape[1]
	}
	switch game := random.IntN(5); {
	case game == 0:
		return func() solver.Instance { return random.Sokoban(rows+4, cols+4, 1, 30) }
	case game < 3 && rows*cols >= 3:
		return func() solver.Instance { return random.Marble(rows, cols, "RO") }
	}
	return func() solver.Instance {
		in := random.Shuffled(rows, cols)
		in.Goal = pick(random, nil, nil, random.Shuffled(rows, cols).Cells, solver.First.Tiles(rows, cols))
		return in
	}
}

// randomInput returns JSON lines whose ids are of the kinds that formats mangle.
func randomInput(random sample.Source, oneShape bool) string {
	ids := pick(random,
		[]string{""}, []string{"%d", "-%d", ""}, []string{"9007199254740993%d", ""}, []string{"%d", `"p%d"`},
		[]string{`"-k%d"`, `"=A%d"`, `"'=%d"`, `"'%d"`, `"a,\"b\"\t%d\n#c"`, `"#%d"`, `"é😀%d"`, `"00%d"`, `"@%d"`, ""})
	var text strings.Builder
	next := boardsOfOneShape(random)
	for i := range pick(random, 1, 2, 3, 4, 9, 120) {
		if !oneShape {
			next = boardsOfOneShape(random)
		}
		in := next()
		fmt.Fprintf(&text, `{"board":%s`, in.AppendRows(nil))
		if id := pick(random, ids...); id != "" {
			fmt.Fprintf(&text, `,"id":`+id, i+1)
		}
		if in.Cells = in.Goal; in.Goal != nil {
			fmt.Fprintf(&text, `,"goal":%s`, in.AppendRows(nil))
		}
		text.WriteString(pick(random, "}\n", "}\n", `,"max_moves":0}`+"\n", `,"max_moves":12,"note":[1,"a"]}`+"\n"))
	}
	return text.String()
}

// each visits the records of a file, and describes them. Formats of text tell no number from its digits, so neither does that.
func each(t *testing.T, r *read.Reader, visit func(*producer.Row)) (described []string) {
	t.Helper()
	defer r.Close()
	for rec := new(producer.Row); ; visit(rec) {
		err := r.Read(rec)
		if errors.Is(err, io.EOF) {
			return described
		}
		check(t, err)
		in, id := rec.Instance, string(rec.ID)
		if text, err := strconv.Unquote(id); err == nil {
			id = text
		}
		if in.Goal == nil && in.Kind == solver.Puzzle {
			in.Goal = solver.Last.Tiles(in.Rows, in.Cols)
		}
		described = append(described, fmt.Sprintf("%q %v %s %v %v %s", id, in.Kind, in.AppendRows(nil), in.Goal, in.Limit, rec.Invalid))
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	t.Parallel()
	names := []string{"a.jsonl", "a.json", "a.csv", "a.tsv", "a.parquet", "a.npz", "a.jsonl.gz", "a.json.zst", "a.csv.zst", "a.tsv.gz"}
	for seed := range *seeds {
		random, path := sample.New(seed), filepath.Join(t.TempDir(), names[seed%uint64(len(names))])
		format, err := write.FormatOf("-o", path, "", write.Formats())
		check(t, err)
		input, keep := randomInput(random, format == write.NPZ), random.IntN(2) == 0
		r, err := read.Open(nil, read.Options{Stdin: strings.NewReader(input), Keep: keep, Columns: true, Independent: true})
		check(t, err)
		// Results name their boards only in an .npz file. Otherwise those come from --keep or from gen.
		o := write.Options{Format: format, Instances: !keep && (format != write.NPZ || random.IntN(2) == 0)}
		if keep {
			o.Keep = r.Schema()
		}
		file, err := outfile.Open(outfile.Config{Path: path}, nil)
		check(t, err)
		w, err := write.NewWriter(file, o)
		check(t, err)
		want := each(t, r, func(rec *producer.Row) {
			check(t, w.Write(&producer.Answer{Row: *rec, Result: solver.Result{Status: solver.GaveUp}}))
		})
		check(t, errors.Join(w.Close(), file.Commit()))

		// Random boards may happen to suggest another goal. A stated one leaves each row its own.
		if r, err = read.Open([]string{path}, read.Options{Plan: read.Plan{Goal: "last"}}); err != nil {
			t.Fatalf("seed %d, %s of\n%.600s\n%v", seed, path, input, err)
		}
		if got := each(t, r, func(*producer.Row) {}); !slices.Equal(got, want) {
			text, _ := os.ReadFile(path)
			t.Fatalf("seed %d, %s:\n got %.300q\nwant %.300q\nfrom %.600q", seed, path, got, want, text)
		}
	}
}
