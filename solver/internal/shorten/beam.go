package shorten

import (
	"math"
	"math/bits"

	"github.com/fewest/fewest/solver/internal/game"
)

// patience is how many levels a beam may go without getting nearer the goal.
const patience = 100

// A beam is a breadth-first search that keeps only the best-ranked boards of
// each level. It works in steps of a block, and can rest between any two.
type beam struct {
	*terrain
	rankings func(phase int, blankHome uint8) *ranking
	width    int // may change between steps
	under    int // only solutions shorter than this are wanted

	ranking  *ranking
	phase    int
	rescore  bool // the phase has changed since the last level was scored
	from, to *level
	expanded int // blocks of from
	cut      cut
	spare    []*block
	trail    trail
	// seen holds recent boards' hashes, each pushing out an older one. Twins are
	// mostly near cousins, and cousins are expanded together, so it can be small.
	seen []uint32

	record struct{ depth, distance int } // when the beam came nearest the goal
}

// start begins a search of a board.
func (b *beam) start(root board, width, under int) {
	if b.from == nil {
		b.from, b.to = new(level), new(level)
	}
	b.recycle(b.from.blocks[b.expanded:]...)
	b.recycle(b.to.blocks...)
	b.to.blocks, b.to.size, b.expanded = b.to.blocks[:0], 0, 0
	b.from.blocks = b.from.blocks[:0]
	b.width, b.under, b.trail = width, under, nil
	b.seen = make([]uint32, 1<<min(bits.Len(uint(width))+5, 18))

	distance := root.distance()
	b.record.depth, b.record.distance = 0, distance
	b.phase = phaseOf(distance, b.cells())
	b.ranking = b.rankings(b.phase, root.homes[root.blank])
	n, s := b.push()
	b.spread(root, s)
	*n = node{score: b.ranking.score(s), distance: uint16(distance), blank: uint8(root.blank)}
	b.rate(n, s, b.wall())
}

func (b *beam) depth() int { return len(b.trail) }

// between reports whether the newest level is whole.
func (b *beam) between() bool { return b.expanded == len(b.from.blocks) }

// over reports whether the beam has reached the goal, died out or got stuck.
func (b *beam) over() bool {
	return b.between() && (b.to.size == 0 || b.to.nearest.distance == 0 || b.depth() > b.record.depth+patience)
}

// step expands one block, and returns the number of nodes in it.
func (b *beam) step() int {
	if b.between() {
		b.descend()
	}
	parents := b.from.blocks[b.expanded]
	for i := range parents.nodes {
		parent := &parents.nodes[i]
		for moves := b.admit(parent); moves != 0; moves &= moves - 1 {
			d := game.Direction(bits.TrailingZeros8(moves))
			if added := b.follow(parent, parents.board(i), d); added {
				b.trail.mark(b.expanded*blockNodes+i, d)
			}
		}
	}
	b.expanded++
	if b.to.size > 0 && b.to.nearest.distance < b.record.distance {
		b.record.depth, b.record.distance = b.depth(), b.to.nearest.distance
	}
	size := len(parents.nodes)
	b.recycle(parents)
	return size
}

// descend begins the next level.
func (b *beam) descend() {
	b.from, b.to, b.expanded = b.to, b.from, 0
	b.to.blocks, b.to.size = b.to.blocks[:0], 0
	b.cut = b.from.moves.cut(b.width)
	b.trail.extend(b.from.size)
	phase := min(b.phase, phaseOf(b.from.distances/b.from.size, b.cells()))
	b.rescore = phase != b.phase
	if b.rescore {
		b.phase, b.ranking = phase, b.rankings(phase, b.ranking.blankHome)
	}
}

// admit returns the moves of a node that make the cut, a bit each.
func (b *beam) admit(n *node) (moves uint8) {
	for d, change := range n.changes {
		bucket := b.from.moves.bucket(n.score + int32(change))
		// Whether a move is under the cut is a coin toss, so take the sign and do not
		// branch: bucket 3 under a cut at 5 gives -2, whose top bit is 1.
		moves |= uint8(uint32(bucket-b.cut.bucket)>>31) << d
		if bucket == b.cut.bucket && b.cut.ties > 0 && change != barred {
			b.cut.ties--
			moves |= 1 << d
		}
	}
	return moves
}

// follow adds the board after a move to the new level, unless it was met before.
func (b *beam) follow(parent *node, before *squares, d game.Direction) bool {
	from, to := b.steps[parent.blank][d&3], parent.blank
	home := before[from].home
	hash := parent.hash ^ key(from, home) ^ key(to, home)
	slot := &b.seen[hash&uint64(len(b.seen)-1)]
	if *slot == uint32(hash>>32) {
		return false
	}
	*slot = uint32(hash >> 32)

	n, s := b.push()
	copy(s[:b.wall()+1], before[:])
	way := b.ways[to][home]
	s[to], s[from] = square{home, way.heading}, before[to]
	n.hash, n.blank = hash, from
	n.distance = parent.distance + uint16(way.length) - uint16(b.ways[from][home].length)
	n.score = parent.score + int32(parent.changes[d&3])
	if b.rescore {
		n.score = b.ranking.score(s)
	}
	b.rate(n, s, to)
	return true
}

// key is what a tile in a cell adds to a board's hash. It mixes as SplitMix64 does.
func key(cell, home uint8) uint64 {
	x := (uint64(cell)<<8 | uint64(home) + 1) * 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	return x ^ x>>31
}

// rate scores the moves of the newest node, whose blank came from the cell back.
func (b *beam) rate(n *node, s *squares, back uint8) {
	l := b.to
	if l.size == 1 {
		l.moves.reset(n.score)
		l.nearest.distance, l.distances = math.MaxInt, 0
	}
	l.distances += int(n.distance)
	if int(n.distance) < l.nearest.distance {
		l.nearest.index, l.nearest.distance = l.size-1, int(n.distance)
	}
	// A move that takes a tile away from home adds two to the least length.
	slack := b.under - 1 - b.depth() - int(n.distance)
	for d, from := range b.steps[n.blank] {
		n.changes[d] = barred
		if from == back || from == b.wall() {
			continue
		}
		if home := s[from].home; slack < 2 && b.ways[n.blank][home].length > b.ways[from][home].length {
			continue
		}
		change := b.ranking.change(s, from, n.blank)
		n.changes[d] = int16(change)
		l.moves.counts[l.moves.bucket(n.score+change)]++
	}
}

// push makes room for a node in the new level.
func (b *beam) push() (*node, *squares) {
	i := b.to.size % blockNodes
	if i == 0 {
		b.to.blocks = append(b.to.blocks, b.emptyBlock())
	}
	b.to.size++
	last := b.to.blocks[len(b.to.blocks)-1]
	last.nodes = last.nodes[:i+1]
	return &last.nodes[i], last.board(i)
}

func (b *beam) emptyBlock() *block {
	if len(b.spare) == 0 {
		return newBlock(b.cells())
	}
	last := b.spare[len(b.spare)-1]
	b.spare = b.spare[:len(b.spare)-1]
	return last
}

func (b *beam) recycle(blocks ...*block) { b.spare = append(b.spare, blocks...) }
