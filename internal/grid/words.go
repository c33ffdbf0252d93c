package grid

import (
	"bytes"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"unicode"

	"github.com/fewest/fewest/solver"
)

var marbleCells = [256]byte{
	'#': solver.Wall, '*': solver.Wall, '.': solver.Floor, 'O': solver.Hole,
	'R': solver.Red, 'G': solver.Red, 'B': solver.Blue,
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// Tile reads one tile. Every spelling of the blank, and no text at all, is 0.
func Tile(word []byte) (tile byte, ok bool) {
	switch {
	case len(word) == 1 && isDigit(word[0]):
		return word[0] - '0', true
	case len(word) == 2 && isDigit(word[0]) && isDigit(word[1]):
		return (word[0]-'0')*10 + word[1] - '0', true
	case isBlank(word):
		return 0, true
	case len(word) > 32 || !isDigit(word[0]) && word[0] != '-' || bytes.ContainsAny(word, "_xX"):
		return 0, false
	}
	n, err := strconv.ParseFloat(string(word), 64)
	if err != nil || n != math.Trunc(n) || n < -1 || n > solver.MaxPuzzleCells {
		return 0, false
	}
	return byte(max(n, 0)), true
}

func isBlank(word []byte) bool {
	switch string(word) {
	case "", "x", "X", "_", "__", "-", ".", "*", "-1", "null", "NULL", "None", "nan", "NaN", "NA", "<NA>":
		return true
	}
	return false
}

// dashedTiles returns the number of tiles in a word such as 5-_-1, or 0.
func dashedTiles(word []byte) (n int) {
	if bytes.Count(word, []byte("-")) < 2 {
		return 0
	}
	for part := range bytes.SplitSeq(word, []byte("-")) {
		if _, ok := Tile(part); !ok || len(part) == 0 {
			return 0
		}
		n++
	}
	return n
}

// Tiles yields the tiles of a line, and passes over its other words.
func Tiles(text []byte) iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for word := range eachWord(text) {
			if tile, ok := Tile(word); ok && !yield(tile) {
				return
			}
		}
	}
}

// digitTile reads one character of a digit string, in which a 4x4 board counts
// on from 9 with a to f.
func digitTile(c byte) (tile byte, ok bool) {
	if lower := c | 0x20; 'a' <= lower && lower <= 'f' {
		return lower - 'a' + 10, true
	}
	return Tile([]byte{c})
}

// isDigitString reports whether word is a whole board of a character a tile.
func isDigitString(word []byte) bool {
	letters, blanks := 0, 0
	for _, c := range word {
		if isDigit(c) {
			continue
		}
		switch tile, ok := digitTile(c); {
		case !ok:
			return false
		case tile == 0:
			blanks++
		default:
			letters++
		}
	}
	return len(word) > 2 && blanks <= 1 && (letters == 0 || len(word) == 16)
}

// hasDigitRows reports whether text is words of one length, such as 103/425/786,
// that could spell a board of a character a tile.
func hasDigitRows(text []byte) bool {
	width, total := 0, 0
	for word := range eachWord(text) {
		if total += len(word); total > 16 || width != 0 && len(word) != width {
			return false
		}
		width = len(word)
	}
	return width > 1 && total > width && (total <= 10 || width == 4)
}

// eachWord yields the runs of text between spaces, punctuation and brackets.
func eachWord(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i := 0; i < len(text); i++ {
			n := wordLength(text[i:])
			if n > 0 && !yield(text[i:i+n]) {
				return
			}
			i += n
		}
	}
}

// isMarble tells the games apart by the first cell. Some spellings of a puzzle
// start as a marble board might, but every puzzle has a tile 1.
func isMarble(text []byte) bool {
	for _, c := range text {
		if classOf[c] == letter {
			if isDigit(c) {
				return false
			}
			return c == '#' || bytes.IndexByte(text, '1') < 0 && (marbleCells[c] != 0 || bytes.IndexByte(text, '#') >= 0)
		}
	}
	return false
}

var (
	numpyCalls = regexp.MustCompile(`np\.(?:u?int|float|str_)\d*\(([^()]*)\)|(?:np\.)?(?:array|tensor|matrix|list)\(([^()]*\])[^\]()]*\)`)
	thousands  = regexp.MustCompile(`^\d{2,3}([,. ]\d{3}){2}$`)
)

// tidy strips what spreadsheets put round digit strings and NumPy round numbers
// and arrays. It makes ASCII of the spaces, minus signs and wide characters
// that come with pasted text, and a line break of a backslash and an n.
func tidy(text []byte) []byte {
	if len(text) > 8*maxCells {
		return text
	}
	if word := bytes.Trim(text, `="' `); isDigitString(word) {
		return word
	}
	if word := bytes.TrimSpace(text); thousands.Match(word) {
		return slices.DeleteFunc(bytes.Clone(word), func(c byte) bool { return !isDigit(c) })
	}
	if bytes.Contains(text, []byte("np.")) || bytes.Contains(text, []byte("([")) {
		for range 2 { // the rows may be arrays within an array
			text = numpyCalls.ReplaceAll(text, []byte("$1$2"))
		}
	}
	return bytes.Map(func(char rune) rune {
		switch {
		case char > unicode.MaxASCII && unicode.IsSpace(char):
			return ' '
		case char == '−':
			return '-'
		case '！' <= char && char <= '～':
			return char - '！' + '!'
		}
		return char
	}, bytes.ReplaceAll(text, []byte(`\n`), []byte("\n")))
}
