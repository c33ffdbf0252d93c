package puzzle

import (
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pdb"
)

// An exact table holds, for every solvable board of a small grid, the set of
// directions that begin a shortest solution.
//
// A board is numbered by its blank's cell and the order of its tiles: tile t
// counts (t-1)! for each smaller tile after it. The order's lowest bit follows
// from solvability, so the table leaves it out. For example, in 3 1 _ 2 tile 3
// has two smaller tiles after it, and 1 and 2 have none, so the order is 2×2! = 4.
type exact struct {
	grid    pdb.Grid
	orders  int
	best    []uint8
	slides  [maxPackedCells][4]exactSlide // by blank and direction
	passing [16][16]int32                 // how the order changes when t moves down past u
	weights [16]int32
	// solutions remembers, for each frame's symmetry, the shortSolution of each board that has been passed.
	solutions [symmetries]func() []atomic.Uint64
}

// longestExact is the longest solution on any such grid, that of 2x5.
const longestExact = 55

// A shortSolution is up to 31 moves of two bits each, the first lowest, under a bit
// that marks their end. So 0b1_11_00 is DU, and zero stands for none.
type shortSolution uint64

const (
	noMoves shortSolution = 1
	// A solution from longestShort on has no room for another move.
	longestShort shortSolution = 1 << 62
)

type exactSlide struct {
	legal bool
	from  uint8
	// The tiles that the slide passes, row by row, are board>>shift&passed.
	shift, passed uint8
	sign          int32
}

// states returns the number of solvable boards.
func states(g pdb.Grid) int {
	product := 1
	for n := 3; n <= g.Cells(); n++ {
		product *= n
	}
	return product
}

func buildExact(g pdb.Grid, budget *game.Budget) (*exact, error) {
	e := newExact(g)
	var search bfs.Search[pdb.Board]
	boards, err := search.Explore(e, g.Goal(), budget)
	if err != nil {
		return nil, err
	}
	// Neighbours are one move nearer or further, and the nearer ones come first.
	// So a board points every neighbour that has not come yet back at itself.
	const done = 1 << 4
	for board := range boards {
		blank, order := board.Blank(), e.order(board)
		e.best[e.index(blank, order)] |= done
		for d := range game.Direction(4) {
			if s := &e.slides[blank][d]; s.legal {
				next := &e.best[e.index(int(s.from), e.reorder(order, board, s))]
				// Without a branch, which would be a coin toss: pending is 1 unless done is set.
				pending := ^*next / done & 1
				*next |= pending << d.Opposite()
			}
		}
	}
	return e, nil
}

func newExact(g pdb.Grid) *exact {
	e := &exact{grid: g, orders: states(g) / g.Cells(), best: make([]uint8, states(g))}
	for i := range e.solutions {
		e.solutions[i] = sync.OnceValue(func() []atomic.Uint64 { return make([]atomic.Uint64, len(e.best)) })
	}
	for tile, weight := 1, int32(1); tile < g.Cells(); tile, weight = tile+1, weight*int32(tile) {
		e.weights[tile] = weight
		for smaller := 1; smaller < tile; smaller++ {
			e.passing[tile][smaller], e.passing[smaller][tile] = -weight, weight
		}
	}
	for blank := range g.Cells() {
		for d := range game.Direction(4) {
			from, ok := d.Step(blank, g.Rows, g.Cols)
			e.slides[blank][d] = exactSlide{
				legal: ok, from: uint8(from), sign: int32((blank - from) / abs(blank-from)),
				shift: uint8(4 * (min(blank, from) + 1)), passed: 1<<(4*(abs(blank-from)-1)) - 1,
			}
		}
	}
	return e
}

func (e *exact) index(blank int, order int32) int { return blank*e.orders + int(order>>1) }

