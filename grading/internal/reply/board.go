package reply

import "strings"

// A numberSet tells the tiles of a board from a list of moves, which has no blank and seldom every tile once.
type numberSet struct {
	count, sum, largest int
	hasBlank            bool
}

func (s *numberSet) add(n int) {
	s.count, s.sum, s.largest, s.hasBlank = s.count+1, s.sum+n, max(s.largest, n), s.hasBlank || n == 0
}

func (s *numberSet) isBoard() bool {
	const fewest = 5 // "1 2 3" may well be moves
	return s.hasBlank || s.count >= fewest && s.largest == s.count && s.sum == s.count*(s.count+1)/2
}

// measureBoard returns the size of the picture of a board that a text starts
// with, or 0, and how much of the text it has ruled on.
func measureBoard(text string) (size, scanned int) {
	var numbers numberSet
	rows := 0
	for scanned < len(text) {
		line := drawnLine(text[scanned:])
		row := strings.TrimSpace(line)
		if scanned == 0 && isMarbleRow(row) {
			return len(line), 0
		}
		isItem := startsWithDigit(row) && strings.Contains(row[:min(len(row), 4)], ". ") && !strings.Contains(row, " .") // "2. 5"
		if row == "" || isItem || strings.Contains(row, "R") {
			break
		}
		cells := strings.FieldsFunc(row, func(c rune) bool { return !isDigit(c) && !strings.ContainsRune(blanks, c) })
		for _, cell := range cells {
			numbers.add(int(max((&lexer{rest: cell}).digits(), 0)))
		}
		if len(cells) > 1 {
			rows++
		}
		scanned += len(line)
	}
	if rows > 1 && numbers.isBoard() {
		return scanned, scanned
	}
	return 0, scanned
}

// blanks are the ways to draw the blank, other than 0.
const blanks = "_xXB.*"

// drawnLine returns the first line of a text, with its end, if it has only what pictures of boards have.
func drawnLine(text string) string {
	for i, c := range text {
		isFrame := '─' <= c && c <= '◿' && arrows[c] == 0
		switch {
		case c == '\n':
			return text[:i+1]
		case !isDigit(c) && !isFrame && !strings.ContainsRune(blanks+" \t\r|,[]+-#RO", c):
			return ""
		}
	}
	return text
}

// isMarbleRow tells "#.R.#" from the moves "R." and "R. R." and from the heading "## R".
func isMarbleRow(row string) bool {
	isMoves := strings.Trim(strings.ReplaceAll(strings.TrimLeft(row, "#"), "R.", "R"), "R ") == "" && strings.Contains(row, " R")
	return strings.Trim(row, "#.ROB ") == "" && strings.Count(row, "#")+strings.Count(row, ".") > 1 && !isMoves
}
