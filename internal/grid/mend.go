package grid

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/fewest/fewest/solver"
)

// maxDecorated is more text than any board takes with a label and a frame.
const maxDecorated = 8 * maxCells

var (
	// label matches "board =" and "Start:".
	label = regexp.MustCompile(`(?i)^\s*([a-z_]\w* *=|((initial|start|goal|target)([ _](state|board))?|board|state|puzzle|grid) *:)\s*`)
	// sizePrefix matches "(4x4)", and a contest's size line.
	sizePrefix = regexp.MustCompile(`^\s*(?:\(?(\d{1,3}) ?x ?(\d{1,3})[):]|(\d{1,3})(?:[ x]+(\d{1,3}))? *[\r\n#])`)
	// arrayCall matches what NumPy and PyTorch print before and after the numbers.
	arrayCall = regexp.MustCompile(`^\s*(np\.)?(array|tensor|matrix)\(|(,?\s*(shape=\([\d, ]*\)|dtype=[\w.]+))+\)$`)
	anyWord   = regexp.MustCompile(`[^ \t,/;|\r\n\[\](){}"']+`)
)

func cutLabel(text []byte) []byte {
	if !bytes.ContainsAny(text[:min(len(text), 40)], "=:") {
		return text
	}
	return text[len(label.Find(text)):]
}

func cutSize(text []byte) (rest []byte, size Shape) {
	parts := sizePrefix.FindSubmatch(text)
	if parts == nil {
		return text, size
	}
	rows, _ := strconv.Atoi(string(parts[1]) + string(parts[3]))
	cols, _ := strconv.Atoi(string(parts[2]) + string(parts[4]))
	return text[len(bytes.TrimSuffix(parts[0], []byte("#"))):], Shape{rows, cmp.Or(cols, rows)}
}

// IsRule reports whether a trimmed line only rules or pads, as +---+---+ does.
func IsRule(line []byte) bool {
	return len(line) > 1 && len(bytes.Trim(line, "-=~,;+|: ─━═┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝")) == 0
}

// Undecorate returns the cells of one line without a label, a drawn frame, or
// the brackets of the array that it is a row of. It keeps their columns.
func Undecorate(line []byte) []byte {
	line = cutLabel(line)
	if bytes.ContainsAny(line, "()") {
		line = arrayCall.ReplaceAll(line, nil)
	}
	if bytes.IndexByte(line, 0xe2) >= 0 {
		line = bytes.ReplaceAll(bytes.ReplaceAll(line, []byte("│"), []byte("|")), []byte("║"), []byte("|"))
	}
	if open, end := bytes.LastIndexByte(line, '['), bytes.IndexByte(line, ']'); 0 <= open && open < end &&
		len(bytes.Trim(line[:open], "[ "))+len(bytes.Trim(line[end:], "]), ")) == 0 {
		return line[open : end+1]
	}
	return line
}

// Mended reads a board that may be drawn, or have a gap or a letter for its blank.
// It also returns the board as plain text. A mended puzzle counts only if it is
// then whole, so a slip never becomes a blank.
func (p *Parser) Mended(text []byte, flat Shape) (board solver.Board, plain []byte, err error) {
	var rows [][]byte
	for row := range bytes.Lines(text) {
		if row = bytes.TrimRight(row, "\r\n"); len(bytes.TrimSpace(row)) > 0 && !IsRule(bytes.TrimSpace(row)) {
			rows = append(rows, Undecorate(row))
		}
	}
	fillGap(rows, p.Blank == " ")
	plain = bytes.TrimSpace(bytes.Join(rows, []byte("\n")))
	if board, err = p.parseTidy(plain, flat); err != nil && !IsShapeError(err) && p.Blank == "" {
		plain = replaceBlank(plain, loneSymbol(plain))
		board, err = p.parseTidy(plain, flat)
	}
	if err == nil && board.Kind == solver.Puzzle && !IsPermutation(board.Cells) {
		err = solver.Instance{Board: board}.Validate()
	}
	return board, plain, err
}

var blankWord = regexp.MustCompile(`(?i)^(blank|empty|space|gap)$`)

// loneSymbol returns the one letter or sign among the tiles of a puzzle, or "".
func loneSymbol(text []byte) string {
	const leastDigits = 5 // an id such as 12a3 is no 2x2 puzzle
	rest := bytes.Map(func(char rune) rune {
		if char < utf8.RuneSelf && (isDigit(byte(char)) || classOf[char] != letter) {
			return -1
		}
		return char
	}, text)
	if digits := len(bytes.Join(anyWord.FindAll(text, -1), nil)) - len(rest); digits < leastDigits || utf8.RuneCount(rest) != 1 && !blankWord.Match(rest) {
		return ""
	}
	return string(rest)
}

