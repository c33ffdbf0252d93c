//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
	c := b.compare(b.fewest("solve", "--workers", "1", boards), b.fewest("solve", "--workers", "1", "--length-only", boards), classic)
	return []row{faster(what, c[0].seconds, c[2].said), faster("The same with `--length-only`", c[1].seconds, c[2].said)}
}

func (b *bench) proofs() []row {
	const what = "Ruling out shorter solutions of Korf and Felner's ten easiest 5x5 on one thread, against the peer"
	_, classic, ok := b.classicSearch()
	if !ok {
		return unmeasured(what)
	}
	b.fewest("tables", "build", "--shape", "5x5")()
	c := b.compare(b.fewest("solve", "--workers", "1", "--timeout", "0", b.korfFelner(0, 10, -2)), classic)
	return []row{faster(what, c[0].seconds, peerFactor*c[1].said)}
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
