package detect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/solver"
)

// leastUnread is how many records without a board show that a file is misread, and not just faulty.
const leastUnread = 10

// Found is where the fields of a file's records are.
type Found struct {
	// Plan is the request's, with the fields that do not count by name alone.
	Plan plan.Plan
	// Names are those of the header, or else of the records that were seen.
	Names field.Names
	// Located is set if the records show where the boards are.
	Located bool
	// Why says how the board's field was chosen.
	Why string
}

// Fields completes a plan that has its layout. The first record that is not broken
// settles it, unless that leaves a doubt. Then the next hundred do, or it is refused.
func Fields(rows *source.Buffer, header source.Header, r Request) (Found, error) {
	first := 0
	for seen := rows.Peek(1); first < min(len(seen), SampleSize-1) && showsNothing(&seen[first], &r); seen = rows.Peek(first + 1) {
		first++
	}
	found, sure, err := newSample(&r, rows.Peek(first+1), header.Names).choose()
	if !sure {
		found, _, err = newSample(&r, rows.Peek(first+SampleSize), header.Names).choose()
	}
	if named := cmp.Or(r.Field, r.GoalField, r.IDField, r.BoardField); header.Shifted && named != "" && !isPosition.MatchString(named) {
		return found, errors.New("the header has more words than the rows have cells, so its names may stand over the wrong ones; " +
			"give --header no and --skip, and the columns by number")
	}
	if err != nil || found.Located {
		return found, err
	}
	if seen := rows.Peek(first + SampleSize); len(seen) >= leastUnread {
		return found, unread(seen, found)
	}
	return found, nil
}

func showsNothing(row *source.Row, r *Request) bool {
	return row.Remark || row.Broken != nil && (!r.IsText() || errors.Is(row.Broken, source.ErrProse))
}

var isPosition = regexp.MustCompile(`^(column_)?[\d.-]+$`)

func unread(rows []source.Row, found Found) error {
	cause := "their fields are " + quoteAll(found.Names)
	if rows[0].Broken != nil {
		cause = fmt.Sprintf("line %d: %v", rows[0].Line, rows[0].Broken)
	}
	return fmt.Errorf("none of the first %d records, read as %s, holds a board (%s); --board-field, --format, --delimiter or --blank may find it",
		len(rows), found.Plan.Family(), cause)
}

// A sample is the first records of a file.
type sample struct {
	*Request
	rows  []source.Row
	names field.Names
	// taken lists the fields that have a role, and goal is one of them.
	taken []string
	goal  field.Selector
}

func newSample(r *Request, rows []source.Row, header []string) *sample {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row source.Row) bool { return row.Remark })
	s := &sample{Request: r, rows: rows, names: header}
	if header == nil {
		s.names = namesOf(rows)
	}
	s.goal, _ = s.names.Select(cmp.Or(r.GoalField, plan.Goal))
	s.taken = r.roles(s.names)
	return s
}

// NamesOf lists the columns of rows that have no header: a table's usual ones, or all fields.
func NamesOf(rows []source.Row, p plan.Plan) field.Names {
	if p.Format != plan.Table {
		return namesOf(rows)
	}
	widths, usual := widthsOf(rows), 0
	for width, n := range widths {
		if n > widths[usual] || n == widths[usual] && width > usual {
			usual = width
		}
	}
	return namesOf(rows)[:usual]
}

// namesOf lists the rows' fields in order of appearance.
func namesOf(rows []source.Row) (names field.Names) {
	seen := map[string]bool{}
	for i := range rows {
		for _, member := range rows[i].Fields {
			if !seen[string(member.Name)] {
				seen[string(member.Name)], names = true, append(names, string(member.Name))
			}
		}
	}
	return names
}

// roles returns the keys of the fields that are spoken for.
func (r *Request) roles(names field.Names) (keys []string) {
	for _, name := range [...]string{r.BoardName(), cmp.Or(r.IDField, plan.ID), r.GoalField, plan.Goal, r.Field} {
		if sel, _ := names.Select(name); name != "" {
			keys = append(keys, field.Key(sel.Path))
		}
	}
	return keys
}

// has reports whether a name, path, column number or range is in the sample.
func (s *sample) has(name string) bool {
	sel, found := s.names.Select(name)
	return found || slices.ContainsFunc(s.rows, func(row source.Row) bool { return sel.Pick(&row).Data != nil })
}

