package grade

import (
	"bytes"

	"github.com/fewest/fewest/internal/dataset/encode"
	"github.com/fewest/fewest/solver"
)

// A player replays moves on its own copy of a board.
type player struct{ solver.Instance }

// play replays all the steps, each the opposite way if reversed, and says what
// they come to. The player is left with the board on which they end.
func (p *player) play(in *solver.Instance, steps []step, reversed bool) claim {
	p.Instance, p.Cells = *in, append(p.Cells[:0], in.Cells...)
	var played int64
	for _, s := range steps {
		letter, times := s.letter, int64(s.n)
		if letter == 0 {
			letter, times = p.towards(int(s.n)), 1
		} else if reversed {
			letter = encode.Opposite(letter)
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
func (p *player) repeat(letter byte, times int64) (legal int64) {
	for ; legal < times && p.Move(letter) == nil; legal++ {
		if p.Kind == solver.Marble {
			return times // the same tilt again moves nothing
		}
	}
	return legal
}

// towards returns the way from the blank to a tile, or 0 if they are not neighbours.
func (p *player) towards(tile int) byte {
	if tile >= len(p.Cells) {
		return 0
	}
	from, to := bytes.IndexByte(p.Cells, 0), bytes.IndexByte(p.Cells, byte(tile))
	switch {
	case to == from+p.Cols:
		return 'D'
	case to == from-p.Cols:
		return 'U'
	case to == from+1 && to%p.Cols > 0:
		return 'R'
	case to == from-1 && from%p.Cols > 0:
		return 'L'
	}
	return 0
}
