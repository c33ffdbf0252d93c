package shorten

import (
	"bytes"
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// construct solves a board as a person would, a row or column at a time. That
// takes well under a millisecond, and two or three times the fewest moves.
func construct(g grid, from, to []byte) []game.Direction {
	// The method leaves the blank in the last cell, so the goal's is moved there.
	aside := g.span(bytes.IndexByte(to, 0), g.cells()-1)
	detour := slices.Concat(
		slices.Repeat([]game.Direction{game.Down}, aside.down),
		slices.Repeat([]game.Direction{game.Right}, aside.right))
	b := builder{board: newBoard(g, from, g.after(to, detour))}
	if g.rows > 1 && g.cols > 1 {
		b.fillLines()
	}
	b.walk(func(cell int) bool { return cell == g.cells()-1 })
	return join(b.moves, undo(detour))
}

// A builder is a board on which tiles are put home one by one.
type builder struct {
	board
	fixed [maxCells]bool // the cells that the blank must keep out of
	moves []game.Direction
}

// fillLines takes the top row or the left column off what is left, whichever
// is shorter. Of the last four cells it fills two, and parity does the rest.
func (b *builder) fillLines() {
	for top, left := 0, 0; ; {
		height, width, corner := b.rows-top, b.cols-left, top*b.cols+left
		switch {
		case height == 2 && width == 2:
			b.arrange(corner, corner+1, []int{corner, corner + 1, corner + b.cols, corner + b.cols + 1})
			return
		case height >= width:
			b.fillLine(corner, width, 1, b.cols)
			top++
		default:
			b.fillLine(corner, height, b.cols, 1)
			left++
		}
	}
}

// fillLine fills a line of cells that lie along apart. Two more lines are
// free beside it, each across further.
func (b *builder) fillLine(first, length, along, across int) {
	last := first + (length-1)*along
	for home := first; home < last-along; home += along {
		b.carry(home, home)
		b.fixed[home] = true
	}
	// The last two cannot go in one after the other. They are brought near, and go in together.
	other := last - along
	if b.find(other) != other || b.find(last) != last {
		window := []int{other, last, other + across, last + across, other + 2*across, last + 2*across}
		b.carry(other, last)
		b.fixed[last] = true
		b.carry(last, window...)
		held := b.find(last)
		b.fixed[held] = true
		b.walk(func(cell int) bool { return slices.Contains(window, cell) })
		b.fixed[held] = false
		b.arrange(other, last, window)
	}
	b.fixed[other], b.fixed[last] = true, true
}

func (b *builder) find(tile int) int { return bytes.IndexByte(b.homes, byte(tile)) }

// carry brings a tile to the nearest of some cells.
func (b *builder) carry(tile int, targets ...int) {
	at := b.find(tile)
	for _, d := range b.route(at, func(cell int) bool { return slices.Contains(targets, cell) }) {
		ahead, _ := d.Step(at, b.rows, b.cols)
		b.fixed[at] = true
		b.walk(func(cell int) bool { return cell == ahead })
		b.fixed[at] = false
		b.play(d.Opposite())
		at = ahead
	}
}

// walk brings the blank to the nearest cell that is wanted.
func (b *builder) walk(wanted func(cell int) bool) { b.play(b.route(b.blank, wanted)...) }

// route returns a shortest way to a wanted cell, around the fixed ones.
func (b *builder) route(from int, wanted func(cell int) bool) []game.Direction {
	return shortestPath(from, wanted, func(cell int, d game.Direction) (int, bool) {
		next, ok := d.Step(cell, b.rows, b.cols)
		return next, ok && !b.fixed[next]
	})
}

// arrange puts two tiles home by moves within a window that holds them and the blank.
func (b *builder) arrange(first, second int, window []int) {
	// A state is where in the window the three are, as the digits of a number.
	const base = 6
	place := func(cell int) int { return slices.Index(window, cell) }
	start := (place(b.find(first))*base+place(b.find(second)))*base + place(b.blank)
	done := func(state int) bool { return state/base == place(first)*base+place(second) }
	b.play(shortestPath(start, done, func(state int, d game.Direction) (int, bool) {
		one, two, blank := state/base/base, state/base%base, state%base
		cell, ok := d.Step(window[blank], b.rows, b.cols)
		next := place(cell)
		switch next {
		case one:
			one = blank
		case two:
			two = blank
		}
		return (one*base+two)*base + next, ok && next >= 0
	})...)
}

func (b *builder) play(moves ...game.Direction) {
	for _, d := range moves {
		next, _ := d.Step(b.blank, b.rows, b.cols)
		b.homes[b.blank], b.homes[next], b.blank = b.homes[next], b.homes[b.blank], next
	}
	b.moves = append(b.moves, moves...)
}

// shortestPath searches breadth first among states under 256, of which a wanted one must be in reach.
func shortestPath(start int, wanted func(int) bool, step func(int, game.Direction) (int, bool)) (path []game.Direction) {
	var reached [256]struct {
		seen bool
		from uint8
		by   game.Direction
	}
	reached[start].seen = true
	queue := append(make([]uint8, 0, len(reached)), uint8(start))
	for ; !wanted(int(queue[0])); queue = queue[1:] {
		for d := range game.Direction(4) {
			if next, ok := step(int(queue[0]), d); ok && !reached[next].seen {
				reached[next].seen, reached[next].from, reached[next].by = true, queue[0], d
				queue = append(queue, uint8(next))
			}
		}
	}
	for state := queue[0]; int(state) != start; state = reached[state].from {
		path = append(path, reached[state].by)
	}
	slices.Reverse(path)
	return path
}
