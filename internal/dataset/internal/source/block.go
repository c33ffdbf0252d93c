package source

import (
	"bytes"
	"fmt"

	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

const (
	// minWalled is the width from which a row of walls is no accident.
	minWalled = 5
	// witnesses is how many boards must follow a broken one to show where it ends.
	// Three rows of two 3x3 boards make a third by chance once in 84 times.
	witnesses = 3
)

// A block is the run of rows that starts at a line. It grows as it is asked to.
type block struct {
	*text
	rows    []int // their places in the window
	ended   bool
	spacing int  // the separators between a puzzle's first two rows
	open    bool // set while the rows make the top and sides of a border
}

func (t *text) block(at int) *block {
	first := t.at(at)
	t.current = block{text: t, rows: append(t.current.rows[:0], at), open: first.Walls && first.Width >= minWalled}
	return &t.current
}

func (b *block) row(i int) *line { return b.at(b.rows[i]) }

// has reports whether there are n rows.
func (b *block) has(n int) bool {
	for len(b.rows) < n && !b.ended {
		next, ok := b.nextPuzzleRow, b.row(0).Script == grid.Numbers
		if !ok {
			next = b.nextMarbleRow
		}
		at, ok := next(b.rows[len(b.rows)-1] + 1)
		if b.ended = !ok; ok {
			b.rows = append(b.rows, at)
		}
	}
	return len(b.rows) >= n
}

// nextPuzzleRow passes comments, and separators if they part the first two rows too.
func (b *block) nextPuzzleRow(at int) (int, bool) {
	first, n, passed := b.row(0), len(b.rows), 0
	if bytes.Contains(b.row(n-1).text, []byte("]]")) {
		return at, false
	}
	for l := b.at(at); l.role == comment || l.role == separator; l = b.at(at) {
		if at++; l.role == separator {
			passed++
		}
		if n > 1 && passed > b.spacing && (b.spacing == 0 || n >= first.Width) {
			return at, false
		}
	}
	if n == 1 {
		b.spacing = passed
	}
	l := b.at(at)
	// A row of two tiles is one word if its blank is a gap.
	return at, l.Script == grid.Numbers && (!b.isWholeBoard(l) || l.Words == first.Words && first.Words > 8) && (l.Words > 1 || first.Words <= 2)
}

// nextMarbleRow passes comments and empty lines only inside an open border.
func (b *block) nextMarbleRow(at int) (int, bool) {
	first, last, start := b.row(0), b.row(len(b.rows)-1), at
	b.open = b.open && last.text[0] == solver.Wall && last.text[len(last.text)-1] == solver.Wall
	for b.open && !last.Walls && b.at(at).role != content && b.at(at).role != end && !isMistyped(b.at(at), first) {
		at++
	}
	l := b.at(at)
	if at > start && (l.Walls || l.Width != first.Width) {
		return at, false
	}
	return at, l.Script == grid.Symbols && !b.isWholeBoard(l) || isMistyped(l, first) && (len(b.rows) > 1 || !first.Walls)
}

// isMistyped reports whether what looks like a comment or prose is a marble row with strange cells.
func isMistyped(l, first *line) bool {
	return first.Script == grid.Symbols && l.Script == grid.Prose && l.role != end && l.Words == 1 && len(l.text) == first.Width
}

func (b *block) isBoard(from, to int) bool { return b.has(to) && b.spell(b.rows[from:to], b.Flat) }

// height returns the number of rows in the first board. If that is valid, it was
// the last one spelled. An error says more than its own rules would.
func (b *block) height() (rows int, valid bool, err error) {
	switch first := b.row(0); {
	case first.Width == b.Flat.Cols:
		b.has(b.Flat.Rows)
		rows = min(len(b.rows), b.Flat.Rows)
	case first.Script == grid.Symbols:
		rows = b.marbleHeight()
	default:
		return b.puzzleHeight()
	}
	return rows, b.isBoard(0, rows), nil
}

// puzzleHeight takes a square, unless more rows make one puzzle or the run has fewer. So a square
// ends only at the line after it: 1 2 3/4 5 6/7 8 0 may go on with 10 11 9.
func (b *block) puzzleHeight() (rows int, valid bool, err error) {
	first := b.row(0)
	if 3 < first.Width && first.Width < 9 && first.highest() <= first.Width && (!b.has(2) || b.row(1).highest() <= b.row(1).Width) {
		return 1, b.isBoard(0, 1), nil // small boards, one on each line
	}
	side := first.Width
	if b.has(2) && b.row(1).Width == side+1 && (!b.has(3) || b.row(2).Width != side) {
		side++ // the first row has a gap
	}
	if b.has(side) && (!b.has(side+1) || b.row(side).highest() < side*side) && b.isBoard(0, side) {
		return side, true, nil
	}
	for rows := side + 1; rows*side <= solver.MaxPuzzleCells && b.has(rows); rows++ {
		if b.isBoard(0, rows) {
			return rows, true, nil
		}
	}
	if all := len(b.rows); all < side && b.isBoard(0, all) {
		return all, true, nil
	}
	return b.realign(side)
}

// realign deals with a square that may lack a row or have one too many. If nothing
// parts it from the next, every later board would be made of the rows of two.
func (b *block) realign(side int) (rows int, valid bool, err error) {
	following := func(from int) (n int) {
		for n < witnesses && b.isBoard(from+n*side, from+(n+1)*side) {
			n++
		}
		return n
	}
	rows, best := side, following(side)
	for other := 1; other <= side+1 && !b.isBoard(0, side); other++ {
		if n := following(other); n > best {
			rows, best = other, n
		}
	}
	switch all := len(b.rows); {
	case rows != side:
		return rows, false, fmt.Errorf("the board is %dx%d, and those after it are %[2]dx%[2]d", rows, side)
	case all < side, best == 0 && b.ended && all < 2*side && b.row(all-1).Width == side && (!b.isBoard(0, side) || b.row(side).highest() > side*side):
		rows = all // one broken oblong
	}
	return rows, b.isBoard(0, rows), nil
}

// marbleHeight takes the whole run, unless it is several boards wall to wall.
func (b *block) marbleHeight() int {
	first := b.walledPart(0)
	if b.packed || !b.has(first+1) || b.row(first).Width != b.row(0).Width {
		return first
	}
	valid, last := 0, 0
	for from := 0; valid < 2 && b.has(from+1) && from <= solver.MaxMarbleSide; from = last {
		if last = b.walledPart(from); b.isBoard(from, last) {
			valid++
		}
	}
	if valid < 2 && b.isBoard(0, last) {
		return last // a thick wall
	}
	b.packed = true
	return first
}

// walledPart returns the row at which a wall follows a closed border, or else the end.
func (b *block) walledPart(from int) int {
	inside := false
	for at := from + 1; ; at++ {
		inside = inside || !b.row(at-1).Walls
		if !b.has(at+1) || inside && b.row(from).Walls && b.row(at-1).Walls && b.row(at).Walls {
			return at
		}
	}
}
