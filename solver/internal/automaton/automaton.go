// Package automaton prunes move sequences of the blank that only repeat the
// effect of an earlier one (Taylor and Korf, 1993).
//
// A sequence is redundant if another leaves every tile in the same place,
// stays within the same rectangle, and is shorter or else alphabetically
// first. Swapping it in gives a better solution on any board, so the
// alphabetically first shortest solution contains no redundant sequence.
package automaton

import (
	"sync"

	"github.com/fewest/fewest/solver/internal/game"
)

// A State sums up the moves so far. The zero State stands for no moves.
type State uint16

// Redundant follows a move that completes a redundant sequence. No move leads
// back to the start, so its number is free.
const Redundant State = 0

// An Automaton gives the next State for each State and Direction.
type Automaton [][4]State

// Short knows sequences of up to 6 moves and is built in microseconds.
var Short = sync.OnceValue(func() Automaton { return build(6) })

// Long knows sequences of up to 12 moves and is built in milliseconds.
var Long = sync.OnceValue(func() Automaton { return build(12) })

// span is the side of the largest rectangle that a sequence may cover, and
// side that of a grid that holds all such rectangles around its centre.
const (
	span = 4
	side = 2*span - 1
)

type grid [side * side]uint8

type box struct{ top, bottom, left, right int8 }

func (b box) with(cell int) box {
	y, x := int8(cell/side), int8(cell%side)
	return box{min(b.top, y), max(b.bottom, y), min(b.left, x), max(b.right, x)}
}

func (b box) holds(c box) bool {
	return b.top <= c.top && c.bottom <= b.bottom && b.left <= c.left && c.right <= b.right
}

// A walk is a sequence of moves and its effect.
type walk struct {
	moves string
	tiles grid
	blank int
	box   box
}

func (w walk) then(d game.Direction) (walk, bool) {
	next, ok := d.Step(w.blank, side, side)
	if !ok {
		return w, false
	}
	w.tiles[w.blank], w.tiles[next] = w.tiles[next], w.tiles[w.blank]
	w.blank, w.box = next, w.box.with(next)
	w.moves += string(rune(d))
	return w, w.box.bottom-w.box.top < span && w.box.right-w.box.left < span
}

// redundant lists the redundant sequences that contain no shorter one.
func redundant(length int) (found []string) {
	const centre = span - 1
	start := walk{blank: centre*side + centre, box: box{centre, centre, centre, centre}}
	for cell := range start.tiles {
		start.tiles[cell] = uint8(cell)
	}
	boxes := map[grid][]box{start.tiles: {start.box}}
	kept := map[string]bool{"": true}
	// The queue is in order of length and then alphabet, so better comes first.
	for queue := []walk{start}; len(queue) > 0 && len(queue[0].moves) < length; queue = queue[1:] {
		for d := range game.Direction(4) {
			switch w, ok := queue[0].then(d); {
			case !ok || !kept[w.moves[1:]]:
			case holdsAny(w.box, boxes[w.tiles]):
				found = append(found, w.moves)
			default:
				boxes[w.tiles] = append(boxes[w.tiles], w.box)
				kept[w.moves] = true
				queue = append(queue, w)
			}
		}
	}
	return found
}

func holdsAny(outer box, boxes []box) bool {
	for _, inner := range boxes {
		if outer.holds(inner) {
			return true
		}
	}
	return false
}

// build makes a state of each proper prefix of a redundant sequence. A move
// leads to the longest suffix that is again such a prefix.
func build(length int) Automaton {
	states, prefixes := map[string]State{"": 0}, []string{""}
	for _, moves := range redundant(length) {
		states[moves] = Redundant
		for end := 1; end < len(moves); end++ {
			if _, known := states[moves[:end]]; !known {
				states[moves[:end]] = State(len(prefixes))
				prefixes = append(prefixes, moves[:end])
			}
		}
	}
	automaton := make(Automaton, len(prefixes))
	for state, prefix := range prefixes {
		for d := range game.Direction(4) {
			automaton[state][d] = longestSuffix(prefix+string(rune(d)), states)
		}
	}
	return automaton
}

// longestSuffix always finds one: each single move begins a move and its undoing.
func longestSuffix(moves string, states map[string]State) State {
	for ; ; moves = moves[1:] {
		if state, known := states[moves]; known {
			return state
		}
	}
}
