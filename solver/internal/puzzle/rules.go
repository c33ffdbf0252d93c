// Package puzzle solves sliding-tile puzzles of up to MaxCells cells.
//
// Small boards are looked up in a table that a breadth-first search from the goal
// has filled. The others get IDA*, which is exact for three reasons. No estimate
// is above the moves left, so no path to a solution within the bound is cut. Bounds
// rise by two, the step between possible lengths, so the first with a solution is
// the shortest. And moves are tried in alphabetical order, so that solution is the
// same whichever tables gave the estimate.
package puzzle

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

const (
	// MaxCells is the size of the largest board.
	MaxCells = 100
	// maxExactCells is the largest board whose every state fits in a table.
	maxExactCells = 10
	// maxPackedCells is the largest board that fits a uint64, four bits a cell.
	maxPackedCells = 16
)

// Rules implements game.Rules. Tile 0 is the blank.
type Rules struct{}

// Check implements game.Rules.
func (Rules) Check(t game.Task) error {
	if len(t.Cells) > MaxCells {
		return fmt.Errorf("a puzzle has at most %d cells, this one %d", MaxCells, len(t.Cells))
	}
	if err := checkTiles(t.Cells); err != nil || t.Goal == nil {
		return err
	}
	if len(t.Goal) != len(t.Cells) {
		return fmt.Errorf("the goal has %d cells, the board %d", len(t.Goal), len(t.Cells))
	}
	if err := checkTiles(t.Goal); err != nil {
		return fmt.Errorf("goal: %w", err)
	}
	return nil
}

// A cellSet has a bit for each cell or tile. Two words stay in registers, where an array would not.
type cellSet struct{ low, high uint64 }

// with adds n to the word that holds it. The other shift is by 64 or more, and so
// gives 0: for 3, n-64 wraps round to 195.
func (s cellSet) with(n byte) cellSet { return cellSet{s.low | 1<<n, s.high | 1<<(n-64)} }

func (s cellSet) size() int { return bits.OnesCount64(s.low) + bits.OnesCount64(s.high) }

// below returns the numbers under n.
func below(n byte) cellSet { return cellSet{1<<n - 1, 1<<(max(n, 64)-64) - 1} }

func checkTiles(tiles []byte) error {
	var seen cellSet
	for _, tile := range tiles {
		seen = seen.with(tile)
	}
	if seen == below(byte(len(tiles))) {
		return nil
	}
	if tile := slices.Max(tiles); int(tile) >= len(tiles) {
		return fmt.Errorf("tile %d is out of range: %d cells hold tiles 0 to %d", tile, len(tiles), len(tiles)-1)
	}
	again := 0
	for bytes.IndexByte(tiles, tiles[again]) == again {
		again++
	}
	return repeatedTile(tiles, tiles[again])
}

func repeatedTile(tiles []byte, tile byte) error {
	times := "twice"
	if n := bytes.Count(tiles, []byte{tile}); n > 2 {
		times = fmt.Sprintf("%d times", n)
	}
	missing := byte(0)
	for bytes.IndexByte(tiles, missing) >= 0 {
		missing++
	}
	return fmt.Errorf("tile %d appears %s, %d is missing", tile, times, missing)
}

// Move implements game.Rules.
func (Rules) Move(t game.Task, d game.Direction) error {
	blank := blankCell(t.Cells)
	next, ok := d.Step(blank, t.Rows, t.Cols)
	if !ok {
		return errors.New("the move leaves the board")
	}
	t.Cells[blank], t.Cells[next] = t.Cells[next], 0
	return nil
}

// Solved implements game.Rules.
func (Rules) Solved(t game.Task) bool { return bytes.Equal(t.Cells, goalOf(t)) }

// Solvable implements game.Rules.
func (Rules) Solvable(t game.Task) (solvable, known bool) { return Solvable(t), true }

// Effort implements game.Rules. On a large board the search grows about
// twofold with every three moves of Manhattan distance.
func (Rules) Effort(t game.Task) game.Effort {
	if len(t.Cells) <= maxExactCells || isLine(t) || !Solvable(t) {
		return game.Effort{Expected: 500 * time.Nanosecond, Bounded: true}
	}
	distance, homes := 0, homesOf(t)
	for cell, tile := range t.Cells {
		if tile != 0 {
			distance += manhattan(cell, int(homes[tile]), t.Cols)
		}
	}
	doublings := min(float64(min(distance, t.MaxMoves))/3, 24)
	return game.Effort{Expected: 20*time.Microsecond + time.Duration(200*math.Exp2(doublings))}
}

// Solvable reports whether any sequence of moves reaches the goal.
func Solvable(t game.Task) bool {
	goal := goalOf(t)
	if isLine(t) {
		blank := []byte{0}
		return bytes.Equal(bytes.Replace(t.Cells, blank, nil, 1), bytes.Replace(goal, blank, nil, 1))
	}
	// A move is one swap and takes the blank one step, so the swaps between the
	// board and the goal and the blank's way home must have the same parity.
	home := len(goal) - 1
	goalParity := home // in the default goal, every tile comes before the blank and no other is out of order
	if t.Goal != nil {
		home, goalParity = blankCell(goal), inversionParity(goal)
	}
	return (inversionParity(t.Cells)+goalParity+manhattan(blankCell(t.Cells), home, t.Cols))%2 == 0
}

// inversionParity returns the parity of the swaps that sort the tiles: that of
// the pairs in which a smaller tile comes later. Only the parity matters, so it
// toggles a bit for each such smaller tile and counts once. In 2 0 1, tile 2
// toggles 0 and 1, which makes two: even.
func inversionParity(tiles []byte) int {
	if len(tiles) <= 64 { // one word is twice as quick
		var seen, pairs uint64
		for _, tile := range slices.Backward(tiles) {
			bit := uint64(1) << (tile & 63)
			seen, pairs = seen|bit, pairs^seen&(bit-1)
		}
		return bits.OnesCount64(pairs) % 2
	}
	var seen, pairs cellSet
	for _, tile := range slices.Backward(tiles) {
		smaller := below(tile)
		pairs = cellSet{pairs.low ^ seen.low&smaller.low, pairs.high ^ seen.high&smaller.high}
		seen = seen.with(tile)
	}
	return pairs.size() % 2
}

// isLine reports whether the board is one row or column, where tiles cannot
// pass each other.
func isLine(t game.Task) bool { return t.Rows == 1 || t.Cols == 1 }

func blankCell(tiles []byte) int { return bytes.IndexByte(tiles, 0) }

// homesOf returns each tile's cell in the goal.
func homesOf(t game.Task) (homes [MaxCells]uint8) {
	for cell, tile := range goalOf(t) {
		homes[tile] = uint8(cell)
	}
	return homes
}

func manhattan(a, b, cols int) int { return abs(a/cols-b/cols) + abs(a%cols-b%cols) }

func abs(n int) int { return max(n, -n) }
