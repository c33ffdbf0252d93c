package source

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// This file finds where a board ends that has no size line.

const (
	// minWalled is the width from which a row of walls is no accident.
	minWalled = 5
	// witnesses is how many boards must follow a broken one to show where it ends.
	// Three rows of two 3x3 boards make a third by chance once in 84 times.
	witnesses = 3
)

// unsized reads the board that starts at a line.
func (t *text) unsized(row *Row, at int) int {
	l := t.at(at)
	if t.isWholeBoard(l) && !t.isWideRow(at, t.spell(t.Flat, at)) {
		t.take(row)
		return at + 1
	}
	r := &t.run
	*r = run{text: t, rows: append(r.rows[:0], at), open: l.isWall() && l.width() >= minWalled, packed: r.packed}
	switch rows, err := r.height(); {
	case err != nil:
		row.Fail(err, t.spelled)
		return r.rows[rows-1] + 1
	case rows > 1 || !l.isWall(): // a lone row of # is a rule in a comment
		t.take(row)
		return r.rows[rows-1] + 1
	}
	return at + 1
}

// isWholeBoard reports whether a line is a board and not one of its rows.
func (t *text) isWholeBoard(l *line) bool {
	return l.HasRows() || l.width() > solver.MaxMarbleSide || t.Flat != grid.Shape{} && t.Flat.Fits(l.width()) ||
		l.Kind == solver.Puzzle && (l.width() >= 9 || l.Words == 1 && l.width() > 3)
}

// isWideRow reports whether a line of many tiles is the top of a 9x9 puzzle or the
// like: most of its tiles, or of the next line's, are too high for one line. A line
// that is a board, or repeats a tile, waits for no second unless it counts up.
func (t *text) isWideRow(at int, isBoard bool) bool {
	l, n := t.at(at), t.at(at).Words
	if l.Kind != solver.Puzzle || n < 9 || 2*n > solver.MaxPuzzleCells || l.HasRows() || isBoard && !t.wide && (!slices.IsSorted(l.Cells) || l.Cells[0] == 0) {
		return false
	}
	isHigh := func(l *line) bool { return l.Kind == solver.Puzzle && l.Words == n && 2*l.above(n) >= n }
	distinct := len(slices.Compact(slices.Sorted(slices.Values(l.Cells)))) == n
	wide := isHigh(l) || (t.wide || distinct) && isHigh(t.at(at+1))
	t.wide = t.wide || wide
	return wide
}

// A run is the rows that follow each other from a line on. It grows as it is asked to.
type run struct {
	*text
	rows    []int // their places in the window
	ended   bool
	spacing int  // the separators between a puzzle's first two rows
	open    bool // set while the rows make the top and sides of a border
	packed  bool // set once marble boards have followed each other wall to wall, in any run
}

func (r *run) row(i int) *line { return r.ahead[r.rows[i]] }

// has reports whether there are n rows.
func (r *run) has(n int) bool {
	for len(r.rows) < n && !r.ended {
		at, ok := r.rows[len(r.rows)-1]+1, false
		switch {
		case r.isClosed():
		case r.row(0).Kind == solver.Puzzle:
			at, ok = r.nextPuzzleRow(at)
		default:
			at, ok = r.nextMarbleRow(at)
		}
		r.ended = !ok
		if ok {
			r.rows = append(r.rows, at)
		}
	}
	return len(r.rows) >= n
}

// nextPuzzleRow passes comments, and separators if they part the first two rows too.
func (r *run) nextPuzzleRow(at int) (int, bool) {
	first, n, passed := r.row(0), len(r.rows), 0
	for ; r.at(at).role == comment || r.at(at).role == separator; at++ {
		if r.at(at).role == separator {
			passed++
		}
		if n > 1 && passed > r.spacing && (r.spacing == 0 || n >= first.width()) {
			return at, false
		}
	}
	if n == 1 {
		r.spacing = passed
	}
	l := r.at(at)
	// A row of two tiles is one word if its blank is a gap.
	return at, l.Kind == solver.Puzzle && (!r.isWholeBoard(l) || l.Words == first.Words && first.Words > 8) && (l.Words > 1 || first.Words <= 2)
}

// isClosed reports whether the last row closes the board's brackets or quote.
func (r *run) isClosed() bool {
	last := r.row(len(r.rows) - 1)
	return !last.Plain && (bytes.Contains(last.text, []byte("]]")) || len(r.rows) > 1 && bytes.Count(last.text, []byte(`"`)) == 1)
}

