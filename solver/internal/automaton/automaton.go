// Package automaton prunes move sequences of the blank that only repeat the
// effect of an earlier one (Taylor and Korf, 1993).
//
// A sequence is redundant if another leaves every tile in the same place,
// stays within the same rectangle, and is shorter or else alphabetically
// first. Swapping it in gives a better solution on any board, so the
// alphabetically first shortest solution contains no redundant sequence.
package automaton

import (
	"math"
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
var Short = sync.OnceValue(func() Automaton { return build(6, false) })

// Long knows sequences of up to 12 moves and is built in milliseconds.
var Long = sync.OnceValue(func() Automaton { return build(12, false) })

// Longest knows sequences of up to 14 moves. It takes up to a second to
// build, and leaves a 5x5 search about 7% fewer nodes than Long.
var Longest = sync.OnceValue(func() Automaton { return build(14, false) })

// Strict is like Long, but prunes only the sequences that a shorter one
// replaces. So it lets every shortest solution through.
var Strict = sync.OnceValue(func() Automaton { return build(12, true) })

// build makes a state of each proper prefix of a redundant sequence. A move
// leads to the longest suffix that is again such a prefix.
func build(length int, strict bool) Automaton {
	walks := explore(length, strict)
	states := make([]State, len(walks)) // of each walk's longest such suffix
	automaton := make(Automaton, 1)
	for i := 1; i < len(walks); i++ {
		states[i] = states[walks[i].suffix]
		if walks[i].leadsToRedundant {
			if len(automaton) > math.MaxUint16 {
				panic("automaton: too many states") // a number that wrapped round would prune solutions
			}
			states[i] = State(len(automaton))
			automaton = append(automaton, [4]State{})
		}
	}
	for i := range walks {
		if !walks[i].leadsToRedundant {
			continue
		}
		for d := range game.Direction(4) {
			switch next := walks[i].next[d]; next {
			case redundant:
			case unknown:
				automaton[states[i]][d] = automaton[states[walks[i].suffix]][d]
			default:
				automaton[states[i]][d] = states[next]
			}
		}
	}
	return automaton
}
