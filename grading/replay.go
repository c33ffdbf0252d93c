package grading

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/fewest/fewest/internal/reply"
	"github.com/fewest/fewest/solver"
)

// mostSpelled is the longest run of one move that an Answer spells out. A longer one keeps its count, as in R1000.
const mostSpelled = 16

// replay plays all the steps and says what they come to.
func replay(in solver.Instance, steps []reply.Step, notation solver.Notation) Attempt {
	hasTiles := slices.ContainsFunc(steps, func(s reply.Step) bool { return s.Tile > 0 })
	if len(steps) == 0 && !in.Solved() || hasTiles && !slices.ContainsFunc(in.Kind.Notations(), func(n solver.Notation) bool { return n.Numbered }) {
		return Attempt{}
	}
	p := newPlayer(in, notation)
	p.answer = make([]byte, 0, len(steps))
	p.play(steps)
	a := Attempt{HasMoves: true, Answer: string(bytes.TrimSpace(p.answer)), Length: p.length, Position: p.illegal, Solves: p.solves()}
	if a.Solves {
		a.followUp = pastLimit(in, a.Length)
		return a
	}
	if p.illegal == 0 {
		end := p.Instance
		end.Goal, end.Limit, end.LengthOnly = bytes.Clone(end.Goal), solver.Limit{}, true
		a.followUp, a.OtherGoal = &end, layoutOf(end)
	}
	if p.reversible && !hasTiles {
		notation.Reversed = !notation.Reversed
		mirror := newPlayer(in, notation)
		mirror.play(steps)
		a.Mirrored = mirror.solves()
	}
	return a
}

// layoutOf returns the layout that a board is in, if any.
func layoutOf(in solver.Instance) solver.Layout {
	// Every layout starts with the blank or with 1, which spares most boards the making of them.
	if !in.Kind.HasGoal() || in.Cells[0] > 1 {
		return ""
	}
	for _, layout := range solver.Layouts() {
		if bytes.Equal(in.Cells, layout.Tiles(in.Rows, in.Cols)) {
			return layout
		}
	}
	return ""
}

// A player plays steps on its own copy of a board, and stops moving at the first that is illegal.
type player struct {
	solver.Instance
	notation solver.Notation
	// reversible is set if the game has a piece that goes the other way than the move.
	reversible bool

	length  int64
	illegal int64  // the position of the first illegal move, or 0
	answer  []byte // the steps in the notation; nil if that is not wanted
	before  []byte // the cells before the last move
}

func newPlayer(in solver.Instance, notation solver.Notation) player {
	in.Board = in.Clone()
	return player{Instance: in, notation: notation, reversible: in.Kind.Notation("tile").Reversed}
}

func (p *player) solves() bool { return p.illegal == 0 && p.Solved() }

func (p *player) play(steps []reply.Step) {
	for _, s := range steps {
		move := p.moveOf(s)
		if s.Times > mostSpelled {
			p.spell(move, s)
			p.repeat(move, int64(s.Times))
			continue
		}
		for once := (reply.Step{Tile: s.Tile, Times: 1}); s.Times > 0; s.Times-- {
			p.spell(move, once)
			p.note(p.illegal == 0 && p.Move(move) == nil)
		}
	}
}

// moveOf returns the game's own letter for a step, or 0 if its tile cannot go that way.
func (p *player) moveOf(s reply.Step) byte {
	if s.Tile == 0 {
		if p.reversible && (s.Mover == reply.Tile || s.Mover == reply.Unsaid && p.notation.Reversed) {
			return solver.Opposite(s.Direction)
		}
		return s.Direction
	}
	move := p.MoveOf(int(s.Tile))
	if p.illegal == 0 && (s.Direction == 0 || s.Direction == solver.Opposite(move) || s.Direction == move && s.Mover != reply.Tile) {
		return move
	}
	return 0
}

// note counts a move.
func (p *player) note(legal bool) {
	if p.length++; !legal && p.illegal == 0 {
		p.illegal = p.length
	}
}

// repeat makes a move many times. Once it changes nothing, as a second tilt does, it never will.
func (p *player) repeat(move byte, times int64) {
	end := p.length + times
	for p.length < end && p.illegal == 0 && !bytes.Equal(p.before, p.Cells) {
		p.before = append(p.before[:0], p.Cells...)
		p.note(p.Move(move) == nil)
	}
	p.length, p.before = end, p.before[:0]
}

// spell adds a step that is about to be played to the answer. What has no
// spelling in the notation, because it is illegal, stays as the reply gave it.
func (p *player) spell(move byte, s reply.Step) {
	if p.answer == nil {
		return
	}
	tile := int(s.Tile)
	if p.notation.Numbered && tile == 0 && p.illegal == 0 && s.Times == 1 {
		tile, _ = p.Piece(move)
	}
	if p.notation.Numbered || move == 0 || len(p.answer) > 0 && p.answer[len(p.answer)-1] <= '9' {
		p.answer = append(p.answer, ' ')
	}
	switch {
	case tile > 0 && (p.notation.Numbered || move == 0):
		p.answer = strconv.AppendInt(p.answer, int64(tile), 10)
	case p.notation.Reversed:
		p.answer = append(p.answer, solver.Opposite(move))
	default:
		p.answer = append(p.answer, move)
	}
	if s.Times > 1 {
		p.answer = strconv.AppendInt(p.answer, int64(s.Times), 10)
	}
}
