package detect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/lazy"
)

// Found is a request whose plan is complete.
type Found struct {
	Request
	// Names are those of the header, or else of the records that were seen.
	Names field.Names
	// Stated is set if a flag or a field's name says where the boards are, and not just their looks.
	Stated bool
	// Why says how the board's field was chosen, if one was.
	Why string

	taken     []string // the keys of the fields that have a role
	otherRuns []*watch // columns that hold another board between them
}

// Fields completes a request that has its layout. The first record that is not broken
// settles it, unless that leaves a doubt. Then the next hundred do, or it is refused.
func Fields(rows *source.Buffer, header source.Header, r Request) (*Found, error) {
	if named := cmp.Or(r.Field, r.GoalField, r.IDField, r.BoardField); header.Shifted && named != "" && !isPosition().MatchString(named) {
		return nil, errors.New("the header has more words than the rows have cells, so its names may stand over the wrong ones; " +
			"give --header no and --skip, and the columns by number")
	}
	first := 0
	for seen := rows.Peek(1); first < min(len(seen), SampleSize-1) && !r.IsText() && (seen[first].Remark || seen[first].Broken != nil); seen = rows.Peek(first + 1) {
		first++
	}
	found, sure, err := newSurvey(r, rows.Peek(first+1), header.Names).choose()
	if !sure {
		found, _, err = newSurvey(r, rows.Peek(first+SampleSize), header.Names).choose()
	}
	return found, err
}

// ByName takes the fields by their names alone, and so waits for no record.
func ByName(header source.Header, r Request) *Found {
	return &Found{Request: r, Names: header.Names, Stated: true, taken: r.roles(header.Names)}
}

var isPosition = lazy.Regexp(`^(column_)?[\d.-]+$`)

// A survey looks for the board among the fields of some records.
type survey struct {
	Found
	rows []source.Row
}

