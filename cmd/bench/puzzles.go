//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/cpu"
)

// peerFactor is how many times as long clausecker/24puzzle takes over the
// proofs case as fifteen.cpp does over the fifteen case.
const peerFactor = 77

// classicSearch returns 2,000 4x4 boards and the side that fifteen.cpp searches them in.
func (b *bench) classicSearch() (boards string, classic side, ok bool) {
	baseline, ok := b.reference("fifteen", "fifteen.cpp", "-march=native")
	if !ok {
		return "", nil, false
	}
	boards = b.boards("fifteen", 2000)
	must(os.MkdirAll(b.path("baseline-tables"), 0o750))
	classic = b.process(b.respelled(boards, ".txt", asTiles), baseline, b.path("baseline-tables"))
	classic() // the first run builds its tables, which takes minutes
	return boards, classic, true
}

func (b *bench) fifteen() []row {
	const what = "2,000 `fifteen` boards on one thread, against the search of `fifteen.cpp`"
	boards, classic, ok := b.classicSearch()
	if !ok {
		return unmeasured(what)
	}
	b.fewest("tables", "build")()
	c := b.compare(append(b.onEachPath("solve", "--workers", "1", boards), b.fewest("solve", "--workers", "1", "--length-only", boards), classic)...)
	lengthOnly, baseline := c[len(c)-2], c[len(c)-1].said
	return append(pathRows(what, c, baseline), faster("The same with `--length-only`, on the first of those", lengthOnly.seconds, baseline))
}

// paths names the inner loops that the searches on tables can use on this processor, the fastest first.
func paths() []string {
	switch {
	case cpu.X86.HasAVX512F:
		return []string{"with AVX-512", "with AVX2", "in plain Go"}
	case cpu.X86.HasAVX2:
		return []string{"with AVX2", "in plain Go"}
	}
	return []string{"in plain Go"}
}

// onEachPath returns a side of fewest for each of paths.
func (b *bench) onEachPath(args ...string) (sides []side) {
	execute("go", "build", "-tags", "purego", "-o", b.path("fewest-purego"), "./cmd/fewest")
	for _, path := range paths() {
		sides = append(sides, map[string]side{
			"with AVX-512": b.fewest(args...),
			"with AVX2":    b.process("", "env", append([]string{"GODEBUG=cpu.avx512f=off", b.path("fewest")}, args...)...),
			"in plain Go":  b.process("", b.path("fewest-purego"), args...),
		}[path])
	}
	return sides
}

// pathRows compares the first costs, which are those of onEachPath, with a baseline's seconds.
func pathRows(what string, costs []cost, baseline float64) (rows []row) {
	for i, path := range paths() {
		rows = append(rows, faster(what+", "+path, costs[i].seconds, baseline))
		what = "The same"
	}
	return rows
}

func (b *bench) proofs() []row {
	const what = "Ruling out shorter solutions of Korf and Felner's ten easiest 5x5 on one thread, against the peer"
	_, classic, ok := b.classicSearch()
	if !ok {
		return unmeasured(what)
	}
	b.fewest("tables", "build", "--shape", "5x5")()
	c := b.compare(append(b.onEachPath("solve", "--workers", "1", "--timeout", "0", b.korfFelner(0, 10, -2)), classic)...)
	return pathRows(what, c, peerFactor*c[len(c)-1].said)
}

// anyShortest solves the same ten boards in both ways.
func (b *bench) anyShortest() []row {
	const what = "Solving Korf and Felner's ten easiest 5x5 on one thread, with `--any-shortest` against without"
	if !exists(filepath.Join(b.shared, "data")) {
		return unmeasured(what)
	}
	b.fewest("tables", "build", "--shape", "5x5")()
	solve := []string{"solve", "--workers", "1", "--timeout", "0", b.korfFelner(0, 10, 100)}
	c := b.compare(b.fewest(append(solve, "--any-shortest")...), b.fewest(solve...))
	return []row{faster(what, c[0].seconds, c[1].seconds)}
}

// korfFelner returns a file of Korf and Felner's boards, counted from the
// easiest, each limited to this many moves beyond its length.
func (b *bench) korfFelner(from, to, beyond int) string {
	return b.file(fmt.Sprintf("korf-felner-%d-%d%+d.jsonl", from, to, beyond), func(w io.Writer) {
		file, err := os.Open(filepath.Join(b.shared, "data", "korf-felner.jsonl"))
		must(err)
		defer file.Close()
		decoder := json.NewDecoder(file)
		for i := range to {
			var published struct {
				Board    json.RawMessage
				Expected int
			}
			must(decoder.Decode(&published))
			if i >= from {
				fmt.Fprintf(w, `{"board":%s,"goal":"first","max_moves":%d}`+"\n", published.Board, published.Expected+beyond)
			}
		}
	})
}

func (b *bench) tables() []row {
	rows := []row{absolute("Building the tables of standard 4x4", b.compare(b.cold("tables", "build"))[0])}
	if korf := filepath.Join(b.shared, "data", "korf100.jsonl"); exists(korf) {
		rows = append(rows, absolute("Korf's 100, from an empty cache", b.compare(b.cold("solve", korf))[0]))
	}
	return rows
}

func (b *bench) largeTables() []row {
	build := absolute("Building the tables of 5x5, once", b.cold("tables", "build", "--shape", "5x5")())
	files, err := os.ReadDir(b.path("cold"))
	must(err)
	var size int64
	for _, file := range files {
		info, err := file.Info()
		must(err)
		size += info.Size()
	}
	build.from += fmt.Sprintf("; %d MB on disk", size/1e6)
	board := b.path("forty.jsonl")
	b.fewest("gen", "puzzle", "--shape", "5x5", "--length", "40", "--count", "1", "--seed", "1", "--force", "-o", board)()
	return []row{build, absolute("One 5x5 board of 40 moves, from an empty cache", b.compare(b.cold("solve", board))[0])}
}
