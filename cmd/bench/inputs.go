//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// families stand in for the oracle's where there is no oracle.
var families = map[string]func(sample.Source) []solver.Instance{
	"eight":   func(s sample.Source) []solver.Instance { return []solver.Instance{s.Shuffled(3, 3)} },
	"marble":  func(s sample.Source) []solver.Instance { return []solver.Instance{s.Contest()} },
	"mixed":   func(s sample.Source) []solver.Instance { return s.Mixed(2) },
	"fifteen": func(s sample.Source) []solver.Instance { return []solver.Instance{s.Solvable(4, 4)} },
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// file returns the path of a file that write fills, unless an earlier run has.
func (b *bench) file(name string, write func(io.Writer)) string {
	path := b.path(name)
	if !exists(path) {
		part, err := os.Create(path + ".part")
		must(err)
		buffered := bufio.NewWriter(part)
		write(buffered)
		must(errors.Join(buffered.Flush(), part.Sync(), part.Close(), os.Rename(part.Name(), path)))
	}
	return path
}

// boards returns a JSON Lines file of n boards of a family.
func (b *bench) boards(family string, n int) string {
	oracle := filepath.Join(b.shared, "oracle")
	if !exists(oracle) {
		return b.file(fmt.Sprintf("sample-%s-%d.jsonl", family, n), func(w io.Writer) {
			for source, left := sample.New(1), n; left > 0; {
				boards := families[family](source)
				_, err := w.Write(sample.Lines(boards...))
				must(err)
				left -= len(boards)
			}
		})
	}
	return b.file(fmt.Sprintf("oracle-%s-%d.jsonl", family, n), func(w io.Writer) {
		cmd := exec.Command("go", "run", "-C", oracle, ".", "gen", family, strconv.Itoa(n))
		cmd.Stdout, cmd.Stderr = w, os.Stderr
		must(cmd.Run())
	})
}

// respelled returns a file of the same boards in another form.
func (b *bench) respelled(path, ending string, spell func(solver.Board) string) string {
	return b.file(filepath.Base(path)+ending, func(w io.Writer) {
		eachRecord(path, func(record *producer.Row) { fmt.Fprintln(w, spell(record.Instance.Board)) })
	})
}

func eachRecord(path string, visit func(*producer.Row)) {
	reader, err := read.Open([]string{path}, read.Options{})
	must(err)
	defer reader.Close()
	for record := new(producer.Row); ; visit(record) {
		err := reader.Read(record)
		if errors.Is(err, io.EOF) {
			return
		}
		must(err)
	}
}

func asTiles(board solver.Board) string { return strings.Trim(fmt.Sprintf("%d", board.Cells), "[]") }
func asCells(board solver.Board) string { return strings.ReplaceAll(asTiles(board), " ", ",") }

func asContest(board solver.Board) string {
	rows := slices.Collect(slices.Chunk(board.Cells, board.Cols))
	return fmt.Sprintf("%d %d\n%s", board.Rows, board.Cols, bytes.Join(rows, []byte("\n")))
}

// reference compiles a C++ baseline, or returns false if there is none.
func (b *bench) reference(name, source string, flags ...string) (string, bool) {
	source = filepath.Join(b.shared, "reference", source)
	if _, err := exec.LookPath("g++"); err != nil || !exists(source) {
		return "", false
	}
	execute("g++", append(flags, "-O2", source, "-o", b.path(name))...)
	return b.path(name), true
}
