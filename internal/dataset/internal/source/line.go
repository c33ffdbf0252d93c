package source

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

var (
	// heading matches "Start:" and "Level 2", and a line that only closes a quote or an array.
	heading = regexp.MustCompile(`:$|^\pL+ #?\d+$|^"$|^(shape|dtype)=.*\)$`)
	// goalLabel matches "Goal", "# goal: first" and "Target state:".
	goalLabel = regexp.MustCompile(`(?i)^(goal|target)([ _](state|board|configuration|position))?\s*($|[:=])`)
	// closing matches "END OF DATA" and "-- eof --".
	closing = regexp.MustCompile(`(?i)^\W*(the )?(end( of [a-z ]+)?|eof|done|finish(ed)?|stop)\W*$`)
)

const closingNote = "passing over a closing line"

// lines is the text that a source reads.
type lines struct {
	in *stream.Text
	Config
}

func (l *lines) warn(message string) {
	if l.Warn != nil {
		l.Warn(l.in.Number(), message)
	}
}

// passComment warns of a comment that reads like a record.
func (l *lines) passComment(line []byte) {
	if rest := bytes.TrimLeft(line, "#/ "); l.Warn != nil && len(rest) > 0 {
		if cells := grid.Classify(rest); rest[0] == '{' || cells.Script == grid.Numbers && cells.Width >= 9 {
			l.warn("passing over a comment that could be a record")
		}
	}
}

// significant returns the next line that is neither empty nor a comment, trimmed.
func (l *lines) significant() ([]byte, error) {
	for {
		line, err := l.in.Line()
		switch line = bytes.TrimSpace(line); {
		case err != nil:
			return nil, err
		case len(line) == 0:
		case IsComment(line):
			l.passComment(line)
		case isClosing(line):
			l.warn(closingNote)
		default:
			return line, nil
		}
	}
}

// Significant returns the next line that is neither empty nor a comment, trimmed.
func Significant(in *stream.Text) ([]byte, error) { return (&lines{in: in}).significant() }

// IsComment reports whether a trimmed line is a comment or a code fence. A
// marble board's rows start with # too.
func IsComment(line []byte) bool {
	switch line[0] {
	case '#':
		return grid.Classify(line).Script != grid.Symbols
	case '/':
		return bytes.HasPrefix(line, []byte("//"))
	case '`':
		return bytes.HasPrefix(line, []byte("```"))
	}
	return line[0] == 0x1a // the end-of-file mark of DOS
}

// isClosing, like LabelsGoal, looks at a byte or two first, which spares most lines the pattern.
func isClosing(line []byte) bool {
	return len(line) < 40 && strings.IndexByte("EeTtDdFfSs-=*<", line[0]) >= 0 && closing.Match(line)
}

// LabelsGoal reports whether a line such as "Goal:" introduces a goal.
func LabelsGoal(line []byte) bool {
	for len(line) > 0 && (line[0] == '#' || line[0] == '/' || line[0] == ' ') {
		line = line[1:]
	}
	return len(line) > 0 && (line[0]|0x20 == 'g' || line[0]|0x20 == 't') && goalLabel.Match(bytes.TrimSpace(line))
}

// statesGoal reports whether a goal's label is followed by one that is not the default.
func statesGoal(line []byte) bool {
	goal, err := new(grid.Parser).Goal(line[bytes.IndexAny(line, ":=")+1:])
	return err == nil && goal.Layout != solver.Last
}

// A role is the part that a line plays in plain text.
type role uint8

const (
	content   role = iota // cells, or prose
	comment               // may stand within a board
	separator             // an empty line, or a rule
	title                 // ends a board
	end                   // of the text, or of the window
)

// A line is one of plain text.
type line struct {
	grid.Line
	role   role
	raw    []byte // with its indent, which can show a gap
	text   []byte // trimmed, and without a comment after its tiles
	cells  []byte // without a label or a frame too
	number int64
	err    error // at the end
}

func (l *line) classify() {
	l.text = bytes.TrimSpace(l.raw)
	l.cells, l.Line, l.role = l.text, grid.Classify(l.text), content
	if l.Tidy || l.Script == grid.Symbols {
		return
	}
	if at := bytes.IndexByte(l.raw, '#'); at > 0 && grid.Classify(bytes.TrimSpace(l.raw[:at])).Script == grid.Numbers {
		l.raw, l.text = l.raw[:at], bytes.TrimSpace(l.raw[:at])
	}
	l.cells = grid.Undecorate(l.text)
	switch l.Line = grid.Classify(l.cells); {
	case len(l.text) == 0, grid.IsRule(l.text):
		l.role = separator
	case (l.Script == grid.Prose || l.text[0] == '/') && IsComment(l.text):
		l.role = comment
	case l.Script == grid.Prose && heading.Match(l.text):
		l.role = title
	}
	if l.role != content {
		l.Script = grid.Prose
	}
}

// numbers reads a line of nothing but one or two whole numbers, and counts them.
// One number of eight or nine digits is a board.
func (l *line) numbers() (a, b, n int) {
	if l.Script != grid.Numbers || l.Words > 2 || l.Words == 1 && (l.Width > 7 || l.text[0] == '0' && l.Width > 1) {
		return 0, 0, 0
	}
	var values [2]int
	text, negative := bytes.CutSuffix(l.text, []byte(" -1"))
	for i, c := range text {
		switch {
		case c-'0' <= 9 && values[n] < 1<<27:
			values[n] = values[n]*10 + int(c-'0')
		case c != ' ' && c != '\t' && c != ',' && (c != 'x' || i == len(text)-1) || i == 0:
			return 0, 0, 0
		default:
			n = 1
		}
	}
	if negative {
		return values[0], -1, 2
	}
	return values[0], values[1], max(l.Words, 1+bytes.Count(text, []byte("x")))
}

// highest returns the largest tile in the line.
func (l *line) highest() (most int) {
	if !l.Tidy {
		for tile := range grid.Tiles(l.cells) {
			most = max(most, int(tile))
		}
		return most
	}
	n := 0
	for _, c := range l.cells {
		if c-'0' > 9 || l.Words == 1 {
			n = 0
		}
		if c-'0' <= 9 {
			n = min(n*10+int(c-'0'), 1000)
		}
		most = max(most, n)
	}
	return most
}
