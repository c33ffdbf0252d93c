package numpy

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/parse"
	"github.com/fewest/fewest/solver"
)

// boards is the array whose length is the number of records.
type boards struct {
	*array
	alone bool // it is one board, and not a list of them
}

func (b boards) count() int {
	if b.alone {
		return 1
	}
	return b.shape[0]
}

// findBoards returns the array that --board-field names, or the one named "board", or else one that
// starts with a board. Where several of one length do, the reader decides between them as between any fields.
func findBoards(arrays []*array, p plan.Plan) (boards, error) {
	named := slices.IndexFunc(arrays, func(a *array) bool { return strings.EqualFold(a.name, p.BoardName()) })
	if len(arrays) == 1 {
		named = 0
	}
	if named >= 0 {
		a := arrays[named]
		if a.unreadable != nil {
			return boards{}, a.blame(a.unreadable)
		}
		return boards{a, len(a.shape) == 0 || a.isOneBoard() || len(a.shape) == 1 && a.isOneList()}, nil
	}
	var lists, lone []boards
	for _, a := range arrays {
		switch {
		case a.unreadable != nil && p.BoardField == "": // it may hold the boards
			return boards{}, a.blame(fmt.Errorf("%w. Or name another with --board-field", a.unreadable))
		case a.unreadable != nil, plan.HintsAtGoal(a.name), plan.IsOutput(a.name):
		case a.isOneBoard():
			lone = append(lone, boards{a, true})
		case a.startsWithBoard():
			lists = append(lists, boards{a, false})
		}
	}
	// A list of ids from 0 up looks like one board, so lists of boards come first.
	found := slices.Concat(lists, slices.DeleteFunc(lone, func(b boards) bool { return len(lists) > 0 && len(b.shape) == 1 }))
	if len(found) == 0 {
		return boards{}, fmt.Errorf("no array starts with a board; --board-field names one of %s", describe(arrays...))
	}
	for _, other := range found {
		if other.count() != found[0].count() {
			return boards{}, fmt.Errorf("the arrays %s both hold boards; --board-field names the one to read", describe(found[0].array, other.array))
		}
	}
	return found[0], nil
}

func describe(arrays ...*array) string {
	var names []string
	for _, a := range arrays[:min(len(arrays), 10)] {
		names = append(names, fmt.Sprintf("%.40q %v", a.name, a.shape))
	}
	return strings.Join(names, ", ")
}

// admits says whether another array is one value for all the boards, or else has a row for each.
// It returns an error if it is neither.
func (b boards) admits(a *array) (constant bool, err error) {
	switch {
	case a == b.array:
		return b.alone, nil
	case a.unreadable != nil:
		return false, a.blame(a.unreadable)
	case len(a.shape) == 0, (a.shape[0] != b.count() || plan.HintsAtGoal(a.name)) && a.isOneBoard():
		return true, nil
	case a.shape[0] == b.count():
		return false, nil
	case b.alone && a.rowSize(true) <= mostCells:
		return true, nil
	}
	return false, fmt.Errorf("the array %s does not have a row for each board of %s; --board-field, --goal and --id-field say what to read", describe(a), describe(b.array))
}

// mostCells is the size of the largest board of any game.
const mostCells = 128 * 128

// first spells the array's first row, or all of it, if that is small enough to be a board.
func (a *array) first(whole bool) []byte {
	if len(a.shape) == 0 && !whole || a.rowSize(whole) > 8*mostCells {
		return nil
	}
	c, err := a.openColumn(whole, true)
	if err != nil {
		return nil // it is reported if the array turns out to be needed
	}
	defer c.close()
	if c.next() != nil {
		return nil
	}
	return c.value
}

// isOneBoard tells one board from a list of boards. The tiles of one puzzle are all different,
// where those of several repeat. Strings are a list if the first is a board by itself.
func (a *array) isOneBoard() bool {
	if len(a.shape) > 2 || len(a.shape) > 0 && a.shape[0] < 2 {
		return false
	}
	return cellsOf(a.first(true)) >= fewestCells && (!a.isText() || cellsOf(a.first(false)) < 2)
}

// isOneList reports whether a list of numbers is meant as the tiles of one board, though
// it is no valid one. The other reading is of boards written as numbers, such as 103425786.
func (a *array) isOneList() bool {
	tiles, ok := numbers(a.first(true))
	return ok && len(tiles) > 0 && slices.Max(tiles) < 1000
}

// fewestCells keeps short lists from passing for boards.
const fewestCells = 4

func (a *array) startsWithBoard() bool { return cellsOf(a.first(false)) >= fewestCells }

// cellsOf counts the cells of JSON if it is a valid board, which may lack a --shape, and is otherwise 0.
func cellsOf(json []byte) int {
	rows, cols := 0, 0
	if tiles, ok := numbers(json); ok && len(tiles) <= solver.MaxPuzzleCells {
		rows, cols = 1, len(tiles)
	} else if bytes.HasPrefix(json, []byte(`"`)) {
		json = rawjson.Unquote(json, new([]byte))
	}
	board, _ := parse.Shaped(string(json), rows, cols) // it has no cells after an error
	return len(board.Cells)
}

// numbers returns those of a flat JSON array of integers.
func numbers(json []byte) (values []int, ok bool) {
	if !bytes.HasPrefix(json, []byte("[")) {
		return nil, false
	}
	for element := range rawjson.Elements(json) {
		n, err := strconv.Atoi(string(element))
		if err != nil {
			return nil, false
		}
		values = append(values, n)
	}
	return values, true
}
