//go:build !purego

package catalog

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pattern"
)

// columns is the expander for processors with vector instructions. It keeps
// the nodes as a batch of columns, and a kernel in assembly does each step for all of them.
type columns struct {
	lookups //nolint:unused // the assembly reads it

	*course
	kernels *kernels
	setting setting

	layers []columnLayer
	slots  []int  // of each placement's column
	left   uint16 // the root's moves until the bound

	parents, children *batch
	count             int     // of the parents
	waiting           []chunk // the nodes behind the parents, alphabetically last first
	runs              []run
}

// lookups has the lookups of all children, layer after layer, on their way through the kernels.
//
//nolint:unused // the assembly reads the fields
type lookups struct {
	placements, tags longColumn // see tagCost
	entries, words   longColumn // the number of the entry, and of the 32-bit word that has it
	// These list the lookups whose entry has pocketBit. Such a tag has the lookup's position in place of its table.
	doubtPlacements, doubtTags longColumn
}

type longColumn [maxLayers * columnLength]uint32 //nolint:unused // see lookups

// A tag describes a lookup. Its low three bits number the pattern in its layer, and these fields follow.
//
//nolint:unused // the assembly reads them
const (
	tagCost  = 3 // bit 1 of the child's cost, once it is looked up
	tagBlank = 4 // the blank's cell, in the frame of the table
	tagTable = 9 // the table's first entry, in units of tableAlignment
)

// A setting has copies of what the kernels need of a course, where the assembly can reach them.
type setting struct {
	data       []byte
	pockets    []pattern.Set
	automaton  automaton.Automaton
	movable    [4]uint32
	placeSteps [4]uint32 // what each move adds to a place
	// pairWeights has the weights of each two digits in the halves of a
	// word. The first two would not fit, so they are in units of firstUnit.
	pairWeights [maxTiles / 2]uint32
	firstUnit   uint32
}

// A columnLayer says how to look up a move in one partition. Most of its tables go by the number of a pattern in the layer.
type columnLayer struct {
	// tiles has, for each tile, where its cell is in a spread placement, above three bits that number its pattern.
	tiles [32]uint8
	// steps has what each move adds to a tile's cell, the first move highest.
	steps               [8][4]int8
	tags                [8]uint32
	costBits            [8]uint32 // the pattern's bit in the columns of costs
	lowLanes, highLanes [8]uint32 // the halves of layerPattern.lanes
	// The layer's placements are this many columns, and start this many bytes into a batch.
	patterns, offset int
}

// A run is a vector of children from the position child on, whose parents are all in the two
// vectors from the position parent on. So a field of those parents reaches the children
// by a permutation, which is far quicker than loading it for each child.
//
// Lanes whose parents lie further on get rubbish. The next run then starts at the first of them.
type run struct{ child, parent uint32 }

func (e *columns) follow(g *goal, chosen selection) {
	e.layers, e.slots = append(e.layers[:0], make([]columnLayer, len(chosen.layers))...), e.slots[:0]
	for i, patterns := range chosen.layerPatterns(g) {
		l := &e.layers[i]
		l.patterns, l.offset = len(patterns), (placementColumn+len(e.slots))*columnBytes
		for number, p := range patterns {
			for tile := range p.home.Cells() {
				l.tiles[tile] = uint8(spreadShift(p.shifts[tile])<<3) | uint8(number)
			}
			for move := range 4 {
				l.steps[number][3-move] = int8(e.steps[4*p.symmetry+move])
			}
			l.tags[number], l.costBits[number] = p.first|uint32(number), 1<<len(e.slots)
			l.lowLanes[number], l.highLanes[number] = uint32(p.lanes), uint32(p.lanes>>32)
			e.slots = append(e.slots, p.slot)
		}
	}
	w := &e.tables.numbering.weights
	e.setting = setting{
		data: e.tables.data, pockets: e.tables.rooms.pockets, movable: e.movable,
		pairWeights: [...]uint32{w[0]/w[1] | 1<<16, w[2] | w[3]<<16, w[4] | w[5]<<16}, firstUnit: w[1],
	}
	for move := range e.setting.placeSteps {
		e.setting.placeSteps[move] = 1<<placeDepth - uint32(e.steps[move])
	}
}