// replaceBlank writes 0 for the blank of a puzzle. Where 0 is a tile, as in 0 to 7
// with a blank of 8, the tiles below the blank count from 1 instead.
func replaceBlank(text []byte, blank string) []byte {
	if blank == "" || blank == " " || bytes.IndexByte(text, '1') < 0 || len(text) > maxDecorated {
		return text
	}
	cell, has := anyWord, func(cell *regexp.Regexp, wanted string) bool {
		return slices.ContainsFunc(cell.FindAll(text, -1), func(word []byte) bool { return string(word) == wanted })
	}
	if !has(cell, blank) {
		if cell = partOfWord; !has(cell, blank) {
			cell = character
		}
		if !has(cell, blank) || cell == character && Classify(text).Words > 4 {
			return text
		}
	}
	number, _ := strconv.Atoi(blank)
	hasZero := has(cell, "0")
	return cell.ReplaceAllFunc(text, func(word []byte) []byte {
		if n, err := strconv.Atoi(string(word)); err == nil && hasZero && 0 <= n && n < number {
			return strconv.AppendInt(nil, int64(n+1), 10)
		} else if string(word) == blank {
			return []byte("0")
		}
		return word
	})
}

var (
	partOfWord = regexp.MustCompile(`[^-_ \t,/;|\r\n\[\](){}"']+`)
	character  = regexp.MustCompile(`\S`)
)

// fillGap writes a 0 into the one row that lacks a cell, if its place shows. A row
// that just ends early may have lost any cell, unless gaps are known to be blanks.
func fillGap(rows [][]byte, known bool) {
	words, width := make([][][]int, len(rows)), 0
	for i, row := range rows {
		words[i] = anyWord.FindAllIndex(row, -1)
		width = max(width, len(words[i]))
	}
	short := slices.IndexFunc(words, func(row [][]int) bool { return len(row) == width-1 })
	if short < 0 || len(rows) < 2 || width < 2 {
		return
	}
	row, full := rows[short], slices.IndexFunc(words, func(row [][]int) bool { return len(row) == width })
	if at := bytes.IndexAny(row, ",;\t|"); at >= 0 {
		rows[short] = fillCell(row, row[at:at+1], bytes.HasPrefix(bytes.TrimSpace(rows[full]), []byte("|")))
		return
	}
	gap := columnOfGap(words, short, full)
	if loose := []byte(" " + string(row) + " "); gap < 0 && bytes.Count(loose, []byte("  ")) > 0 && !bytes.Contains(append([]byte(" "), rows[full]...), []byte("  ")) {
		rows[short] = bytes.Replace(loose, []byte("   "), []byte(" 0 "), 1) // single spaces part the cells, whatever their widths
	} else if 0 <= gap && gap < width-1 {
		at := words[short][gap][0]
		rows[short] = slices.Concat(row[:at], []byte("0 "), row[at:])
	} else if known && gap >= 0 || gap >= 0 && len(row) >= words[short][gap-1][1]+2 {
		rows[short] = slices.Concat(row, []byte(" 0"))
	}
}

// fillCell writes a 0 into the first empty cell of a row that may have a frame.
func fillCell(row, delimiter []byte, framed bool) []byte {
	cells := bytes.Split(row, delimiter)
	if framed && len(cells) > 2 {
		cells = cells[1 : len(cells)-1]
	}
	if i := slices.IndexFunc(cells, func(cell []byte) bool { return len(bytes.TrimSpace(cell)) == 0 }); i >= 0 {
		cells[i] = []byte("0")
	}
	return bytes.Join(cells, delimiter)
}

// columnOfGap returns the column under which the short row has no word, or -1 if
// the words of all rows do not stand in columns, flush left or flush right.
func columnOfGap(words [][][]int, short, full int) int {
	for edge := range 2 {
		flush := func(a, b []int) bool { return a[edge] == b[edge] }
		gap := 0
		for gap < len(words[short]) && flush(words[short][gap], words[full][gap]) {
			gap++
		}
		aligned := slices.EqualFunc(words[short][gap:], words[full][gap+1:], flush)
		for i := range words {
			aligned = aligned && (i == short || slices.EqualFunc(words[i], words[full], flush))
		}
		if aligned {
			return gap
		}
	}
	return -1
}
