package detect

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Guard sees every record, and stops a file when one shows that the plan would
// solve the wrong problem: it has what may be a goal, or says that a square is none.
type Guard struct {
	boards               *field.Boards
	board                field.Selector
	taken                []string
	hasGoal, needsSquare bool

	byName  map[string]*watch
	layout  int      // of the last record
	watches []*watch // for its fields that were not cleared
	sized   bool     // set if one of its fields may state a shape
}

// A watch lasts until its field holds something that is no board. That of a goal's
// name or of an object never ends.
type watch struct {
	field.Selector
	isGoal, isSize, cleared, entered bool
	copies                           int // records in which it held the record's own board
}

// NewGuard returns the guard of a file whose fields are found.
func NewGuard(r Request, found Found) *Guard {
	r.Plan = found.Plan
	g := &Guard{boards: r.boards(), taken: r.roles(found.Names), byName: map[string]*watch{}}
	g.board, _ = found.Names.Select(r.BoardName())
	g.hasGoal, g.needsSquare = r.HasGoal || r.GoalField != "" || r.IsText(), r.Shape == "" && !r.IsText()
	return g
}

// Check takes the next record, and whether it has a goal of its own.
func (g *Guard) Check(row *source.Row, ownGoal bool) error {
	if row.Layout == 0 || row.Layout != g.layout {
		g.layout, g.watches, g.sized = row.Layout, g.watches[:0], false
		for _, member := range row.Fields {
			w := g.watch(member.Name)
			g.sized = g.sized || w.isSize
			if !w.cleared && len(g.watches) < maxPaths {
				g.watches = append(g.watches, w)
			}
		}
	}
	g.hasGoal = g.hasGoal || ownGoal
	for _, w := range g.watches {
		if err := g.look(w, row); err != nil {
			return err
		}
	}
	if g.sized && g.needsSquare {
		return g.checkShape(row)
	}
	return nil
}

func (g *Guard) watch(name []byte) *watch {
	w := g.byName[string(name)]
	if w == nil {
		w = &watch{Selector: field.Named(string(name)), isGoal: plan.HintsAtGoal(string(name)), isSize: sizeName.Match(name), cleared: hasRole(g.taken, string(name))}
		if len(g.byName) < 4*maxPaths { // ever new names must not fill the memory
			g.byName[w.Path] = w
		}
	}
	return w
}

func (g *Guard) look(w *watch, row *source.Row) error {
	if w.cleared || g.hasGoal {
		return nil
	}
	v := w.Pick(row)
	switch {
	case v.Blank():
		return nil
	case isObject(v.Data) && !strings.Contains(w.Path, "."):
		return g.enter(w, v, row)
	case w.isGoal && len(v.Data) < 20:
		if named := grid.LayoutNamed(v.Text(new([]byte))); named != "" && named != solver.Last {
			return fmt.Errorf("%q names a layout; "+goalAdvice, w.Path)
		}
	}
	// A year or an id is a 2x2 board by chance.
	if _, ok := g.boards.Probe(&w.Selector, row); !ok || !w.isGoal && len(v.Data) < 7 {
		w.cleared = !w.isGoal
	} else if differs(g.boards, &g.board, &w.Selector, row, true) {
		return otherBoardError(w.Path, g.board.Path)
	} else {
		w.copies++
		w.cleared = !w.isGoal && w.copies >= SampleSize
	}
	return nil
}

// enter looks into the first object in a field, and into each later one that may name a goal.
func (g *Guard) enter(w *watch, v field.Value, row *source.Row) error {
	if w.entered && !bytes.Contains(v.Data, []byte("oal")) && !bytes.Contains(v.Data, []byte("arget")) {
		return nil
	}
	w.entered = true
	for _, path := range appendPaths(nil, "", rawjson.Object{{Name: []byte(w.Path), Value: v.Data}}, v.Plain)[1:] {
		if err := g.look(g.watch([]byte(path)), row); err != nil {
			return err
		}
	}
	return nil
}

const goalAdvice = "if that is the goal, give --goal-field %[1]q, and if not, --goal last, first or snail"

func otherBoardError(other, board string) error {
	return fmt.Errorf("%q holds a different board of the same shape as %q; "+goalAdvice, other, board)
}

// differs reports whether other holds a board that is not the row's own; as a
// goal, only a puzzle of the same shape counts.
func differs(boards *field.Boards, board, other *field.Selector, row *source.Row, asGoal bool) bool {
	own, ok := boards.Probe(board, row)
	if !ok {
		return false
	}
	own = own.Clone()
	theirs, ok := boards.Probe(other, row)
	fits := own.Kind.HasGoal() && len(theirs.Cells) == len(own.Cells) && (theirs.Rows == own.Rows || min(theirs.Rows, own.Rows) == 1)
	return ok && (fits || !asGoal) && !bytes.Equal(own.Cells, theirs.Cells)
}

var (
	shapeNames = []string{"shape", "size", "grid_size", "board_size"}
	rowNames   = []string{"rows", "n_rows", "height"}
	colNames   = []string{"cols", "columns", "n_cols", "width"}
	sizeName   = regexp.MustCompile(`(?i)^(` + strings.Join(slices.Concat(shapeNames, rowNames), "|") + `)$`)
	// twoNumbers matches a shape such as 2x8 or [2, 8].
	twoNumbers = regexp.MustCompile(`^\D*(\d+)\D+(\d+)\D*$`)
)

// checkShape asks for the shape if a flat board would be taken for a square, and
// another field says that it is an oblong of as many cells.
func (g *Guard) checkShape(row *source.Row) error {
	valueOf := func(names []string) []byte {
		for _, name := range names {
			if i := row.Fields.Index(name); i >= 0 {
				return field.CellText(row.Fields[i].Value)
			}
		}
		return nil
	}
	sides := [][]byte{nil, valueOf(rowNames), valueOf(colNames)}
	if shape := valueOf(shapeNames); len(shape) > 2 && twoNumbers.Match(shape) {
		sides = twoNumbers.FindSubmatch(shape)
	}
	if bytes.Equal(sides[1], sides[2]) {
		return nil
	}
	rows, _ := strconv.Atoi(string(sides[1])) // what is no number states no shape
	cols, _ := strconv.Atoi(string(sides[2]))
	board, err := g.boards.Parse(g.board.Pick(row).Text(new([]byte)), grid.AnyFlat)
	if grid.LacksShape(err) && rows != cols && rows*cols == len(board.Cells) && g.boards.Flat.Fits(rows*cols) {
		return fmt.Errorf("a flat board is square, but the record at line %d says %dx%d; give --shape", row.Line, rows, cols)
	}
	return nil
}
