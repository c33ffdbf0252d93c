package read_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// Boards as describe spells them.
const (
	a     = "1 0 3/4 2 5/7 8 6"
	b     = "0 1 3/4 2 5/7 8 6"
	c     = "5 1 7 3/2 6 0 4/9 10 12 8/13 14 11 15"
	d     = "1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12"
	first = "0 1 2/3 4 5/6 7 8"
	m     = "#####/#..B#/#.#.#/#RO.#/#####"
	n     = "#######/#O..BR#/#######"
)

func spell(board solver.Board) string {
	rows := make([]string, board.Rows)
	for i := range rows {
		rows[i] = string(board.Row(i))
		if board.Kind == solver.Puzzle {
			rows[i] = strings.Trim(fmt.Sprintf("%d", board.Row(i)), "[]")
		}
	}
	return strings.Join(rows, "/")
}

// describe spells a record as "ID=BOARD>GOAL<=LIMIT", or "ID=!LINE ERROR".
func describe(rec *producer.Row) string {
	text, goal := spell(rec.Instance.Board), rec.Instance.Board
	goal.Cells = rec.Instance.Goal
	if goal.Cells != nil {
		text += ">" + spell(goal)
	}
	if moves, limited := rec.Instance.Limit.Moves(); limited {
		text += fmt.Sprint("<=", moves)
	}
	if rec.Invalid != "" {
		text = fmt.Sprintf("!%d %s", rec.Line, rec.Invalid)
	}
	if len(rec.ID) > 0 {
		text = strings.Trim(string(rec.ID), `"`) + "=" + text
	}
	return text
}

// each calls visit for every record, and returns the error that ended them.
func each(paths []string, o read.Options, visit func(*read.Reader, *producer.Row)) error {
	r, err := read.Open(paths, o)
	if err != nil {
		return err
	}
	defer r.Close()
	for rec := new(producer.Row); ; visit(r, rec) {
		if err := r.Read(rec); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// readAll describes every record, and then any error as "error: MESSAGE".
func readAll(o read.Options, paths ...string) (got []string) {
	err := each(paths, o, func(_ *read.Reader, rec *producer.Row) { got = append(got, describe(rec)) })
	if input, ok := errors.AsType[*read.InputError](err); ok {
		return append(got, "error: "+input.Err.Error())
	} else if err != nil {
		return append(got, "not an InputError: "+err.Error())
	}
	return got
}

func save(tb testing.TB, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// expect compares descriptions. In those wanted, … stands for any text.
func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || !matches(got[i], want[i]) {
			t.Errorf("from record %d on:\n got %.200q\nwant %.200q", i, got[i:min(len(got), i+3)], want[i:min(len(want), i+3)])
			return
		}
	}
}

func matches(text, pattern string) bool {
	head, tail, open := strings.Cut(pattern, "…")
	if !open || !strings.HasPrefix(text, head) {
		return text == pattern
	}
	for i := len(head); i <= len(text); i++ {
		if matches(text[i:], tail) {
			return true
		}
	}
	return false
}
