package sokoban

import "github.com/fewest/fewest/solver/internal/game"

// A side is an end that a search starts from.
type side int

const (
	forward  side = iota // from the start, pushing
	backward             // from the goals, pulling
)

// A shove is a push or a pull in one direction. Its fields are strides from the player's cell before it.
type shove struct{ player, from, to, mustBeFree int }

var shoves = func() (all [2][4]shove) {
	for d, s := range strides {
		all[forward][d] = shove{player: s, from: s, to: 2 * s, mustBeFree: 2 * s}
		all[backward][d] = shove{player: s, from: -s, to: 0, mustBeFree: s}
	}
	return all
}()

// pairs knows which pushes a solution can make, judging by two boxes at a time.
//
// Take all but two boxes out of a solution, and its moves are still legal: they
// bring those two from their starts to two of the goals. So pairs plays every
// such game of two boxes, first backward from each two goals and then forward from each
// two starts. A push that is in none of them, beside some other box, is in no solution.
type pairs struct {
	// partners has, by side, direction and the player's cell, where the other boxes may be during a shove.
	partners [2][4][64]set
	// possible has, by side and direction, the player's cells for which there are any partners.
	possible [2][4]set

	met   [64][64]set // by the cells of two boxes, the lower first: the player's cells
	stack []position
}

func (p *pairs) load(r *room) {
	// The first games are bound only by the walls.
	for d := range strides {
		p.possible[backward][d] = r.walks[d] & r.walks[game.Direction(d).Opposite()]
		for at := range p.partners[backward][d] {
			p.partners[backward][d][at] = r.floor
		}
	}
	p.play(r, backward, position{r.goals, r.floor})
	p.play(r, forward, r.start)
}

// play makes every shove that one side may, from each two of these boxes and any of the player's
// cells. The other side may then make just the shoves that undo those.
func (p *pairs) play(r *room, from side, start position) {
	p.partners[1-from], p.possible[1-from] = [4][64]set{}, [4]set{}
	stack := p.stack[:0]
	for a := start.boxes; a != 0; a &= a - 1 {
		for b := a & (a - 1); b != 0; b &= b - 1 {
			boxes := a&-a | b&-b
			stack = append(stack, position{boxes, start.player &^ boxes})
		}
	}
	for cells := r.floor; cells != 0; cells &= cells - 1 {
		clear(p.met[first(cells)][first(cells):])
	}
	for len(stack) > 0 {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		met := &p.met[first(at.boxes)][first(at.boxes&(at.boxes-1))]
		if at.player&^*met == 0 {
			continue
		}
		cells := region(at.player, r.floor&^at.boxes)
		*met |= cells
		for d, s := range &shoves[from] {
			for can := cells & p.possible[from][d] & shift(at.boxes, -s.from) &^ shift(at.boxes, -s.mustBeFree); can != 0; can &= can - 1 {
				player := can & -can
				other := at.boxes &^ shift(player, s.from)
				if other&p.partners[from][d][first(player)] != 0 {
					player, box := shift(player, s.player), shift(player, s.to)
					back := game.Direction(d).Opposite()
					p.partners[1-from][back][first(player)] |= other
					p.possible[1-from][back] |= player
					stack = append(stack, position{other | box, player})
				}
			}
		}
	}
	p.stack = stack
}
