package reply

import (
	"slices"
	"strings"
)

// measureBoard returns the size of the picture of a board that a text starts with, or 0,
// and how much of the text it has ruled on. Tiles make a board if they fill several rows,
// and either have a blank or are all different, since a label may have taken the first row.
func measureBoard(text string) (size, scanned int) {
	var tiles []int32
	rows := 0
	for line := range strings.Lines(text) {
		row := strings.TrimSpace(line)
		if scanned == 0 && isWalledRow(row) {
			return len(line), 0
		}
		blank := strings.TrimFunc(row, isDrawn)
		isItem := startsWithDigit(row) && strings.Contains(row[:min(len(row), 4)], ". ") && !strings.Contains(row, " .") // "2. 5"
		if row == "" || isItem || !slices.ContainsFunc(blankWords, func(w string) bool { return strings.EqualFold(w, blank) }) {
			break
		}
		cells := strings.FieldsFunc(row, func(c rune) bool { return !isAlphanumeric(c) && !strings.ContainsRune("_.*", c) })
		for _, cell := range cells {
			tiles = append(tiles, max((&lexer{rest: cell}).digits(), 0))
		}
		if len(cells) > 1 {
			rows++
		}
		scanned += len(line)
	}
	slices.Sort(tiles)
	if rows > 1 && (tiles[0] == 0 || len(slices.Compact(tiles)) == len(tiles)) {
		return scanned, scanned
	}
	return 0, scanned
}

// isDrawn reports whether a character is a digit, a sign for the blank, or part of a frame.
func isDrawn(c rune) bool {
	return isDigit(c) || strings.ContainsRune(" \t_.*|,[]()+-'\"&\\", c) || '─' <= c && c <= '◿' && arrows[c] == 0
}

var blankWords = []string{"", "x", "b", "#", "none", "null", "blank", "empty"}

// isWalledRow tells a row of marbles or boxes, such as "#.R.#", from the moves "R. R." and the heading "## R".
func isWalledRow(row string) bool {
	isMoves := strings.Contains(row, " R") && strings.Trim(strings.ReplaceAll(strings.TrimLeft(row, "#"), "R.", "R"), "R ") == ""
	return strings.Count(row, "#")+strings.Count(row, ".") > 1 && strings.Trim(row, "#.ROB$@*+ ") == "" && !isMoves
}
