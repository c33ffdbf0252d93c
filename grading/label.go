package grading

import (
	"math"
	"strconv"
	"strings"

	"github.com/fewest/fewest/grading/internal/reply"
	"github.com/fewest/fewest/solver"
)

// A claim is what a label says of an instance.
type claim uint8

const (
	noClaim          claim = iota // the attempt is no label
	denial                        // there is no solution
	possible                      // there is one
	length                        // the shortest has Attempt.Length moves
	impossibleLength              // the same, but that breaks the limit or is no number of moves
)

// Label reads a claim of a valid instance's shortest length, with the zero Options.
func Label(in solver.Instance, text string) Attempt { return Options{}.Label(in, text) }

// Label reads a claim of a valid instance's shortest length: a number, or a reply whose
// answer is one. It takes 19.0 for 19, as data frames write whole numbers that way.
func (o Options) Label(in solver.Instance, text string) Attempt {
	part, _ := o.Find(text)
	moves, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
	if err != nil {
		switch answer := o.read(new(reply.Reader), text); {
		case answer.Kind == reply.Denial:
			return denyingLabel(&in, answer.Within)
		case len(answer.Steps) == 1 && answer.Steps[0].Direction == 0: // a lone number, which the readers take for a tile
			moves = float64(answer.Steps[0].Tile)
		default:
			return Attempt{}
		}
	}
	switch {
	case math.IsNaN(moves):
		return Attempt{}
	case moves == -1:
		return denyingLabel(&in, 0)
	case moves < 0, moves > math.MaxInt32, moves != math.Trunc(moves):
		return Attempt{claim: impossibleLength, Length: -1}
	case breaksLimit(&in, int64(moves)):
		return Attempt{claim: impossibleLength, Length: int64(moves)}
	}
	return Attempt{claim: length, Length: int64(moves)}
}

// LabelSolvable makes the label that only says whether a valid instance has a solution within its limit.
func LabelSolvable(in solver.Instance, solvable bool) Attempt {
	if solvable {
		return Attempt{claim: possible}
	}
	return denyingLabel(&in, 0)
}

func denyingLabel(in *solver.Instance, within int) Attempt {
	a := deny(in, within)
	if a.Denies {
		a.claim = denial
	}
	return a
}

// Claimed returns the length that a label gives, or -1 if it says that there is no solution.
func (a *Attempt) Claimed() (moves int64, ok bool) {
	if a.claim == denial {
		return -1, true
	}
	return a.Length, (a.claim == length || a.claim == impossibleLength) && a.Length >= 0
}
