//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// crowds lists the hard marble boards. Each has one hole.
var crowds = []struct{ side, reds, blues int }{
	{40, 3, 1}, {24, 4, 2}, {20, 6, 2}, {16, 8, 4}, {64, 12, 4}, {14, 18, 6}, {32, 28, 4},
}

// leastStates makes a search far larger than the caches, and than the process around it.
const leastStates = 2 * million

// A hardBoard has no solution within its Limit. Any breadth-first search
// that shows so must deal with all the States that the limit can reach.
type hardBoard struct {
	Instance solver.Instance
	States   int
}

// marbles measures the search on hard boards. A state is a position that a plain
// search meets, whatever a program makes of it.
func (b *bench) marbles() (rows []row) {
	programs := []string{b.path("fewest")}
	if b.other != "" {
		programs = append(programs, b.other)
	}
	for i, board := range b.hardBoards() {
		trivial := board.Instance
		trivial.Limit = solver.AtMost(0)
		var sides []side
		for _, program := range programs {
			sides = append(sides, b.overLimit(program, board.Instance), b.overLimit(program, trivial))
		}
		c, states := b.compare(sides...), float64(board.States)
		r := row{
			what:   fmt.Sprintf("%d marbles on %[2]dx%[2]d, %.1f million states", crowds[i].reds+crowds[i].blues, crowds[i].side, states/million),
			figure: perState(c[0], c[1], states),
		}
		if b.other != "" {
			r.from = "the other binary: " + perState(c[2], c[3], states)
		}
		rows = append(rows, r)
	}
	return rows
}

// perState describes what a search took beyond a run whose limit is 0.
func perState(search, trivial cost, states float64) string {
	return fmt.Sprintf("%.3g million states a second, %.0f bytes a state",
		states/million/(search.cpu-trivial.cpu), (search.megabytes-trivial.megabytes)*million/states)
}

// overLimit has a program solve one board, and fails unless it rules out every solution.
func (b *bench) overLimit(program string, in solver.Instance) side {
	return func() cost {
		must(os.WriteFile(b.path("marbles.jsonl"), sample.Lines(in), 0o600))
		c := b.process("", program, "solve", "--workers", "1", "--timeout", "0", "--search-memory", "8GB", b.path("marbles.jsonl"))()
		out, err := os.ReadFile(b.path("out"))
		must(err)
		if !bytes.Contains(out, []byte(solver.OverLimit.String())) {
			must(fmt.Errorf("%s gave %s", program, out))
		}
		return c
	}
}

// hardBoards has another process find the boards, since a child's peak memory counts from its parent's.
func (b *bench) hardBoards() (boards []hardBoard) {
	path := b.path("hard-marbles.json")
	if !exists(path) {
		execute(self(), "crowds", path)
	}
	text, err := os.ReadFile(path)
	must(err)
	must(json.Unmarshal(text, &boards))
	return boards
}

// writeHardBoards writes the first seeded board of each of crowds that is hard.
func writeHardBoards(_ context.Context, path string) error {
	var boards []hardBoard
	for _, c := range crowds {
		var board hardBoard
		for source := sample.New(1); board.States < leastStates; {
			board = harden(source.Marble(c.side, c.side, strings.Repeat("R", c.reds)+strings.Repeat("B", c.blues)+"O"))
		}
		boards = append(boards, board)
	}
	text, err := json.Marshal(boards)
	must(err)
	return os.WriteFile(path, text, 0o600)
}

// harden gives a board the lowest limit that reaches leastStates. It has fewer States if it is solved or exhausted first.
func harden(in solver.Instance) hardBoard {
	var start crowd
	for cell, content := range in.Cells {
		if content == solver.Red || content == solver.Blue {
			start = append(start, marble{uint16(cell), content})
		}
	}
	empty := in.Clone()
	for _, m := range start {
		empty.Cells[m.cell] = solver.Floor
	}
	seen, depth := map[string]bool{start.key(): true}, 0
	for level := []crowd{start}; len(level) > 0 && len(seen) < leastStates; depth++ {
		var next []crowd
		for _, from := range level {
			for _, step := range [][2]int{{1, 0}, {0, -1}, {0, 1}, {-1, 0}} {
				to, legal := from.tilted(empty, step[0], step[1])
				if !legal || seen[to.key()] {
					continue
				}
				if !slices.ContainsFunc(to, func(m marble) bool { return m.colour == solver.Red }) {
					return hardBoard{}
				}
				seen[to.key()], next = true, append(next, to)
			}
		}
		level = next
	}
	in.Limit = solver.AtMost(depth)
	return hardBoard{in, len(seen)}
}

type marble struct {
	cell   uint16
	colour byte
}

// A crowd is the marbles of a position, in the order of their cells.
type crowd []marble

func (c crowd) key() string {
	key := make([]byte, 0, 3*solver.MaxMarbles)
	for _, m := range c {
		key = append(key, byte(m.cell), byte(m.cell>>8), m.colour)
	}
	return string(key)
}

// tilted is Instance.Move, without its pass over every cell. It leaves the board empty again.
func (c crowd) tilted(empty solver.Board, down, right int) (after crowd, legal bool) {
	at := func(y, x int) byte {
		if y < 0 || x < 0 || y == empty.Rows || x == empty.Cols {
			return solver.Wall
		}
		return empty.Row(y)[x]
	}
	after, legal = make(crowd, 0, len(c)), true
	for i, m := range c {
		if down+right > 0 { // the marbles nearest the low side roll first
			m = c[len(c)-1-i]
		}
		y, x := int(m.cell)/empty.Cols, int(m.cell)%empty.Cols
		for at(y+down, x+right) == solver.Floor {
			y, x = y+down, x+right
		}
		if at(y+down, x+right) == solver.Hole {
			legal = legal && m.colour == solver.Red
			continue
		}
		empty.Row(y)[x], after = m.colour, append(after, marble{uint16(y*empty.Cols + x), m.colour})
	}
	for _, m := range after {
		empty.Cells[m.cell] = solver.Floor
	}
	slices.SortFunc(after, func(a, b marble) int { return int(a.cell) - int(b.cell) })
	return after, legal
}
