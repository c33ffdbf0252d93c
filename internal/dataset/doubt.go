package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/solver"
)

// doubtRivals asks which of the candidates is the board, unless they agree.
func (r *reading) doubtRivals(found []candidate) error {
	rivals := []string{found[0].path}
	for i := 1; i < len(found); i++ {
		if other := &found[i]; 2*other.boards > found[0].boards && r.differs(&other.selector, false) {
			rivals = append(rivals, other.path)
		}
	}
	if len(rivals) > 1 {
		return fmt.Errorf("%s each read as a board; choose with --board-field, and with --goal-field if one is the goal", quoteAll(rivals))
	}
	if isGoalName(rivals[0]) {
		return fmt.Errorf("only %q reads as a board, and it may be the goal; name the board's field with --board-field", rivals[0])
	}
	return nil
}

// doubtGoal asks for the goal if the rows hold what may be one, and none is given.
func (r *reading) doubtGoal() error {
	l := r.layout
	if l.settings.hasGoal() || r.count(&l.goal) > 0 {
		return nil
	}
	const advice = "if that is the goal, give --goal-field %[1]q, and if not, --goal last, first or snail"
	for _, other := range r.candidates() {
		if 2*other.boards > r.count(&other.selector) && r.differs(&other.selector, true) {
			return fmt.Errorf("%q holds a different board of the same shape as %q; "+advice, other.path, l.board.path)
		}
	}
	for _, path := range r.paths() {
		if isGoalName(path) && r.namesLayout(byPath(path)) {
			return fmt.Errorf("%q names a layout; "+advice, path)
		}
	}
	return nil
}

// namesLayout reports whether a field names a goal other than the default.
func (r *reading) namesLayout(sel selector) bool {
	return slices.ContainsFunc(r.rows, func(row source.Row) bool {
		named := layoutNamed(sel.pick(&row).text(new([]byte)))
		return named != "" && named != solver.Last
	})
}

// differs reports whether other holds a board that is not the layout's in some
// row; as a goal, only a puzzle of the same shape counts.
func (r *reading) differs(other *selector, asGoal bool) bool {
	for i := range r.rows {
		own, ok := r.layout.probe(&r.layout.board, &r.rows[i])
		if !ok {
			continue
		}
		own = own.Clone()
		theirs, ok := r.layout.probe(other, &r.rows[i])
		fits := own.Kind == solver.Puzzle && len(theirs.Cells) == len(own.Cells) && (theirs.Rows == own.Rows || min(theirs.Rows, own.Rows) == 1)
		if ok && (fits || !asGoal) && !bytes.Equal(own.Cells, theirs.Cells) {
			return true
		}
	}
	return false
}

// doubtShape asks for the shape if a flat board would be taken for a square, and
// another field says that it is an oblong of as many cells.
func (r *reading) doubtShape() error {
	l := r.layout
	if l.settings.Shape != "" {
		return nil
	}
	for i := range r.rows {
		row := &r.rows[i]
		board, err := l.boardParser.Parse(l.board.pick(row).text(&l.text), anyFlat)
		if !isShapeError(err) || !l.settings.shape.Fits(len(board.Cells)) {
			continue
		}
		if rows, cols := statedShape(row); rows != cols && rows*cols == len(board.Cells) {
			return fmt.Errorf("a flat board is square, but the record at line %d says %dx%d; give --shape", row.Line, rows, cols)
		}
	}
	return nil
}

// twoNumbers matches a shape such as 2x8 or [2, 8].
var twoNumbers = regexp.MustCompile(`^\D*(\d+)\D+(\d+)\D*$`)

// statedShape returns the size that the row's other fields give, or zeros.
func statedShape(row *source.Row) (rows, cols int) {
	for _, name := range [...]string{"shape", "size", "grid_size", "board_size"} {
		if i := row.Fields.Index(name); i >= 0 {
			if pair := twoNumbers.FindSubmatch(row.Fields[i].Value); pair != nil {
				rows, _ = strconv.Atoi(string(pair[1]))
				cols, _ = strconv.Atoi(string(pair[2]))
				return rows, cols
			}
		}
	}
	return numberIn(row, "rows", "n_rows", "height"), numberIn(row, "cols", "columns", "n_cols", "width")
}

// numberIn returns the value of the first of these fields that the row has, or 0.
func numberIn(row *source.Row, names ...string) int {
	for _, name := range names {
		if i := row.Fields.Index(name); i >= 0 {
			n, _ := strconv.Atoi(string(cellText(row.Fields[i].Value)))
			return n
		}
	}
	return 0
}

// anyFlat is a shape that no board fits, so that parsing shows a flat one up.
var anyFlat = grid.Shape{Rows: -1, Cols: 1}

// quoteAll lists names for a message.
func quoteAll(names []string) string {
	const most = 20
	quoted := make([]string, 0, most+1)
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}

// A goalBesideError names what may be a goal outside the records.
type goalBesideError string

func (e goalBesideError) Error() string {
	return fmt.Sprintf("%.80q stands beside the records and may be their goal; give the goal with --goal", string(e))
}

func asksForGoal(err error) bool {
	_, is := errors.AsType[goalBesideError](err)
	return is
}

// checkGoalLabel refuses to solve towards the default goal past a line of text
// that labels another.
func (s *settings) checkGoalLabel(label []byte) error {
	if s.hasGoal() {
		return nil
	}
	return goalBesideError(label)
}