// order numbers the order of a board's tiles.
func (e *exact) order(board pdb.Board) (order int32) {
	// A bit for each tile that is still to come. With tiles 1, 2 and 5 left (100110),
	// those under 4 are 100110 & 001111: two.
	later := uint16(1<<e.grid.Cells() - 2)
	for ; board != 0; board >>= 4 {
		tile := board & 15
		later &^= 1 << tile
		order += e.weights[tile] * int32(bits.OnesCount16(later&(1<<tile-1)))
	}
	return order
}

// reorder returns the order after a slide. A sideways one passes no tile and
// changes nothing; an upright one passes at most two, since no grid here is wider than 3.
func (e *exact) reorder(order int32, board pdb.Board, s *exactSlide) int32 {
	passed, weights := uint8(board>>(s.shift&63))&s.passed, &e.passing[board.Tile(int(s.from))]
	return order + s.sign*(weights[passed&15]+weights[passed>>4])
}

// solve appends the alphabetically first shortest solution of a solvable board.
//
// Solutions merge on their way to the goal. So it works moves out only until it
// reaches a board that an earlier solution has passed, and the rest is a single load.
func (e *exact) solve(board pdb.Board, f *frame, moves []byte) []byte {
	known, blank, order := e.solutions[f.symmetry](), board.Blank(), e.order(board)
	var passed [longestExact]uint32 // each board's index, above two bits of the move from there
	at, steps := e.index(blank, order), 0
	for ; known[at].Load() == 0 && e.best[at]&15 != 0; steps++ {
		move := f.first[e.best[at]&15] & 3
		s := &e.slides[blank&15][f.directions[move]&3]
		order, board, blank = e.reorder(order, board, s), board.Slide(int(s.from), blank), int(s.from)
		passed[steps], moves = uint32(at)<<2|uint32(move), append(moves, game.Letters[move])
		at = e.index(blank, order)
	}
	rest := max(shortSolution(known[at].Load()), noMoves)
	for longer := rest; steps > 0 && longer < longestShort; steps-- {
		step := passed[steps-1]
		longer = longer<<2 | shortSolution(step&3)
		known[step>>2].Store(uint64(longer))
	}
	for ; rest != noMoves; rest >>= 2 {
		moves = append(moves, game.Letters[rest&3])
	}
	return moves
}

// analyze adds to the answer that solve gave its Solutions and Best.
func (e *exact) analyze(board pdb.Board, f *frame, answer *game.Answer) {
	blank, order := board.Blank(), e.order(board)
	answer.Solutions = e.count(board, blank, order)
	for _, letter := range answer.Moves {
		var moves game.DirectionSet
		for move, d := range f.directions {
			moves |= e.best[e.index(blank, order)] >> d & 1 << move
		}
		answer.Best = append(answer.Best, moves)
		s := &e.slides[blank][f.directions[strings.IndexByte(game.Letters, letter)]]
		order, board, blank = e.reorder(order, board, s), board.Slide(int(s.from), blank), int(s.from)
	}
}

// count walks every shortest solution. On grids this small there are few.
func (e *exact) count(board pdb.Board, blank int, order int32) (solutions int64) {
	best := e.best[e.index(blank, order)] & 15
	if best == 0 {
		return 1
	}
	for ; best != 0; best &= best - 1 {
		s := &e.slides[blank][bits.TrailingZeros8(best)]
		solutions += e.count(board.Slide(int(s.from), blank), int(s.from), e.reorder(order, board, s))
	}
	return solutions
}

// Hash implements bfs.Problem.
func (*exact) Hash(board pdb.Board) uint32 { return bfs.Mix(uint64(board)) }

// Expand implements bfs.Problem.
func (e *exact) Expand(board pdb.Board, last game.Direction, steps *[4]bfs.Step[pdb.Board]) int {
	blank, n := board.Blank(), 0
	for d := range game.Direction(4) {
		if s := &e.slides[blank][d]; s.legal && d.Opposite() != last {
			next := board.Slide(int(s.from), blank)
			steps[n] = bfs.Step[pdb.Board]{State: next, Hash: e.Hash(next), Move: d}
			n++
		}
	}
	return n
}
