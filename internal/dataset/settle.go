package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/columnar"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/solver"
)

// sampleSize is how many records settle a layout.
const sampleSize = 100

// A sample is the first records of a file.
type sample struct {
	rows []source.Row
	// names lists the rows' fields in order of appearance.
	names []string
	// titles is a table's header as it stands.
	titles []string
	// positional is set for a table without a header.
	positional bool
}

// collectNames fills in the names from the rows.
func (s *sample) collectNames() {
	seen := map[string]bool{}
	for i := range s.rows {
		for _, field := range s.rows[i].Fields {
			if !seen[string(field.Name)] {
				seen[string(field.Name)] = true
				s.names = append(s.names, string(field.Name))
			}
		}
	}
}

// count returns the number of rows in which the selector finds something.
func (s *sample) count(sel *selector) (n int) {
	for i := range s.rows {
		if !sel.pick(&s.rows[i]).blank() {
			n++
		}
	}
	return n
}

// nameKey is what counts in a name, so that "Max Moves" is max_moves.
func nameKey(name string) string { return strings.ToLower(wordGaps.Replace(name)) }

var wordGaps = strings.NewReplacer(" ", "", "_", "", "-", "")

// column returns the position of the field with this name or number, or -1.
func (s *sample) column(name string) int {
	i := slices.Index(s.names, name)
	if key := nameKey(name); i < 0 && key != "" {
		i = slices.IndexFunc(s.names, func(have string) bool { return nameKey(have) == key })
	}
	if number, err := strconv.Atoi(name); i < 0 && err == nil && 1 <= number && number <= len(s.names) {
		return number - 1
	}
	return i
}

// find returns the selector for a name, path, column number or range.
func (s *sample) find(name string) (sel selector, found bool) {
	if i := s.column(name); i >= 0 {
		return byPath(s.names[i]), true
	}
	if from, to, isRange := strings.Cut(name, ".."); isRange {
		first, last := s.column(from), s.column(to)
		if first < 0 || last < first {
			return sel, false
		}
		return s.selectRun(run{first: first, count: last - first + 1}), true
	}
	sel = byPath(name)
	return sel, sel.dotted && slices.ContainsFunc(s.rows, func(row source.Row) bool { return sel.pick(&row).data != nil })
}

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
	if r.titles != nil || r.positional || r.parquet != nil { // a table's rows have no other fields
		for _, sel := range []*selector{&l.id, &l.goal, &l.limit} {
			if _, found := r.find(sel.path); !found {
				*sel = selector{}
			}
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

// mayLack reports whether the records are this program's output, and the field is
// one that it writes only for solved rows.
func (s *sample) mayLack(name string) bool {
	return (name == resultPrefix+"moves" || name == resultPrefix+"length") && s.column(resultPrefix+"status") >= 0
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
	if err != nil && (!isShapeError(err) || board.Kind != solver.Puzzle || len(board.Cells) < 4) {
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
