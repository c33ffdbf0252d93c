package marble

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// A contest solves the contest's boards: one red and one blue within a ring of
// walls, on at most 8x8 cells. They come by the million and have about twenty
// positions each, so this search hashes nothing, and sets up a word at a time.
type contest struct {
	rests restTable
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

// A spot is where a marble is, as the next tilt sees it. From the lowest bit it
// has three for the cell in a lane, three for the lane, onColumn and inHole.
// Rows count from the bottom, so the low end of each axis is its alphabetically first move.
type spot = uint8

const (
	nextLane = 1 << 3
	onColumn = 1 << 6
	inHole   = 1 << 7
)

// A position has red's spot in its lowest byte, and blue's in its third.
type position uint32

func (p position) red() spot  { return spot(p) }
func (p position) blue() spot { return spot(p >> 16) }
func (p position) wins() bool { return p&(inHole<<16|inHole) == inHole }
func (p position) lost() bool { return p.blue() >= inHole }

// ends is two positions: that after a tilt to the low end, and in the bytes between, that after one to the high end.
type ends uint32

func (e ends) at(end uint) position { return position(e>>(8*end)) & 0x00FF00FF }

// A fork is the two tilts from the position with the number parent.
type fork struct {
	ends          ends
	parent, depth uint16
}

// load prepares for a task, or reports false if it is not a contest's.
func (c *contest) load(t *game.Task) bool {
	rows, cols := uint(t.Rows-2), uint(t.Cols-2)
	if rows < 1 || rows > 8 || cols < 3 || cols > 8 { // with fewer columns, a word could reach past the last cell
		return false
	}
	// Bit 8×column+row of a square is a cell within the ring.
	var stops, letters uint64
	for y := 1; y <= int(rows); y++ {
		cells := binary.LittleEndian.Uint64(t.Cells[y*t.Cols+1:])
		stops, letters = stops<<1|cells>>stopBit&lowBits, letters<<1|cells>>letterBit&lowBits
	}
	inside := (1<<rows - 1) * uint64(lowBits) >> (64 - 8*cols)
	holes, marbles := letters&stops&inside, letters&^stops&inside
	stops |= ^inside
	ringed := bytes.Count(t.Cells, []byte{Wall})+bits.OnesCount64(^stops|holes) == len(t.Cells)
	if !ringed || bits.OnesCount64(marbles) != 2 {
		return false
	}
	colour := func(at int) byte { return t.Cells[(int(rows)-at%8)*t.Cols+at/8+1] }
	first, second := bits.TrailingZeros64(marbles), bits.Len64(marbles)-1
	if colour(first) == colour(second) {
		return false
	}
	c.rests.fill(onColumn, stops, holes)
	c.rests.fill(0, transpose(stops), transpose(holes))
	c.begin(position(bits.RotateLeft32(uint32(second<<16|first), 16*int(bit(colour(first) == Blue)))))
	return true
}

// begin queues the four tilts from a position whose spots are bits of a square.
func (c *contest) begin(start position) {
	const cells = 0x00070007
	upright, sideways := c.tilt(start|onColumn<<16|onColumn), c.tilt(start&cells<<3|start>>3&cells)
	clear(c.seen[:])
	c.see(upright, true)
	c.see(sideways, true)
	// Down and Left, and then Right and Up.
	c.queue[0] = fork{ends: ends(upright.at(low) | sideways.at(low)<<8), depth: 1}
	c.queue[1] = fork{ends: ends(sideways.at(high) | upright.at(high)<<8), depth: 1}
}

// shortfalls is what a tilt adds to ends where the marbles share a runway, since
// the one behind rests a cell short. It is by that, times two, plus whether blue is the higher.
var shortfalls = [4]ends{2: 1<<32 + nextLane - nextLane<<24, 3: nextLane<<16 - nextLane<<8}

func (c *contest) tilt(p position) ends {
	red, blue := c.rests.of(p.red()), c.rests.of(p.blue())
	return blue<<16 + red + shortfalls[2*bit(red == blue)+bit(p.blue() > p.red())]
}

// see marks the lineup that leads to these ends, if it is wanted, and returns 1
// if that is new, and else 0. Which it is is a coin toss, so nothing branches on it.
func (c *contest) see(e ends, wanted bool) uint {
	word := &c.seen[e>>16%128]
	fresh := uint64(bit(wanted)) &^ (*word >> (e % 64))
	*word |= fresh << (e % 64)
	return uint(fresh)
}

// solve searches the task that is loaded.
func (c *contest) solve(t *game.Task, answer *game.Answer) error {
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
