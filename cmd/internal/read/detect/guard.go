package detect

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Guard sees every record, and doubts one whose other fields show that the wrong
// problem would be solved: they hold what may be a goal, or say that a square is none.
type Guard struct {
	*Found
	boards         *field.Boards
	board          field.Selector
	record         watch    // whose members are the fields
	layout         int      // of the last record
	active         []*watch // its fields that are still watched
	sized, hasGoal bool     // set if one of its fields may state a shape, and if the user has stated the goal
}

// A watch on a field ends when that holds something other than a board, so most
// fields cost nothing after the first record. A watch on a goal's name never ends.
type watch struct {
	field.Selector
	isGoal, ended bool
	copies        int // records in which it held the record's own board

	members map[string]*watch
	object  rawjson.Object
	scratch []byte
}

// NewGuard returns the guard of a file whose fields are found.
func NewGuard(found *Found) *Guard {
	g := &Guard{Found: found, boards: found.Boards(), hasGoal: found.HasGoal()}
	g.board, _ = found.Names.Select(found.BoardName())
	return g
}

// Check takes the next valid record, its board, and whether it has a goal of its own.
func (g *Guard) Check(row *source.Row, board *solver.Board, ownGoal bool) error {
	if row.Layout == 0 || row.Layout != g.layout {
		g.layout, g.active, g.sized = row.Layout, append(g.active[:0], g.otherRuns...), false
		for _, member := range row.Fields[:min(len(row.Fields), maxPaths)] {
			g.active = append(g.active, g.member(&g.record, member.Name))
			g.sized = g.sized || g.Shape == "" && slices.Contains(sizeNames, string(member.Name))
		}
	}
	if len(g.active) > 0 && !g.hasGoal && !ownGoal && board.Kind.HasGoal() {
		g.active = slices.DeleteFunc(g.active, func(w *watch) bool { return w.ended })
		for _, w := range g.active {
			if err := g.look(w, w.Pick(row), row.Line, board); err != nil {
				return err
			}
		}
	}
	if g.sized {
		return g.checkShape(row, *board)
	}
	return nil
}

// member returns the watch on a field of the record, or of an object in it.
func (g *Guard) member(of *watch, name []byte) *watch {
	w := of.members[string(name)]
	if w == nil {
		path := strings.TrimPrefix(of.Path+"."+string(name), ".")
		w = &watch{Selector: field.Named(path), isGoal: plan.HintsAtGoal(path), ended: hasRole(g.taken, path)}
		if of.members == nil || len(of.members) > maxPaths { // ever new names must not fill the memory
			of.members = map[string]*watch{}
		}
		of.members[string(name)] = w
	}
	return w
}

func (g *Guard) look(w *watch, v field.Value, line int64, board *solver.Board) error {
	if w.ended || v.Blank() {
		return nil
	} else if isObject(v.Data) && strings.Count(w.Path, ".") < maxPathDepth {
		v.Members(&w.object, &w.scratch)
		for _, m := range w.object {
			if err := g.look(g.member(w, m.Name), field.Value{Data: m.Value}, line, board); err != nil {
				return err
			}
		}
		return nil
	}
	// A year or an id is a 2x2 board by chance, and a word a layout's name.
	goal, err := g.boards.Goal(v.Text(&w.scratch))
	if err != nil || !w.isGoal && (goal.Layout != "" || len(v.Data) < 7) {
		w.ended = !w.isGoal && w.Count == 0
		return nil
	}
	tiles, err := goal.Tiles(grid.Shape{Rows: board.Rows, Cols: board.Cols})
	if err != nil || tiles == nil || goal.Layout == "" && bytes.Equal(tiles, board.Cells) {
		w.copies++
		w.ended = !w.isGoal && w.copies >= SampleSize
		return nil
	}
	cause := fmt.Sprintf("%q holds a different board of the same shape as %q", w.Path, g.board.Path)
	if goal.Layout != "" {
		cause = fmt.Sprintf("%q names a layout", w.Path)
	}
	return newDoubt(cause, towards(plan.Plan{GoalField: w.Path}, line, *board, tiles), towardsLayout(solver.Last, line, *board))
}

// sizeNames are those of a whole shape, of its rows and of its columns, in that order.
var sizeNames = []string{"shape", "size", "grid_size", "board_size", "rows", "n_rows", "height", "cols", "columns", "n_cols", "width"}

// checkShape doubts a flat board that was taken for a square, if other fields say that it is an oblong of as many cells.
func (g *Guard) checkShape(row *source.Row, square solver.Board) error {
	oblong := solver.Board{Kind: square.Kind, Cells: square.Cells}
	for _, name := range sizeNames {
		if i := row.Fields.Index(name); i >= 0 {
			for digits := range bytes.FieldsFuncSeq(row.Fields[i].Value, func(c rune) bool { return !unicode.IsDigit(c) }) {
				side, _ := strconv.ParseUint(string(digits), 10, 8) // a huge one stays too large
				oblong.Rows, oblong.Cols = oblong.Cols, int(side)
			}
		}
	}
	if square.Rows != square.Cols || oblong.Rows == oblong.Cols || oblong.Rows*oblong.Cols != len(square.Cells) {
		return nil
	} else if _, err := g.boards.Parse(g.board.Pick(row).Text(new([]byte)), grid.AnyFlat); !grid.LacksShape(err) {
		return nil
	}
	as := func(b solver.Board) Choice {
		return Choice{plan.Plan{Shape: grid.Shape{Rows: b.Rows, Cols: b.Cols}.String()}, lineIs(row.Line, b)}
	}
	return newDoubt(fmt.Sprintf("a flat board is square, but its record says %dx%d", oblong.Rows, oblong.Cols), as(oblong), as(square))
}
