package xsb

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/solver"
)

// mostText is more than any level takes. The rows past it are dropped, and Board refuses the rest.
const mostText = 64 * solver.MaxSokobanSide * solver.MaxSokobanSide

// A Level is one level of a file, not yet read.
type Level struct {
	// Text has a line for each row.
	Text []byte
	// Title is its number or title, or "".
	Title string
	// Line is that of its first row.
	Line int64
}

// A Splitter finds the levels among the lines of a file. Each is a run of rows, and any other
// line is a note. Notes give a level its title, from above it or else from directly below.
type Splitter struct {
	Symbols Symbols

	level Level
	open  bool  // the last line was a row
	notes notes // the last paragraph of them

	afterEmpty bool // the last line was empty
	untitled   bool // the last level had no title above it
}

// Add takes the next line, without its end. It returns a level once an empty line or the
// rows of the next one show that all its notes have come.
func (s *Splitter) Add(line []byte, number int64) (done Level, ok bool) {
	row, isRow := s.Symbols.Row(line)
	switch {
	case isRow && !s.open:
		done, ok = s.finish(true)
		s.level = Level{Line: number}
		if !s.afterEmpty || !s.untitled || s.notes.stated == "" { // or else it is the last level's, set off from it
			s.level.Title = s.notes.title(!s.afterEmpty)
		}
		s.notes, s.untitled = notes{}, s.level.Title == ""
		fallthrough
	case isRow:
		if len(s.level.Text) < mostText {
			s.level.Text = append(append(s.level.Text, row...), '\n')
		}
		s.afterEmpty = false
	case len(bytes.TrimSpace(line)) == 0:
		done, ok = s.finish(false)
		s.afterEmpty = true
	default:
		if s.afterEmpty {
			s.notes = notes{}
		}
		s.notes.add(string(line))
		s.afterEmpty = false
	}
	s.open = isRow
	return done, ok
}

// End returns the last level of the file, if Add has not.
func (s *Splitter) End() (Level, bool) { return s.finish(false) }

// finish returns the level in hand, with the notes that follow it directly. They
// are first the next level's, if it too follows directly.
func (s *Splitter) finish(nextFollows bool) (Level, bool) {
	level := s.level
	s.level = Level{}
	switch below := &s.notes; {
	case level.Text == nil || isRule(level.Text):
		return Level{}, false
	case below.stated != "" && (s.untitled || !nextFollows):
		if !IsNumber(level.Title) {
			level.Title = below.stated
		}
		s.notes = notes{}
	case s.untitled && !nextFollows:
		level.Title, s.notes = below.title(false), notes{}
	}
	return level, true
}

// isRule reports whether a text is one line of one character, such as people draw between comments.
func isRule(text []byte) bool {
	line := bytes.TrimSpace(text)
	return len(bytes.Trim(line, string(line[:1]))) == 0
}

// word matches what no row of cells has, however it is damaged.
var word = lazy.Regexp(`\p{Ll}{3}|\pL{5}`)

// Row reports whether a line is a row of a level, and returns it without a comment at its end.
// A line between two walls is one even if it has a wrong character, so that its level is refused
// and not read in halves.
func (s Symbols) Row(line []byte) (row []byte, ok bool) {
	if s.cell(';') == 0 {
		line, _, _ = bytes.Cut(line, []byte(";"))
	}
	line = bytes.TrimRight(line, "\t\r")
	trimmed := bytes.TrimSpace(line)
	var walls, pieces, others int
	var first, last byte
	for i, r := range string(trimmed) {
		last = s.cell(r)
		switch {
		case last == solver.Wall:
			walls++
		case last != 0 && (s.own != nil || !unicode.IsLetter(r)):
			pieces++
		case last == 0 && r != '|' && !s.isGap(r):
			others++
		}
		if i == 0 {
			first = last
		}
	}
	switch {
	case others == 0:
		return line, walls+pieces > 0
	case s.own == nil && bytes.ContainsAny(trimmed, "#.") && len(bytes.Trim(trimmed, "#.*ORBG /")) == 0:
		return line, true // of a marble board, which must not be lost as a note
	case walls == 0:
		return nil, false
	case first == solver.Wall && last == solver.Wall:
		return line, !word().Match(trimmed)
	}
	return line, s.own == nil && counted().Match(trimmed)
}

// counted matches rows in which runs are counted.
var counted = lazy.Regexp(`^([0-9]*[-_# .$*@+bBpP()|])+$`)

// notes has what a paragraph of notes says of a title.
type notes struct {
	stated, number string // by a line such as "Title: First" or "; 1"
	plain          string // the last line that is no such field
	plainLines     int
}

var field = lazy.Regexp(`^([A-Za-z][A-Za-z -]*):\s*(.*)$`)

func (n *notes) add(line string) {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "::") { // the description of the format that .sok files carry
		return
	}
	line = strings.Trim(line, ";#%/= \t")
	if IsNumber(line) {
		n.number = line
	} else if match := field().FindStringSubmatch(line); match != nil {
		switch strings.ToLower(match[1]) {
		case "title", "name", "level", "maze", "id":
			n.stated = match[2]
		}
	} else if line != "" {
		n.plain = strings.Trim(line, `'"`)
		n.plainLines++
	}
}

// title returns the title in the notes, if any. Of several plain lines, the last is one only if the level adjoins it.
func (n *notes) title(adjoins bool) string {
	switch {
	case n.number != "":
		return n.number
	case n.stated != "":
		return n.stated
	case n.plainLines == 1 || adjoins:
		return n.plain
	}
	return ""
}

// IsNumber reports whether a title is only digits.
func IsNumber(title string) bool { return title != "" && strings.Trim(title, digits) == "" }
