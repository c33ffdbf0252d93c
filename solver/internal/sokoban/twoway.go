package sokoban

import (
	"github.com/fewest/fewest/solver/internal/game"
)

// block is the number of waves that are advanced together.
const block = 128

// A twoWay searches a room breadth-first from both ends, until they meet.
//
// It keeps, for each layout of the boxes, the set of the player's cells that each side has
// met, so one step takes all the walks of a layout at once. Each turn, the side with less to do
// goes one move deeper. While the sides have no position in common at depths f and b, no
// solution has f+b moves or fewer, since its position after f of them would be common.
// So at the first meeting f+b is the fewest, and every shortest solution passes through the meeting.
type twoWay struct {
	room
	pairs pairs
	table

	// Scratch space for a block.
	ready  [4][block]position // by direction: the player's cells from which a box can be shoved
	shoved [block * 4 * MaxBoxes]position
}

func (w *twoWay) solve(t *game.Task, budget *game.Budget, answer *game.Answer) error {
	defer w.release()
	w.pairs.load(&w.room)
	w.reset(budget, w.start, position{w.goals, w.floor &^ w.goals})
	for length := 1; length <= t.MaxMoves; length++ {
		from := forward
		if len(w.sides[backward].newest()) < len(w.sides[forward].newest()) {
			from = backward
		}
		if len(w.sides[from].newest()) == 0 {
			return game.ErrUnsolvable
		}
		meets, err := w.deepen(from, &answer.Nodes)
		if meets {
			err = w.finish(t, answer)
		}
		if err != nil {
			return &game.GaveUpError{LowerBound: length, Cause: err}
		}
		if meets {
			return nil
		}
	}
	return game.ErrOverLimit
}

// deepen takes a side one move further, and reports whether it has met the other.
// It counts each wave as one node.
func (w *twoWay) deepen(from side, nodes *int64) (meets bool, err error) {
	s := &w.sides[from]
	begin, end := s.depths[len(s.depths)-1], uint32(len(s.waves))
	s.depths = append(s.depths, end)
	var common set
	// All the walks come first, so that each can start a wave without looking for one.
	for at := begin; at < end; at += block {
		if err := w.reserve(from, block, 0); err != nil {
			return false, err
		}
		common |= w.walk(from, s.waves[at:min(at+block, end)])
	}
	for at := begin; at < end; at += block {
		shoved := w.shove(from, s.waves[at:min(at+block, end)])
		if err := w.reserve(from, len(shoved), len(shoved)); err != nil {
			return false, err
		}
		common |= w.add(from, shoved)
		*nodes += int64(min(block, end-at))
	}
	return common != 0, nil
}

// oneIf returns 1 if a set has any cell, and else 0. The inner loops write each result
// and then count it with this, since a branch on it would often be mispredicted.
func oneIf(cells set) uint32 {
	if cells != 0 {
		return 1
	}
	return 0
}

// walk adds the waves that follow these without moving a box, and returns their cells that the other side has met.
func (w *twoWay) walk(from side, waves []wave) (common set) {
	from &= 1
	all, layouts, floor := w.sides[from].waves, w.layouts, w.floor
	n := uint32(len(all))
	all = all[:cap(all)]
	for i := range waves {
		at := &waves[i]
		l := &layouts[at.layout]
		cells := neighbours(at.cells) & floor &^ (l.boxes | l.met[from])
		l.met[from] |= cells
		common |= cells & l.met[from^1]
		all[n] = wave{cells, at.layout, l.newest[from]}
		kept := oneIf(cells)
		l.newest[from] += (n - l.newest[from]) & -kept
		n += kept
	}
	w.sides[from].waves = all[:n]
	return common
}

// shove returns the positions that one push, or one pull, leads to from these waves.
func (w *twoWay) shove(from side, waves []wave) []position {
	var counts [4]uint32
	if from == forward {
		counts = w.findPushes(waves)
	} else {
		counts = w.findPulls(waves)
	}
	n := uint32(0)
	for d, s := range &shoves[from] {
		partners := &w.pairs.partners[from][d]
		for _, at := range w.ready[d][:counts[d]] {
			for cells := at.player; ; {
				player := cells & -cells
				others := at.boxes &^ shift(player, s.from)
				w.shoved[n] = position{others | shift(player, s.to), shift(player, s.player)}
				n += 1 - oneIf(others&^partners[first(player)])
				if cells &= cells - 1; cells == 0 {
					break
				}
			}
		}
	}
	return w.shoved[:n]
}

// findPushes fills ready, and returns how much of it.
func (w *twoWay) findPushes(waves []wave) [4]uint32 {
	var down, left, right, up uint32
	possible, layouts := &w.pairs.possible[forward], w.layouts
	for i := range waves {
		cells, boxes := waves[i].cells, layouts[waves[i].layout].boxes
		down = w.note(game.Down, down, boxes, cells&possible[game.Down]&((boxes&^(boxes>>roomSide))>>roomSide))
		left = w.note(game.Left, left, boxes, cells&possible[game.Left]&((boxes&^(boxes<<1))<<1))
		right = w.note(game.Right, right, boxes, cells&possible[game.Right]&((boxes&^(boxes>>1))>>1))
		up = w.note(game.Up, up, boxes, cells&possible[game.Up]&((boxes&^(boxes<<roomSide))<<roomSide))
	}
	return [4]uint32{down, left, right, up}
}

// findPulls fills ready, and returns how much of it.
func (w *twoWay) findPulls(waves []wave) [4]uint32 {
	var down, left, right, up uint32
	possible, layouts := &w.pairs.possible[backward], w.layouts
	for i := range waves {
		cells, boxes := waves[i].cells, layouts[waves[i].layout].boxes
		down = w.note(game.Down, down, boxes, cells&possible[game.Down]&(boxes<<roomSide)&^(boxes>>roomSide))
		left = w.note(game.Left, left, boxes, cells&possible[game.Left]&(boxes>>1)&^(boxes<<1))
		right = w.note(game.Right, right, boxes, cells&possible[game.Right]&(boxes<<1)&^(boxes>>1))
		up = w.note(game.Up, up, boxes, cells&possible[game.Up]&(boxes>>roomSide)&^(boxes<<roomSide))
	}
	return [4]uint32{down, left, right, up}
}

// note puts the player's cells behind the n that are ready, and returns the new number.
func (w *twoWay) note(d game.Direction, n uint32, boxes, cells set) uint32 {
	w.ready[d][n%block] = position{boxes, cells}
	return n + oneIf(cells)
}
