package dataset

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/columnar"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/solver"
)

// A reading is one way to make sense of a file.
type reading struct {
	sample
	layout *layout
	// located is set if the sample shows where the boards are.
	located bool
	// missing names a flag's field that the sample lacks, and doubt a choice
	// that only a flag can make.
	missing, doubt error

	format string
	open   opener
	// parquet is the file, if it is one; then there is nothing to open.
	parquet *columnar.File
	// skip counts the rows above the records: titles and a header.
	skip int
	// end is what ended the sample; nil if it is full.
	end error
	// sizes is the memory of boardSizes.
	sizes []int
}

// settle chooses the layout for the sample.
func (r *reading) settle(s *settings) {
	l := &layout{settings: s}
	r.layout = l
	l.id = r.choose("--id-field", s.IDField, source.IDField)
	l.goal = r.choose("--goal-field", s.GoalField, goalField)
	l.field = r.choose("the field", s.Field, "")
	l.limit = r.choose("", "", limitField)
	l.board = r.choose("--board-field", s.BoardField, source.BoardField)
	if _, r.located = r.find(l.board.path); !r.located {
		r.discoverBoard()
	}
	if r.located && r.doubt == nil {
		r.doubt = cmp.Or(r.doubtGoal(), r.doubtShape())
	}
	r.adoptIndex()
	l.rests = restColumns(r.names)
	if len(l.rests) == 0 && (r.titles != nil || r.positional || r.parquet != nil) {
		r.dropAbsent(&l.id, &l.goal, &l.limit)
	}
}

// dropAbsent spares each row of a table the search for columns that it lacks.
func (r *reading) dropAbsent(selectors ...*selector) {
	for _, sel := range selectors {
		if _, found := r.find(sel.path); !found {
			*sel = selector{}
		}
	}
}

// choose returns the selector that a flag gives, or else the usual one.
func (r *reading) choose(flag, given, usual string) selector {
	name := cmp.Or(given, usual)
	if sel, found := r.find(name); found {
		return sel
	}
	if given != "" && len(r.names) > 0 && r.missing == nil && !r.mayLack(given) {
		r.missing = fmt.Errorf("%s %q is not in the first records, which have %s", flag, given, quoteAll(r.names))
	}
	return byPath(name)
}

// adoptIndex takes an unnamed first column for the id: pandas' index, or a
// single column before the board in a table without a header.
func (r *reading) adoptIndex() {
	l := r.layout
	if _, found := r.find(l.id.path); found || len(r.names) < 2 {
		return
	}
	boardAt := l.board.first
	if l.board.count == 0 {
		boardAt = r.column(l.board.path)
	}
	if r.positional && boardAt == 1 || r.titles != nil && r.titles[0] == "" && boardAt > 0 {
		l.id = byPath(r.names[0])
	}
}

func (r *reading) discoverBoard() {
	l := r.layout
	found := r.candidates()
	if len(found) == 0 {
		// With no good board to go by, a usual name gives the better messages.
		for _, name := range [...]string{"state", "puzzle", "grid", "tiles", "initial_state", "start"} {
			if sel, found := r.find(name); found && r.missing == nil {
				l.board, r.located = sel, true
				return
			}
		}
		return
	}
	l.board, r.located = found[0].selector, true
	r.doubt = r.doubtRivals(found)
}

// probe returns the board that a selector finds, if it keeps the rules of its
// game. A flat puzzle that only lacks a --shape does.
func (l *layout) probe(sel *selector, row *source.Row) (solver.Board, bool) {
	if row.Broken != nil || sel.pick(row).blank() {
		return solver.Board{}, false
	}
	board, err := l.readBoard(sel, row)
	if err != nil && (!isShapeError(err) || board.Kind != solver.Puzzle || len(board.Cells) < minCells) {
		return solver.Board{}, false
	}
	return board, solver.Instance{Board: board}.Validate() == nil
}

// describeGoal says what the boards are solved towards.
func (r *reading) describeGoal() string {
	l := r.layout
	if l.settings.Judge != 0 {
		return string(solver.Last)
	}
	fallback := cmp.Or(string(l.settings.goal.layout), strings.Join(strings.Fields(l.settings.Goal), " "), string(solver.Last))
	switch own := r.count(&l.goal); {
	case own == 0 && l.settings.GoalField == "":
		return fallback
	case own == len(r.rows), l.settings.GoalField != "" && l.settings.Goal == "":
		return "from field " + l.goal.path
	}
	return "from field " + l.goal.path + ", else " + fallback
}