// choose settles the fields, and reports whether more records would leave them so.
func (s *sample) choose() (found Found, sure bool, err error) {
	found = Found{Plan: s.Plan, Names: s.names, Why: "by its name"}
	for _, given := range [...][2]string{{"--id-field", s.IDField}, {"--goal-field", s.GoalField}, {"the field", s.Field}, {"--board-field", s.BoardField}} {
		if name := given[1]; name != "" && len(s.names) > 0 && !s.has(name) && !s.mayLack(name) {
			return found, false, fmt.Errorf("%s %q is not in the first records, which have %s", given[0], name, quoteAll(s.names))
		}
	}
	if s.IsText() {
		found.Located = slices.ContainsFunc(s.rows, func(row source.Row) bool { return !errors.Is(row.Broken, source.ErrProse) })
		return found, found.Located, nil
	}
	board, _ := s.names.Select(s.BoardName())
	candidates := s.candidates()
	found.Located, sure = s.has(s.BoardName()), true
	if !found.Located && len(candidates) > 0 {
		board, found.Located, found.Why = s.stretch(candidates[0].Selector), true, "as the only one that reads as a board"
		sure, err = s.isSure(candidates), s.doubtRivals(candidates)
	} else if i := slices.IndexFunc(usualNames, s.has); !found.Located && i >= 0 {
		// With no good board to go by, a usual name gives the better messages.
		board, _ = s.names.Select(usualNames[i])
		found.Located, sure = true, len(s.names) == 1
	}
	if !found.Located {
		return found, false, nil
	}
	found.Plan.BoardField = board.Path
	if s.IDField == "" && !s.has(plan.ID) && s.hasIndex(board) {
		found.Plan.IDField = s.names[0]
	}
	return found, sure && err == nil, cmp.Or(err, s.doubtGoalColumns(&board, candidates))
}

var usualNames = []string{"state", "puzzle", "grid", "tiles", "initial_state", "start"}

func isUsualName(name string) bool {
	key := field.Key(name)
	return key == plan.Board || slices.ContainsFunc(usualNames, func(usual string) bool { return field.Key(usual) == key })
}

// mayLack reports whether the field is one that not every record has: the goal in
// text, or what this program writes only for solved rows.
func (s *sample) mayLack(name string) bool {
	return s.IsText() && name == plan.SecondGrid && name == s.GoalField ||
		(name == field.ResultPrefix+"moves" || name == field.ResultPrefix+"length") && s.has(field.ResultPrefix+"status")
}

// hasIndex reports whether an unnamed first column serves as the id: pandas' index,
// or a single column before the board in a table without a header.
func (s *sample) hasIndex(board field.Selector) bool {
	at := board.First
	if board.Count == 0 {
		at = s.names.Column(board.Path)
	}
	return s.Format == plan.Table && at > 0 && s.names[0] == source.ColumnName(0) && (s.Header == plan.Yes || at == 1)
}

// isSure reports whether the first record's board is the one for all. A 2x2 board may be
// chance, a solved one the goal, and a run with numbers beside it may be a column off.
func (s *sample) isSure(found []candidate) bool {
	best := &found[0]
	board, ok := s.boards().Probe(&best.Selector, &s.rows[len(s.rows)-1])
	if table, end := s.tiles(), best.First+best.Count; ok && best.Count != 0 {
		isTile := func(i int) bool { return len(table) > 0 && 0 <= i && i < len(table[0]) && table[0][i] != noTile }
		ok = len(found) == 1 && s.Flat.Fits(best.cells) && !isTile(best.First-1) && !isTile(end) && (end == len(s.names) || s.Header != plan.No)
	}
	isSolved := func(l solver.Layout) bool { return bytes.Equal(board.Cells, l.Tiles(board.Rows, board.Cols)) }
	return ok && (best.cells > field.MinCells && !slices.ContainsFunc(solver.Layouts(), isSolved) || isUsualName(best.Path) || len(s.names) == max(best.Count, 1))
}

// doubtRivals asks which of the candidates is the board, unless they agree.
func (s *sample) doubtRivals(found []candidate) error {
	rivals := []string{found[0].Path}
	for i := 1; i < len(found); i++ {
		differs := func(row source.Row) bool {
			return differs(s.boards(), &found[0].Selector, &found[i].Selector, &row, false)
		}
		if 2*found[i].boards > found[0].boards && slices.ContainsFunc(s.rows, differs) {
			rivals = append(rivals, found[i].Path)
		}
	}
	if len(rivals) > 1 {
		return fmt.Errorf("%s each read as a board; choose with --board-field, and with --goal-field if one is the goal", quoteAll(rivals))
	}
	if plan.HintsAtGoal(rivals[0]) {
		return fmt.Errorf("only %q reads as a board, and it may be the goal; name the board's field with --board-field", rivals[0])
	}
	return nil
}

// doubtGoalColumns is the Guard's doubt, for a goal that takes several columns.
func (s *sample) doubtGoalColumns(board *field.Selector, found []candidate) error {
	for i := range s.rows {
		if s.HasGoal || !s.goal.Pick(&s.rows[i]).Blank() {
			break
		}
		for _, other := range found {
			if other.Count != 0 && other.First != board.First && 2*other.boards > len(s.rows) && differs(s.boards(), board, &other.Selector, &s.rows[i], true) {
				return otherBoardError(other.Path, board.Path)
			}
		}
	}
	return nil
}

// quoteAll lists names for a message.
func quoteAll(names []string) string {
	const most = 20
	if len(names) > most {
		return quoteAll(names[:most]) + ", …"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.80q", names), "[]"), `" "`, `", "`)
}