// nextMarbleRow passes comments and empty lines only inside an open border.
func (r *run) nextMarbleRow(at int) (int, bool) {
	first, last, start := r.row(0), r.row(len(r.rows)-1), at
	r.open = r.open && last.text[0] == solver.Wall && last.text[len(last.text)-1] == solver.Wall
	for r.open && !last.isWall() && r.at(at).role != content && r.at(at).role != end && !isMistyped(r.at(at), first) {
		at++
	}
	l := r.at(at)
	if at > start && (l.isWall() || l.width() != first.width()) {
		return at, false
	}
	return at, l.Kind == solver.Marble && !r.isWholeBoard(l) || isMistyped(l, first) && (len(r.rows) > 1 || !first.isWall())
}

// isMistyped reports whether what looks like a comment or prose is a marble row with strange cells.
func isMistyped(l, first *line) bool {
	return first.Kind == solver.Marble && l.Kind == 0 && l.role != end && l.Words == 1 && len(l.text) == first.width()
}

// spells reports whether the rows from one up to another make a valid board.
func (r *run) spells(from, to int) bool { return r.has(to) && r.spell(r.Flat, r.rows[from:to]...) }

// height returns the number of rows in the first board, and spells it last.
// An error says more than the board's own rules would.
func (r *run) height() (rows int, err error) {
	switch first := r.row(0); {
	case first.width() == r.Flat.Cols:
		r.has(r.Flat.Rows)
		rows = min(len(r.rows), r.Flat.Rows)
	case first.Kind == solver.Marble:
		rows = r.marbleHeight()
	case r.isSmallLine(0) && first.width() < 9 && (!r.has(2) || r.isSmallLine(1)):
		rows = 1
	default:
		side := first.width()
		if r.has(2) && r.row(1).width() == side+1 && (!r.has(3) || r.row(2).width() != side) {
			side++ // the first row has a gap
		}
		rows = r.puzzleHeight(side)
		if rows > 0 {
			return rows, nil
		} else if r.has(2) && r.row(1).width() != first.width() && r.spells(1, 1+r.row(1).width()) {
			rows, err = 1, errors.New("the line is neither a row nor the size of the board under it; --skip passes over it")
			break
		}
		rows, err = r.realign(side)
	}
	r.spells(0, rows)
	return rows, err
}

// isSmallLine reports whether a row has the tiles of a small board, such as 1 0 3 2.
func (r *run) isSmallLine(i int) bool {
	return r.row(i).width() > 3 && r.row(i).above(r.row(i).width()) == 0
}

// puzzleHeight takes a square, unless more rows make one puzzle or the run has fewer. So a square
// ends only at the line after it: 1 2 3/4 5 6/7 8 0 may go on with 10 11 9. If none is valid, it returns 0.
func (r *run) puzzleHeight(side int) int {
	if r.has(side) && (!r.has(side+1) || r.row(side).above(side*side-1) == 0) && r.spells(0, side) {
		return side
	}
	r.has(solver.MaxPuzzleCells / max(side, 1))
	for rows := min(len(r.rows), solver.MaxPuzzleCells); rows > 0; rows-- { // the top of a tall puzzle can be a valid one too
		if (rows > side || rows == len(r.rows) && rows < side) && r.spells(0, rows) {
			return rows
		}
	}
	return 0
}

// realign deals with a square that may lack a row or have one too many. If nothing
// parts it from the next, every later board would be made of the rows of two.
func (r *run) realign(side int) (rows int, err error) {
	following := func(from int) (n int) {
		for n < witnesses && r.spells(from+n*side, from+(n+1)*side) {
			n++
		}
		return n
	}
	valid, rows, best := r.spells(0, side), side, following(side)
	for other := 1; other <= side+1 && !valid; other++ {
		if n := following(other); n > best {
			rows, best = other, n
		}
	}
	switch all := len(r.rows); {
	case rows != side:
		return rows, fmt.Errorf("the board is %dx%d, and those after it are %[2]dx%[2]d", rows, side)
	case all < side, best == 0 && r.ended && all < 2*side && r.row(all-1).width() == side && (!valid || r.row(side).above(side*side) > 0):
		return all, nil // one broken oblong
	}
	return rows, nil
}

// marbleHeight takes the whole run, unless it is several boards wall to wall.
func (r *run) marbleHeight() int {
	first := r.walledPart(0)
	if r.packed || !r.has(first+1) || r.row(first).width() != r.row(0).width() {
		return first
	}
	valid, last := 0, 0
	for from := 0; valid < 2 && r.has(from+1) && from <= solver.MaxMarbleSide; from = last {
		last = r.walledPart(from)
		if r.spells(from, last) {
			valid++
		}
	}
	if valid < 2 && r.spells(0, last) {
		return last // a thick wall
	}
	r.packed = true
	return first
}

// walledPart returns the row at which a wall follows a closed border, or else the end.
func (r *run) walledPart(from int) int {
	inside := false
	for at := from + 1; ; at++ {
		inside = inside || !r.row(at-1).isWall()
		if !r.has(at+1) || inside && r.row(at-1).isWall() && r.row(at).isWall() && r.row(from).isWall() {
			return at
		}
	}
}
