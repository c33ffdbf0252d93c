package grading

import (
	"bytes"
	"context"
	"strconv"

	"github.com/fewest/fewest/grading/internal/reply"
	"github.com/fewest/fewest/solver"
)

const (
	// mostSpelled is the longest run of one move that an Answer spells out. A longer one keeps its count, as in R1000.
	mostSpelled = 16
	// stepsPerCheck is how many steps are played between two looks at the context.
	// On the largest marble board they take some tens of milliseconds.
	stepsPerCheck = 1000
)

// A player plays steps on its own copy of a board. From the first illegal move on it only counts them.
type player struct {
	notation solver.Notation
	// reversible is set if the game has a piece that goes the other way than the move.
	reversible bool
	spells     bool

	solver.Instance
	// waiting has the last moves, which are counted but not yet made. Many at a time are much quicker.
	waiting []byte
	length  int64
	illegal int64  // the position of the first illegal move, or 0
	answer  []byte // the steps in the notation, if it spells them
}

func (p *player) solves() bool { return p.illegal == 0 && p.Solved() }

// play starts afresh from an instance.
func (p *player) play(ctx context.Context, in *solver.Instance, answer *reply.Answer) error {
	cells := p.Cells[:0]
	cells = append(cells, in.Cells...)
	p.Instance = *in
	p.Cells, p.length, p.illegal, p.answer = cells, 0, 0, p.answer[:0]
	for i := range len(answer.Letters) + len(answer.Steps) {
		if i%stepsPerCheck == stepsPerCheck-1 {
			if p.catchUp(); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		if answer.Letters == "" {
			p.step(answer.Steps[i])
			continue
		}
		const lowerCase = 'a' - 'A'
		move := p.moveOf(reply.Step{Direction: answer.Letters[i] &^ lowerCase})
		if p.spells {
			p.spell(move, 0, 1)
		}
		p.move(move)
	}
	p.catchUp()
	return nil
}

func (p *player) step(s reply.Step) {
	move := p.moveOf(s)
	if s.Tile > 0 {
		move = p.moveOfTile(s)
	}
	if s.Times > mostSpelled {
		if p.spells {
			p.spell(move, 0, s.Times)
		}
		p.repeat(move, int64(s.Times))
		return
	}
	for range s.Times {
		if p.spells {
			p.spell(move, int(s.Tile), 1)
		}
		p.move(move)
	}
}

// moveOf returns the game's own letter for a step that names no tile.
func (p *player) moveOf(s reply.Step) byte {
	if p.reversible && (s.Mover == reply.Tile || s.Mover == reply.Unsaid && p.notation.Reversed) {
		return solver.Opposite(s.Direction)
	}
	return s.Direction
}

// moveOfTile takes a direction beside a tile for the tile's or, unless the reply says so, for the blank's.
// It returns 0 if the tile cannot go that way.
func (p *player) moveOfTile(s reply.Step) byte {
	p.catchUp()
	move := p.MoveOf(int(s.Tile))
	agrees := s.Direction == 0 || s.Direction == solver.Opposite(move) || s.Direction == move && s.Mover != reply.Tile
	if p.illegal > 0 || !agrees {
		return 0
	}
	return move
}

func (p *player) move(move byte) { p.waiting, p.length = append(p.waiting, move), p.length+1 }

// catchUp makes the moves that are waiting.
func (p *player) catchUp() {
	if p.illegal == 0 {
		if refused := len(p.waiting) - p.Play(p.waiting); refused > 0 {
			p.illegal = p.length - int64(refused) + 1
		}
	}
	p.waiting = p.waiting[:0]
}

// repeat makes a move many times. Once it changes nothing, as a second tilt does, it never will.
func (p *player) repeat(move byte, times int64) {
	end := p.length + times
	var before []byte
	for p.catchUp(); p.length < end && p.illegal == 0 && !bytes.Equal(before, p.Cells); p.catchUp() {
		before = append(before[:0], p.Cells...)
		p.move(move)
	}
	p.length = end
}

// spell adds a move that is about to be made to the answer. What has no
// spelling in the notation, because it is illegal, stays as the reply gave it.
func (p *player) spell(move byte, tile int, times int32) {
	if p.notation.Numbered && tile == 0 && times == 1 {
		if p.catchUp(); p.illegal == 0 {
			tile, _ = p.Piece(move) // 0 if there is none
		}
	}
	asNumber := tile > 0 && (p.notation.Numbered || move == 0)
	if last := len(p.answer) - 1; last >= 0 && (asNumber || p.notation.Numbered || p.answer[last] <= '9') {
		p.answer = append(p.answer, ' ')
	}
	switch {
	case asNumber:
		p.answer = strconv.AppendInt(p.answer, int64(tile), 10)
	case p.notation.Reversed:
		p.answer = append(p.answer, solver.Opposite(move))
	default:
		p.answer = append(p.answer, move)
	}
	if times > 1 {
		p.answer = strconv.AppendInt(p.answer, int64(times), 10)
	}
}
