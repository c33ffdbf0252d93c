// Package xsb reads Sokoban levels as their users write them: one from the text of a
// field (Symbols.Board), or many from a file with titles and comments (Splitter).
package xsb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fewest/fewest/solver"
)

// usual has the symbols of wall, floor, goal, box, box on a goal, player and player on a goal.
const usual = "# .$*@+"

// synonyms has the other spellings of the usual symbols. The letters are those
// of .sok files, and the last is the space that web pages use.
var synonyms = map[rune]byte{'-': ' ', '_': ' ', 'b': '$', 'B': '*', 'p': '@', 'P': '+', '\u00a0': ' '}

// Symbols says which character stands for each kind of cell. The zero Symbols are the usual ones.
type Symbols struct{ own []rune }

// ParseSymbols reads seven characters, for wall, floor, goal, box, box on a goal,
// player and player on a goal. No text stands for the usual ones.
func ParseSymbols(text string) (Symbols, error) {
	if text == "" || text == usual {
		return Symbols{}, nil
	}
	// A selector only asks for an emoji's coloured form.
	own := slices.DeleteFunc([]rune(text), isSelector)
	if len(own) != len(usual) || len(slices.Compact(slices.Sorted(slices.Values(own)))) != len(usual) {
		return Symbols{}, fmt.Errorf("%q is not seven different characters, for wall, floor, goal, box, box on a goal, player and player on a goal", text)
	}
	return Symbols{own}, nil
}

func isSelector(r rune) bool { return unicode.Is(unicode.Variation_Selector, r) }

// cell returns the cell that a character stands for, or 0.
func (s Symbols) cell(r rune) byte {
	switch {
	case s.own != nil:
		if at := slices.Index(s.own, r); at >= 0 {
			return usual[at]
		}
		return 0
	case r < utf8.RuneSelf && strings.IndexByte(usual, byte(r)) >= 0:
		return byte(r)
	}
	return synonyms[r]
}

// isGap reports whether a character only sets cells apart. A space does that unless it is a symbol.
func (s Symbols) isGap(r rune) bool {
	return s.own != nil && s.cell(r) == 0 && (r == ' ' || r == '\t' || r == ',' || isSelector(r))
}

// Resembles reports whether a text is meant as a level in the usual symbols, though it may break a
// rule. It has a box or a player, and next to none of the letters and digits of the other games.
func Resembles(text []byte) bool {
	if !bytes.ContainsAny(text, "$@+") {
		return false
	}
	var cells, walls, digits, letters int
	for _, c := range bytes.ReplaceAll(text, []byte(`\n`), nil) {
		switch {
		case c == solver.Wall:
			walls++
		case c == solver.Red || c == solver.Hole:
			return false
		case strings.IndexByte(".$*@", c) >= 0:
			cells++
		case '0' <= c && c <= '9':
			digits++
		case unicode.IsLetter(rune(c)):
			letters++
		}
	}
	// Digits are the counts of runs, which come with walls.
	return cells > 0 && (digits == 0 || walls > 2) && 4*letters < cells+walls
}

// Board reads one level: rows with a line break, | or / between them, or a list of rows in JSON or
// Python. With an error, the board's Kind is still set.
func (s Symbols) Board(text []byte) (solver.Board, error) {
	rows, err := s.rows(string(text))
	if err == nil && len(rows) > solver.MaxSokobanSide {
		err = errTooLarge
	}
	spaced := s.own == nil && isSpaced(rows)
	for i := 0; i < len(rows) && err == nil; i++ {
		if spaced {
			rows[i] = strings.ReplaceAll(rows[i], " ", "")
		}
		rows[i], err = s.cells(rows[i], i)
	}
	var board solver.Board
	if err == nil {
		board, err = solver.NewSokoban(rows...)
	}
	board.Kind = solver.Sokoban
	return board, err
}

var (
	errTooLarge = fmt.Errorf("a Sokoban level is at most %dx%[1]d", solver.MaxSokobanSide)
	errList     = errors.New("the brackets of the level do not hold rows of cells")
)

// rows splits a level. It keeps every space, since spaces are floor.
func (s Symbols) rows(text string) ([]string, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(trimmed, "[") && s.cell('[') == 0:
		return s.listed(trimmed)
	case !strings.Contains(text, "\n") && s.cell('\\') == 0:
		text = strings.ReplaceAll(text, `\n`, "\n") // as a shell leaves it
	}
	text = strings.Map(func(r rune) rune {
		if (r == '|' || r == '/') && s.cell(r) == 0 {
			return '\n'
		}
		return r
	}, text)
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' }), nil
}

// listed reads a list of rows, each a string or a list of cells. A cell is a string or a digit.
func (s Symbols) listed(text string) ([]string, error) {
	if !strings.Contains(text, `"`) {
		text = strings.ReplaceAll(text, "'", `"`)
	}
	var rows []string
	if json.Unmarshal([]byte(text), &rows) == nil {
		return rows, nil
	}
	var lists [][]any
	if json.Unmarshal([]byte(text), &lists) != nil {
		return nil, errList
	}
	rows = make([]string, len(lists))
	for i, list := range lists {
		for _, value := range list {
			cell := strings.TrimFunc(fmt.Sprint(value), isSelector)
			if utf8.RuneCountInString(cell) != 1 {
				return nil, errList
			}
			rows[i] += cell
		}
	}
	return rows, nil
}

// isSpaced reports whether the rows have a space after each cell, as programs print
// them. Such spaces cannot be floor if they part a whole row of walls, or if floor is spelled otherwise.
func isSpaced(rows []string) bool {
	for _, row := range rows {
		for i := 1; i < len(row); i += 2 {
			if row[i] != ' ' || row[i-1] == ' ' {
				return false
			}
		}
	}
	return slices.ContainsFunc(rows, func(row string) bool {
		return strings.ContainsAny(row, "-_") || strings.HasPrefix(row, "# # #") && strings.Trim(row, "# ") == ""
	})
}

// cells spells the row with this index in the usual symbols.
func (s Symbols) cells(row string, index int) (string, error) {
	if s.own == nil && strings.ContainsAny(row, digits) {
		if whole, ok := expand(row); ok {
			row = whole
		}
	}
	cells := make([]byte, 0, solver.MaxSokobanSide)
	for _, r := range row {
		switch cell := s.cell(r); {
		case s.isGap(r):
		case cell == 0:
			return "", fmt.Errorf("row %d, column %d holds %q, which is none of the Sokoban symbols %q (see --symbols)",
				index+1, len(cells)+1, string(r), s)
		case len(cells) == solver.MaxSokobanSide:
			return "", errTooLarge
		default:
			cells = append(cells, cell)
		}
	}
	return string(cells), nil
}

// String returns the seven characters.
func (s Symbols) String() string {
	if s.own == nil {
		return usual
	}
	return string(s.own)
}