func (e *columns) restart(root *node) {
	e.parents.setRoot(root, e.slots)
	e.setting.automaton, e.left, e.count, e.waiting = e.pruner, root.left, 1, e.waiting[:0]
}

func (e *columns) front() (path game.Trail, left int, ok bool) {
	for i := range e.count {
		if e.parents.slack(i).allows() {
			return game.Trail(e.parents.path(i)), int(e.left - e.parents.depth(i)), true
		}
	}
	return 0, 0, false
}

func (e *columns) batch(nodes []node) []node {
	for i := range e.count {
		if e.parents.slack(i).allows() {
			nodes = append(nodes, e.parents.node(i, e.slots, e.left))
		}
	}
	return nodes
}

// expand asks the first layer about each move before it makes a node of it, since that layer
// cuts most of those that are cut at all. The other layers then look up the rest together.
func (e *columns) expand() int {
	k, parents := e.kernels, e.parents
	if len(e.refunds) > 0 {
		for i := range e.count {
			if s := parents.slack(i); s.allows() {
				parents.setSlack(i, s+e.refunds[e.left-parents.depth(i)])
			}
		}
	}
	// The last vector may reach past the parents. It finds nodes there that are cut.
	clear(parents[keyColumn][e.count:][:widest])
	clear(parents[lowSlackColumn][e.count:][:widest])

	count, expanded := k.list(e)
	if count > 0 {
		padded := e.planRuns(count)
		k.findTiles(e)
		k.move(e, &e.layers[0], 0)
		k.look(e, 0, padded)
		k.charge(e, 1, padded)
		count = k.sift(e, count)
	}
	if count > 0 {
		padded := e.planRuns(count)
		for i := range e.layers {
			// The first layer's lookups are done and must be kept. So it lists its new ones
			// in the second layer's place, where that layer then overwrites them.
			k.move(e, &e.layers[i], max(i, 1)*padded)
		}
		if len(e.layers) > 1 {
			k.look(e, padded, len(e.layers)*padded)
		}
		k.charge(e, len(e.layers), padded)
		k.finish(e)
	}
	e.parents, e.children, e.count = e.children, e.parents, count
	e.rebatch()
	return expanded
}

// planRuns divides this many children into runs. It repeats the last child to fill
// whole vectors, so that no kernel has lanes to leave out, and returns how many that makes.
func (e *columns) planRuns(count int) (padded int) {
	keys, lanes := &e.children[keyColumn], e.kernels.lanes
	padded = (count + lanes - 1) &^ (lanes - 1)
	for i, last := count, keys[count-1]; i < padded+lanes; i++ {
		keys[i] = last
	}
	runs, reach := e.runs[:0], uint32(2*lanes)
	for child := 0; child < padded; {
		// A vector is quickest to load and store at a multiple of its size, so runs keep to those where they can.
		parent, next := parentOf(keys[child]), (child+lanes)&^(lanes-1)
		if aligned := parent &^ uint32(lanes-1); parentOf(keys[next-1]) < aligned+reach {
			parent = aligned
		}
		for parentOf(keys[next-1]) >= parent+reach {
			next--
		}
		runs, child = append(runs, run{uint32(child), parent}), next
	}
	e.runs = runs
	return padded
}

// rebatch moves chunks between the end of the parents and those that wait, until the parents
// are about a full batch. One of them is then a node that is not cut, unless there is no such node.
func (e *columns) rebatch() {
	used := placementColumn + len(e.slots)
	for e.count > mostParents {
		e.count -= chunkLength
		e.waiting = slices.Grow(e.waiting, 1)[:len(e.waiting)+1] // append would clear the chunk first
		for c := range used {
			e.waiting[len(e.waiting)-1][c] = [chunkLength]uint32(e.parents[c][e.count:])
		}
	}
	for len(e.waiting) > 0 {
		if _, _, ok := e.front(); !ok {
			e.count = 0
		} else if e.count > mostParents-2*chunkLength {
			return
		}
		last := len(e.waiting) - 1
		for c := range used {
			*(*[chunkLength]uint32)(e.parents[c][e.count:]) = e.waiting[last][c]
		}
		e.count, e.waiting = e.count+chunkLength, e.waiting[:last]
	}
}
