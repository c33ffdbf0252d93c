package marble

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// A contest solves the contest's boards: one red and one blue within a ring of
// walls, on at most 8x8 cells. They come by the million and have about twenty
// positions each, so this search hashes nothing, and sets up a word at a time.
type contest struct {
	restTable
	// seen has a bit for each lineup that has been tilted. Its position at
	// the low end names it: blue's spot picks the word, and red's the bit.
	seen [128]uint64
	// queue has the four first tilts in two forks, and then a fork for each
	// lineup. Position number n is end n%2 of fork n/2.
	queue [maxForks]fork
	ways  []int64 // by position, once they are counted
}

// maxForks is above the number of lineups: each axis has at most 32 runways, and so 32×32+32.
const maxForks = 1 << 12

// A fork is the two tilts from the position with the number parent.
type fork struct {
	ends          ends
	parent, depth uint16
}

// begin queues the four tilts from the position that load has returned.
func (c *contest) begin(start position) {
	upright, sideways := c.tilt(start), c.tilt(start.turned())
	clear(c.seen[:])
	c.see(upright, true)
	c.see(sideways, true)
	// Down and Left, and then Right and Up.
	c.queue[0] = fork{ends: ends(upright.at(low) | sideways.at(low)<<8), depth: 1}
	c.queue[1] = fork{ends: ends(sideways.at(high) | upright.at(high)<<8), depth: 1}
}

// see marks the lineup that leads to these ends, if it is wanted, and returns 1
// if that is new, and else 0. Which it is is a coin toss, so nothing branches on it.
func (c *contest) see(e ends, wanted bool) uint {
	word := &c.seen[e>>16%128]
	fresh := uint64(bit(wanted)) &^ (*word >> (e % 64))
	*word |= fresh << (e % 64)
	return uint(fresh)
}

// solve searches the task that is loaded, from the position that load has returned.
func (c *contest) solve(t *game.Task, start position, answer *game.Answer) error {
	c.begin(start)
	maxDepth := uint16(min(t.MaxMoves, maxForks))
	for head, tail := uint(0), uint(2); head < tail; head++ {
		from := c.queue[head%maxForks]
		if from.depth > maxDepth {
			return game.ErrOverLimit
		}
		answer.Nodes += 2 // a fork is two positions
		atLow, atHigh := from.ends.at(low), from.ends.at(high)
		if atLow.wins() || atHigh.wins() {
			c.answer(2*head+uint(bit(!atLow.wins())), tail, t.Analyze, answer)
			return nil
		}
		// Each fork is written, but the tail passes it only if it is new.
		fromLow, fromHigh := c.tilt(atLow), c.tilt(atHigh)
		middle := tail + c.see(fromLow, !atLow.lost())
		end := middle + c.see(fromHigh, !atHigh.lost())
		c.queue[tail%maxForks] = fork{fromLow, uint16(2 * head), from.depth + 1}
		c.queue[middle%maxForks] = fork{fromHigh, uint16(2*head + 1), from.depth + 1}
		tail = end
	}
	return game.ErrUnsolvable
}

func (c *contest) position(number uint) position { return c.queue[number/2].ends.at(number % 2) }
func (c *contest) parent(number uint) uint       { return uint(c.queue[number/2].parent) }

// arrivals has the moves towards each end: of the columns, and of the rows.
var arrivals = [2][2]game.Direction{{game.Down, game.Up}, {game.Left, game.Right}}

// moveTo returns the tilt that has put the marbles at this end, and left them to be tilted along the other axis.
func moveTo(p position, end uint) game.Direction { return arrivals[p/onColumn%2][end%2] }

// answer spells the path to the first position that wins, in a queue of this many forks.
func (c *contest) answer(goal, forks uint, analyze bool, answer *game.Answer) {
	length := int(c.queue[goal/2].depth)
	moves, at := slices.Grow(answer.Moves, length)[:length], goal
	for i := length - 1; i > 0; i, at = i-1, c.parent(at) {
		moves[i] = game.Letters[moveTo(c.position(at), at%2)]
	}
	moves[0], answer.Moves = game.Letters[at], moves
	if analyze {
		c.count(goal, forks, answer)
	}
}

// count fills Solutions and Best. The shortest ways on from a position are the
// sum of those from its successors one level down, so it takes the levels from the end.
func (c *contest) count(goal, forks uint, answer *game.Answer) {
	length := len(answer.Moves)
	answer.Best = slices.Grow(answer.Best, length)[:length]
	c.ways = slices.Grow(c.ways[:0], int(2*forks))[:2*forks]
	clear(c.ways)

	below := c.level(length, forks)
	for at := below.first; at < below.end; at++ {
		c.ways[at] = int64(bit(c.position(at).wins()))
	}
	for depth, onPath := length-1, c.parent(goal); depth > 0; depth, onPath = depth-1, c.parent(onPath) {
		level := c.level(depth, below.first/2)
		for at := level.first; at < level.end; at++ {
			if best := c.sumWays(at, below); at == onPath {
				answer.Best[depth] = best
			}
		}
		below = level
	}
	answer.Best[0] = 0
	for d, ways := range c.ways[:4] {
		answer.Solutions = min(answer.Solutions+ways, game.MostSolutions)
		answer.Best[0] |= game.DirectionSet(bit(ways > 0) << d)
	}
}

// A level is the numbers of the positions of one depth.
type level struct{ first, end uint }

// level finds a depth among the first forks of the queue, from the last.
func (c *contest) level(depth int, forks uint) level {
	for int(c.queue[forks-1].depth) > depth {
		forks--
	}
	first := forks
	for first > 0 && int(c.queue[first-1].depth) == depth {
		first--
	}
	return level{2 * first, 2 * forks}
}

// sumWays counts the ways on from a position, and returns the moves that begin them.
func (c *contest) sumWays(at uint, below level) (best game.DirectionSet) {
	from := c.position(at)
	if from.lost() {
		return 0
	}
	tilted := c.tilt(from)
	for next := below.first; next < below.end; next += 2 { // a level is a few forks long
		if c.queue[next/2].ends != tilted {
			continue
		}
		for end := range uint(2) {
			c.ways[at] = min(c.ways[at]+c.ways[next+end], game.MostSolutions)
			best |= game.DirectionSet(bit(c.ways[next+end] > 0) << moveTo(tilted.at(end), end))
		}
	}
	return best
}