func newSurvey(r Request, rows []source.Row, header []string) *survey {
	s := &survey{Found{Request: r, Names: header}, slices.DeleteFunc(slices.Clone(rows), func(row source.Row) bool { return row.Remark })}
	if header == nil {
		s.Names = namesOf(s.rows)
	}
	s.taken = r.roles(s.Names)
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

// has reports whether a name, path, column number or range is in the records.
func (s *survey) has(name string) bool {
	sel, found := s.Names.Select(name)
	return found || slices.ContainsFunc(s.rows, func(row source.Row) bool { return sel.Pick(&row).Data != nil })
}

// choose settles the fields, and reports whether more records would leave them so.
func (s *survey) choose() (found *Found, sure bool, err error) {
	for _, given := range [...][2]string{{"--id-field", s.IDField}, {"--goal-field", s.GoalField}, {"the field", s.Field}, {"--board-field", s.BoardField}} {
		if name := given[1]; name != "" && len(s.Names) > 0 && !s.has(name) && !s.mayLack(name) {
			return nil, false, fmt.Errorf("%s %q is not in the first records, which have %s", given[0], name, quoteAll(s.Names))
		}
	}
	if s.Format == plan.Matches && len(s.rows) == 0 {
		return nil, true, errors.New("--board-pattern matches nothing")
	} else if s.IsText() {
		s.Stated = s.TextStated || s.Format == plan.Matches || slices.ContainsFunc(s.Forms, func(f source.Form) bool { return f.Name == s.Format })
		return &s.Found, true, nil
	}
	board, _ := s.Names.Select(s.BoardName())
	candidates, usual := s.candidates(), slices.IndexFunc(usualNames, s.has)
	switch {
	case s.has(s.BoardName()):
		s.Why, s.Stated, sure = "by its name", true, true
	case len(candidates) > 0:
		board, sure, err = s.stretch(candidates[0].Selector), s.isSure(candidates), s.doubtRivals(candidates)
		s.Why, s.Stated = "as the only one that reads as a board", isUsualName(board.Path)
	case usual >= 0: // with no good board to go by, a usual name gives the better messages
		board, _ = s.Names.Select(usualNames[usual])
		s.Why, s.Stated, sure = "by its name", true, len(s.Names) == 1
	default:
		s.Stated = len(s.Names) == 0 // broken JSON is that and nothing else
		return &s.Found, false, nil
	}
	for _, other := range candidates {
		if other.Count != 0 && other.First != board.First && 2*other.boards > len(s.rows) {
			s.otherRuns = append(s.otherRuns, &watch{Selector: other.Selector})
		}
	}
	if s.IDField == "" && !s.has(plan.ID) && s.hasIndex(board) {
		s.IDField = s.Names[0]
	}
	s.BoardField = board.Path
	s.taken = s.roles(s.Names)
	return &s.Found, sure && err == nil, err
}

var usualNames = []string{"state", "puzzle", "grid", "tiles", "initial_state", "start"}

func isUsualName(name string) bool {
	key := field.Key(name)
	return key == plan.Board || slices.ContainsFunc(usualNames, func(usual string) bool { return field.Key(usual) == key })
}

// mayLack reports whether the field is one that not every record has: the goal in
// text, or what this program writes only for solved rows.
func (s *survey) mayLack(name string) bool {
	return s.IsText() && name == plan.SecondGrid && name == s.GoalField ||
		(name == field.ResultPrefix+"moves" || name == field.ResultPrefix+"length") && s.has(field.ResultPrefix+"status")
}

// hasIndex reports whether an unnamed first column serves as the id: pandas' index,
// or a single column before the board in a table without a header.
func (s *survey) hasIndex(board field.Selector) bool {
	at := board.First
	if board.Count == 0 {
		at = s.Names.Column(board.Path)
	}
	return s.Format == plan.Table && at > 0 && s.Names[0] == source.ColumnName(0) && (s.Header == plan.Yes || at == 1)
}

// isSure reports whether the first record's board is the one for all. A 2x2 board may be
// chance, a solved one the goal, and a run with numbers beside it may be a column off.
func (s *survey) isSure(found []candidate) bool {
	best := &found[0]
	board, ok := s.Boards().Probe(&best.Selector, &s.rows[len(s.rows)-1])
	if table, end := s.tiles(), best.First+best.Count; ok && best.Count != 0 {
		isTile := func(i int) bool { return len(table) > 0 && 0 <= i && i < len(table[0]) && table[0][i] != noTile }
		ok = len(found) == 1 && s.Flat.Fits(best.cells) && !isTile(best.First-1) && !isTile(end) && (end == len(s.Names) || s.Header != plan.No)
	}
	return ok && (best.cells > field.MinCells && !isLayout(board) || isUsualName(best.Path) || len(s.Names) == max(best.Count, 1))
}

// doubtRivals asks which of the candidates is the board, unless they agree.
func (s *survey) doubtRivals(found []candidate) error {
	best, doubt := &found[0], new(DoubtError)
	var rivals []string
	for i := range found {
		other := &found[i]
		differs := func(row source.Row) bool {
			own, valid := s.Boards().Probe(&best.Selector, &row)
			theirs, alsoValid := s.Boards().Probe(&other.Selector, &row)
			return valid && alsoValid && !bytes.Equal(own.Cells, theirs.Cells)
		}
		if i == 0 || 2*other.boards > best.boards && slices.ContainsFunc(s.rows, differs) {
			rivals, doubt.Choices = append(rivals, other.Path), append(doubt.Choices, Choice{plan.Plan{BoardField: other.Path}, other.first})
		}
	}
	switch {
	case len(rivals) > 1:
		doubt.Cause = quoteAll(rivals) + " each read as a board; choose with --board-field, add --goal-field if one is the goal, or take them all with --board-pattern"
	case plan.HintsAtGoal(best.Path):
		doubt.Cause = fmt.Sprintf("only %q reads as a board, and it may be the goal; name the board's field with --board-field", best.Path)
	default:
		return nil
	}
	doubt.Choices = doubt.Choices[:min(len(doubt.Choices), 3)]
	return doubt
}
