package grid

import (
	"bytes"
	"slices"

	"github.com/fewest/fewest/solver"
)

// This file has the shortcuts for the spellings of large files. Each takes only
// what is written without a flaw, and gives what the full scan would.

// readPlain scans a text that is one word of marble cells, or small tiles with gaps
// or line breaks between them. It reports whether the text is that.
func (s *Scan) readPlain(text []byte) bool {
	s.reset(solver.Puzzle)
	cells, n, i := slices.Grow(s.Cells, len(text))[:len(text)], 0, 0
	for ; i < len(text) && marbleCells[text[i]] != 0; i++ {
		cells[i] = marbleCells[text[i]]
	}
	if i > 0 {
		s.Kind, s.Cells, s.Words, s.ends = solver.Marble, cells, 1, append(s.ends, i)
		return i == len(text)
	}
	for digits := 0; i < len(text); i++ {
		switch c := text[i]; {
		case isDigit(c) && digits == 0:
			cells[n], n, digits = c-'0', n+1, 1
		case isDigit(c) && digits == 1 && len(text) > 2:
			cells[n-1], digits = cells[n-1]*10+c-'0', 2
		case c == ' ' || c == ',':
			digits = 0
		case c == '\n' && digits > 0:
			s.ends, s.Plain, digits = append(s.ends, n), false, 0
		default:
			return false
		}
	}
	s.Cells, s.Words = cells[:n], n
	s.endRow()
	return true
}

// Native reads the board with which text starts, if it is a JSON array of equal rows,
// each an array of tiles or a string of marble cells. It returns the length of that
// array, which is then valid JSON, or 0.
func (p *Parser) Native(text []byte) (solver.Board, int) {
	switch {
	case len(text) < 2 || text[0] != '[' || !p.isUsual():
		return solver.Board{}, 0
	case text[1] == '[':
		return p.nativePuzzle(text)
	case text[1] != '"':
		return solver.Board{}, 0
	}
	cols, between := bytes.IndexByte(text[2:], '"'), `","`
	if cols > 0 && bytes.HasPrefix(text[2+cols:], []byte(`", `)) {
		between = `", "`
	}
	board, n := p.MarbleRows(text[2:], Shape{solver.MaxMarbleSide, cols}, between)
	if n == 0 || !bytes.HasPrefix(text[2+n:], []byte(`"]`)) {
		return solver.Board{}, 0
	}
	return board, n + len(`[""]`)
}

func (p *Parser) nativePuzzle(text []byte) (solver.Board, int) {
	tiles, cols := p.scan.Cells[:0], 0
	for i, rows := 1, 1; i < len(text) && text[i] == '[' && len(tiles) < 64; rows++ {
		tiles, i = appendRow(tiles, text, i+1)
		if rows == 1 {
			cols = len(tiles)
		}
		if i == len(text) || len(tiles) != rows*cols {
			break
		}
		if text[i] == ']' && isWhole(tiles) {
			p.scan.Cells = tiles
			return solver.Board{Kind: solver.Puzzle, Rows: rows, Cols: cols, Cells: tiles}, i + 1
		}
		i = afterComma(text, i)
	}
	return solver.Board{}, 0
}

// appendRow reads tiles from offset i up to a closing bracket, and returns the
// offset after that, or else the end of text.
func appendRow(tiles, text []byte, i int) ([]byte, int) {
	for i+2 < len(text) && isDigit(text[i]) {
		tile := text[i] - '0'
		if tile != 0 && isDigit(text[i+1]) {
			tile, i = tile*10+text[i+1]-'0', i+1
		}
		tiles = append(tiles, tile)
		if text[i+1] == ']' {
			return tiles, i + 2
		}
		i = afterComma(text, i+1)
	}
	return tiles, len(text)
}

// afterComma passes a comma and a space, or returns the end of text.
func afterComma(text []byte, i int) int {
	switch {
	case text[i] != ',':
		return len(text)
	case i+1 < len(text) && text[i+1] == ' ':
		return i + 2
	}
	return i + 1
}

// nineDigits reads a 3x3 puzzle such as 103425786.
func (p *Parser) nineDigits(text []byte, flat Shape) (solver.Board, bool) {
	if len(text) != 9 || !p.isUsual() || flat != (Shape{}) {
		return solver.Board{}, false
	}
	tiles := p.scan.Cells[:0]
	for _, c := range text {
		tiles = append(tiles, c-'0')
	}
	p.scan.Cells = tiles
	return solver.Board{Kind: solver.Puzzle, Rows: 3, Cols: 3, Cells: tiles}, isWhole(tiles)
}

// marbleText reads marble rows with a line break, or else a slash, between them.
func (p *Parser) marbleText(text []byte) (solver.Board, bool) {
	if len(text) == 0 || marbleCells[text[0]] == 0 {
		return solver.Board{}, false
	}
	cols, between := bytes.IndexByte(text, '\n'), "\n"
	if cols < 0 {
		cols, between = bytes.IndexByte(text, '/'), "/"
	}
	board, n := p.MarbleRows(text, Shape{solver.MaxMarbleSide, cols}, between)
	return board, n == len(text)
}

// MarbleRows reads the marble board with which text starts: up to size.Rows rows of
// size.Cols cells, with a separator between them. It returns its length, or 0.
func (p *Parser) MarbleRows(text []byte, size Shape, between string) (solver.Board, int) {
	if size.Cols < 2 || size.Cols > len(text) {
		return solver.Board{}, 0
	}
	cells, rest, rows := p.scan.Cells[:0], text[size.Cols:], 1
	cells = append(cells, text[:size.Cols]...)
	for ; rows < size.Rows && len(rest) >= len(between)+size.Cols && startsWith(rest, between); rows++ {
		cells, rest = append(cells, rest[len(between):][:size.Cols]...), rest[len(between)+size.Cols:]
	}
	p.scan.Cells = cells
	board, err := validate(solver.Board{Kind: solver.Marble, Rows: rows, Cols: size.Cols, Cells: cells})
	if err != nil {
		return solver.Board{}, 0
	}
	return board, len(text) - len(rest)
}

// startsWith spares a call for a prefix of a few bytes. The text must be as long.
func startsWith(text []byte, prefix string) bool {
	for i := range len(prefix) {
		if text[i] != prefix[i] {
			return false
		}
	}
	return true
}
