package gen

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/solver"
)

// The names of splits that have a place of their own.
const (
	train = "train"
	test  = "test"
)

// Splits shares boards among named parts of a data set, and leaves the rest to train.
//
// A board has a place from 0 to 1. Test takes the lowest places, and the others the highest, in the order of their
// names. So test, and one split beside it, keep their boards when shares grow or the other is left out.
type Splits []split

type split struct {
	name  string
	share float64
}

// isName reports whether a text is letters and digits, with perhaps _ . and - after the first.
func isName(text string) bool {
	rest := strings.TrimFunc(text, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsNumber(c) || strings.ContainsRune("_.-", c) })
	return text != "" && rest == "" && !strings.ContainsAny(text[:1], "_.-")
}

// ParseSplits reads names and shares, such as "test=0.1,valid=0.1".
func ParseSplits(text string) (Splits, error) {
	splits, total := Splits{}, 0.0
	for part := range strings.SplitSeq(text, ",") {
		name, number, _ := strings.Cut(strings.TrimSpace(part), "=")
		share, err := strconv.ParseFloat(number, 64)
		switch {
		case !isName(name) || err != nil || !(share >= 0):
			return nil, fmt.Errorf("%q is not a name and a share, such as test=0.1", part)
		case name == train:
			return nil, errors.New("train takes no share: it gets the rest")
		case slices.ContainsFunc(splits, func(s split) bool { return s.name == name }):
			return nil, fmt.Errorf("%s has two shares", name)
		}
		splits, total = append(splits, split{name, share}), total+share
	}
	const rounding = 1e-9
	if total > 1+rounding {
		return nil, errors.New("the shares add up to more than 1")
	}
	slices.SortFunc(splits, func(a, b split) int { return cmp.Compare(a.name, b.name) })
	return splits, nil
}

// Of returns the name of a board's split.
func (splits Splits) Of(in solver.Instance) string {
	at, top := place(in), 1.0
	for _, s := range splits {
		if s.name != test {
			top -= s.share
		}
		if s.name == test && at < s.share || s.name != test && at >= top {
			return s.name
		}
	}
	return train
}

// place returns a number from 0 to under 1 that is the same for a board and its mirror images.
// Users' data sets depend on it, so it never changes.
func place(in solver.Instance) float64 {
	least, image := uint64(math.MaxUint64), make([]byte, len(in.Cells))
	for _, cells := range labellings(in) {
		for m := range mirror(mirrors) {
			cols := m.apply(image, cells, in.Rows, in.Cols)
			least = min(least, xxh3.HashSeed(image, uint64(cols)))
		}
	}
	// The least of several hashes is low, so it is hashed again.
	return float64(xxh3.HashString(strconv.FormatUint(least, 16))>>11) / (1 << 53)
}

// labellings returns a board's cells. A puzzle has the same problem under other numbers when its
// goal is mirrored too, so it names each tile by its cell in each mirror image of the goal.
func labellings(in solver.Instance) [][]byte {
	if !in.Kind.HasGoal() {
		return [][]byte{in.Cells}
	}
	goal, image := in.GoalBoard().Cells, make([]byte, len(in.Cells))
	all := make([][]byte, mirrors)
	for m := range mirror(mirrors) {
		m.apply(image, goal, in.Rows, in.Cols)
		var label [256]byte
		for cell, tile := range image {
			label[tile] = byte(cell + 1)
		}
		label[0] = 0 // the blank is no tile
		all[m] = make([]byte, len(in.Cells))
		for cell, tile := range in.Cells {
			all[m][cell] = label[tile]
		}
	}
	return all
}

// A mirror is one of the ways to turn or flip a grid.
type mirror uint8

const (
	flipRows mirror = 1 << iota
	flipCols
	transpose
	mirrors = 8
)

// apply fills image with that of the cells, and returns its number of columns.
func (m mirror) apply(image, cells []byte, rows, cols int) (imageCols int) {
	for cell, content := range cells {
		row, col := cell/cols, cell%cols
		if m&flipRows != 0 {
			row = rows - 1 - row
		}
		if m&flipCols != 0 {
			col = cols - 1 - col
		}
		if m&transpose != 0 {
			image[col*rows+row] = content
		} else {
			image[row*cols+col] = content
		}
	}
	if m&transpose != 0 {
		return rows
	}
	return cols
}
