package grid

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/fewest/fewest/solver"
)

// A class is the part that a byte plays in a board's text.
type class uint8

const (
	letter  class = iota // part of a word
	gap                  // parts cells
	divider              // parts rows on one line, but cells on several
	newline
	opener
	closer
	quote
)

var classOf = [256]class{
	' ': gap, '\t': gap, ',': gap, '/': divider, ';': divider, '|': divider,
	'\n': newline, '\r': newline, '[': opener, '(': opener, '{': opener, ']': closer, ')': closer, '}': closer,
	'"': quote, '\'': quote,
}

var marbleCells = [256]byte{
	'#': solver.Wall, '*': solver.Wall, '.': solver.Floor, 'O': solver.Hole,
	'R': solver.Red, 'G': solver.Red, 'B': solver.Blue,
}

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isHexLetter(c byte) bool { return 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }

func wordLength(text []byte) int {
	for i, c := range text {
		if classOf[c] != letter {
			return i
		}
	}
	return len(text)
}

// Tile reads one tile. Every usual spelling of the blank, and no text at all, is 0.
func Tile(word []byte) (tile byte, ok bool) {
	if len(word) == 1 && isDigit(word[0]) {
		return word[0] - '0', true
	} else if len(word) == 2 && isDigit(word[0]) && isDigit(word[1]) {
		return (word[0]-'0')*10 + word[1] - '0', true
	}
	switch string(word) {
	case "", "x", "X", "_", "__", "-", ".", "*", "null", "NULL", "None", "nan", "NaN", "NA", "<NA>":
		return 0, true
	}
	if len(word) > 32 || !isDigit(word[0]) && word[0] != '-' || bytes.ContainsAny(word, "_xX") {
		return 0, false
	}
	n, err := strconv.ParseFloat(string(word), 64)
	if err != nil || n != math.Trunc(n) || n < -1 || n > solver.MaxPuzzleCells {
		return 0, false
	}
	return byte(max(n, 0)), true
}

// tileOr is Tile with a further spelling of the blank.
func tileOr(word []byte, blank string) (tile byte, ok bool) {
	tile, ok = Tile(word)
	return tile, ok || string(word) == blank
}

// IsMarble reports whether two thirds of the characters in the words are marble cells.
func IsMarble(text []byte) bool {
	cells, others := 0, 0
	for _, c := range text {
		if marbleCells[c] != 0 {
			cells++
		} else if classOf[c] == letter {
			others++
		}
		if cells == 0 && others > 0 && bytes.IndexByte(text[:min(len(text), 32)], '#') < 0 {
			return false // as nearly every puzzle shows at once
		}
	}
	return cells > 0 && cells >= 2*others
}

// isDigitString reports whether text is one word of a character a tile: digits, and
// perhaps a blank, which is a letter only in a long word. A 4x4 board has a to f too.
func isDigitString(text []byte) bool {
	if len(text) < 2 || classOf[text[1]] != letter || len(text) > solver.MaxPuzzleCells || wordLength(text) < len(text) {
		return false
	}
	digits, hex, blanks := 0, 0, 0
	for i, c := range text {
		if isDigit(c) {
			digits++
		} else if isHexLetter(c) && len(text) == 16 {
			hex++
		} else if _, isBlank := Tile(text[i : i+1]); isBlank && len(text) > 2 {
			blanks++
		}
	}
	others := utf8.RuneCount(text) - digits - hex
	return others == 0 || others == 1 && (blanks == 1 || digits >= leastTiles)
}

// hasDigitRows reports whether text is words of one length, such as 103/425/786,
// that could spell a board of a character a tile.
func hasDigitRows(text []byte) bool {
	width, total := 0, 0
	for i := 0; i < len(text); i++ {
		n := wordLength(text[i:])
		if total+n > 16 || n > 0 && width > 0 && n != width {
			return false
		}
		width, total, i = max(width, n), total+n, i+n
	}
	return width > 1 && total > width && (total <= 10 || width == 4)
}
