package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

var (
	// dataFrame matches how pandas' to_json starts when it writes no records.
	dataFrame    = regexp.MustCompile(`^\s*\{\s*"(columns"\s*:\s*\[|0"\s*:\s*\{|[^"]*"\s*:\s*\{\s*"0"\s*:)`)
	errDataFrame = errors.New(`this is a table by columns or by keys, and not a list of records; in pandas, write it with to_json(orient="records")`)
)

// isSure reports whether more text would leave a reading as JSON standing. A
// first line may yet turn out to be a row of a grid, or the start of a document.
func (s survey) isSure(r *reading) bool {
	if len(r.rows) == 0 || len(r.rows) > 1 || s.Format != "" || r.largestBoard() > minCells {
		return len(r.rows) > 0
	}
	only := &r.rows[0]
	if only.Broken != nil {
		return !errors.Is(only.Broken, rawjson.ErrCut)
	}
	return !only.Bare || bytes.ContainsAny(only.Fields[0].Value[1:], `["`)
}

// json returns nil if the text is not JSON.
func (s survey) json() *reading {
	r := s.jsonRecords()
	if r != nil && len(r.rows) <= 1 && (r.doubt != nil || !r.allValid()) && dataFrame.Match(s.text.Unread()) {
		r.doubt = errDataFrame
	}
	return r
}

func (s survey) jsonRecords() *reading {
	if s.Format == formatJSONLines {
		return s.jsonLines()
	}
	if s.Format != "" && s.Format != formatJSON {
		return nil
	}
	start := s.opening()
	switch {
	case start.bracket == 0 && s.Format == "" && !s.hasObjectLine():
		return nil
	case start.bracket == 0, start.linewise:
	default:
		if r := s.document(start); r != nil {
			return r
		}
		if start.spread {
			return s.settled(formatJSON, source.JSONValues)
		}
	}
	r := s.jsonLines()
	if start.bracket == '[' && s.Format == "" && !r.isPlausible() && !s.hasObjectLine() && (start.value == nil || start.linewise) {
		return nil // a print-out, or a grid with brackets round its rows
	}
	return r
}

func (s survey) jsonLines() *reading { return s.settled(formatJSONLines, source.JSONLines) }

// An opening is how a text that may be JSON starts.
type opening struct {
	bracket  byte   // the first character, if it opens an array or object
	value    []byte // the first value, if it is whole and valid
	linewise bool   // the second line is a value of its own
	spread   bool   // the first value goes on beyond the first line
}

func (s survey) opening() opening {
	head := s.text.Head()
	first, rest := firstLine(head)
	if len(first) == 0 || first[0] != '[' && first[0] != '{' {
		return opening{}
	}
	value, _ := rawjson.Prefix(rest)
	second, _ := source.Significant(head)
	o := opening{bracket: first[0], value: value, spread: len(value) > len(first) || len(first) == 1}
	if value == nil {
		o.linewise = !bytes.ContainsAny(first[len(first)-1:], "[{,") && rawjson.Check(second) == nil
	} else if !o.spread {
		after := bytes.TrimLeft(first[len(value):], " ")
		o.linewise, o.spread = len(after) == 0 && second != nil, bytes.HasPrefix(after, first[:1])
	}
	return o
}

// firstLine consumes the first line that is neither empty nor a comment, and
// returns it, whole or not, and the text from there on.
func firstLine(head *stream.Text) (line, rest []byte) {
	for len(line) == 0 || source.IsComment(line) {
		var err error
		rest = head.Unread()
		if line, err = head.Line(); err != nil {
			return bytes.TrimSpace(rest), bytes.TrimSpace(rest)
		}
		line = bytes.TrimSpace(line)
	}
	return line, bytes.TrimSpace(rest)
}

// hasObjectLine reports whether one of the first lines is a JSON object.
func (s survey) hasObjectLine() bool {
	head := s.text.Head()
	for range sampleSize {
		line, err := source.Significant(head)
		if err != nil && !errors.Is(err, stream.ErrTooLong) {
			break
		}
		if err == nil && line[0] == '{' && rawjson.Check(line) == nil {
			return true
		}
	}
	return false
}

// document returns nil unless the first value is a collection of records.
func (s survey) document(start opening) *reading {
	guide := &guide{layout{settings: s.settings}}
	var whole source.Row
	new(source.Decoder).Decode(&whole, start.value, 0)
	own := guide.boardPath(&whole)
	if own != "" && !whole.Bare && own == s.boardName() {
		return nil
	}
	r := s.settled(formatJSON, func(in *stream.Text) source.Source { return source.JSONDocument(in, guide) })
	hasObjects := slices.ContainsFunc(r.rows, func(row source.Row) bool { return !row.Bare })
	switch {
	case own != "" && whole.Bare:
		// Flat marble boards pass for the rows of one, but rows seldom all for boards.
		if len(r.rows) > 1 && r.marbleBoards(sampleSize) == len(r.rows) {
			return r
		}
	case own != "" && len(r.rows) == 0:
	case own != "":
		if s.BoardField == "" {
			r.doubt = fmt.Errorf("%q reads as a board, and so does %q in a list beside it; choose with --board-field", own, r.layout.board.path)
		}
		return r
	case start.bracket == '{' && (len(r.rows) > 0 || asksForGoal(r.end)), start.bracket == '[' && (hasObjects || r.isPlausible() || s.opensObjects()):
		return r
	}
	return nil
}

// opensObjects reports whether the text is an empty array or one of objects.
func (s survey) opensObjects() bool {
	text := s.text.Unread()
	inside := bytes.TrimSpace(text[bytes.IndexByte(text, '[')+1:])
	return len(inside) > 0 && (inside[0] == '{' || inside[0] == ']')
}

// A guide finds the records in a JSON document.
type guide struct{ layout }

// HoldsBoard implements source.Guide. A row of a larger board can pass for a
// flat 2x2 one, which therefore shows nothing.
func (g *guide) HoldsBoard(row *source.Row) bool {
	path := g.boardPath(row)
	if path == "" || !row.Bare {
		return path != ""
	}
	board, err := g.boardParser.Parse(row.Fields[0].Value, anyFlat)
	return err == nil || len(board.Cells) > minCells
}

// boardPath says where the row has a board of its own, other than a goal. A bare
// value must be a valid board; in an object the field's name is enough.
func (g *guide) boardPath(row *source.Row) string {
	if named := byPath(g.settings.boardName()); !row.Bare && named.pick(row).data != nil {
		return named.path
	}
	one := sample{rows: []source.Row{*row}}
	one.collectNames()
	for _, path := range one.paths() {
		if sel := byPath(path); !isGoalName(path) && g.cellsIn(&sel, row) > 0 {
			return path
		}
	}
	return ""
}

// Beside implements source.Guide.
func (g *guide) Beside(name string, json []byte) (enter bool, err error) {
	if !isGoalName(name) {
		return !strings.EqualFold(name, g.settings.boardName()) && !isOutputName(name), nil
	}
	goal, err := parseGoal(new(grid.Parser), value{data: json}.text(new([]byte)))
	isGoal := json[0] == '[' || err == nil && (goal.layout != "" || len(goal.board.Cells) >= minCells && grid.IsPermutation(goal.board.Cells))
	if isGoal && !g.settings.hasGoal() {
		return false, goalBesideError(name)
	}
	return false, nil
}
