package grade

import (
	"bytes"

	"github.com/fewest/fewest/solver"
)

// A player replays moves on its own copy of a board.
type player struct {
	solver.Instance
	before []byte // the cells before the last move
}

// play replays all the steps, each the opposite way if reversed, and says what
// they come to. The player is left with the board on which they end.
func (p *player) play(in *solver.Instance, steps []step, reversed bool) claim {
	p.Instance, p.Cells = *in, append(p.Cells[:0], in.Cells...)
	var played int64
	for _, s := range steps {
		letter, times := s.letter, int64(s.n)
		if letter == 0 {
			letter, times = p.MoveOf(int(s.n)), 1
		} else if reversed {
			letter = solver.Opposite(letter)
		}
		legal := p.repeat(letter, times)
		if played += legal; legal < times {
			return claim{kind: breaksRule, n: played + 1}
		}
	}
	if !p.Solved() {
		return claim{kind: fallsShort}
	}
	return claim{kind: solvedIn, n: played}
}

// repeat makes a move up to this many times, and returns how many were legal.
// Once it changes nothing, as a second tilt does, it never will.
func (p *player) repeat(letter byte, times int64) (legal int64) {
	for ; legal < times; legal++ {
		p.before = append(p.before[:0], p.Cells...)
		if p.Move(letter) != nil {
			break
		}
		if bytes.Equal(p.before, p.Cells) {
			return times
		}
	}
	return legal
}
