package grid

import (
	"bytes"

	"github.com/fewest/fewest/solver"
)

// plain is a shortcut, like Native, for the spellings that large files of text
// have. It takes only what is flawless, and leaves the rest to parse.
func (p *Parser) plain(text []byte, flat Shape) (board solver.Board, ok bool) {
	if len(text) < 4 {
		return board, false
	}
	if marbleCells[text[0]] != 0 {
		return p.plainMarble(text)
	}
	var rows int
	if open, end := text[0], text[len(text)-1]; open == '[' && end == ']' || open == '(' && end == ')' {
		rows = p.plainTiles(text[1:len(text)-1], 0)
	} else if len(text) == 9 && isDigit(text[1]) && isDigit(text[2]) {
		rows = p.plainDigits(text)
	} else {
		rows = p.plainTiles(text, '\n')
	}
	shape := Shape{rows, len(p.cells) / max(rows, 1)}
	if ok = rows > 1 && shape.Cols > 1; rows == 1 {
		shape, ok = flat.fit(len(p.cells))
	}
	return solver.Board{Kind: solver.Puzzle, Rows: shape.Rows, Cols: shape.Cols, Cells: p.cells}, ok
}

// Paragraph reads lines that are nothing but a flawless square of tiles from 3x3 up,
// or a marble board that has a row of walls at its top and bottom and nowhere else.
func (p *Parser) Paragraph(text []byte) (solver.Board, bool) {
	board, ok := p.plain(text, AnyFlat)
	if p.proved = ok && board.Kind == solver.Puzzle; !ok || board.Rows < 3 || p.proved {
		return board, p.proved && board.Rows > 2 && board.Rows == board.Cols && isDigit(text[0])
	}
	for i := range board.Rows {
		if walls := len(bytes.TrimLeft(board.Row(i), "#")) == 0; walls != (i == 0 || i == board.Rows-1) {
			return board, false
		}
	}
	return board, text[board.Cols] == '\n'
}

// plainTiles reads the tiles from 0 up, with a space, a comma or both between
// them, or else rowBreak. It returns the number of rows, or 0.
func (p *Parser) plainTiles(text []byte, rowBreak byte) (rows int) {
	var seen uint64
	cells, width := p.cells[:0], 0
	for i := 0; i < len(text) && isDigit(text[i]); i++ {
		tile := text[i] - '0'
		if i++; i < len(text) && isDigit(text[i]) && tile != 0 {
			tile = tile*10 + text[i] - '0'
			i++
		}
		cells, seen = append(cells, tile), seen|1<<tile
		switch {
		case i < len(text) && text[i] == ' ':
			continue
		case i < len(text) && text[i] == ',':
			i = afterComma(text, i) - 1
			continue
		case rows == 0:
			width = len(cells)
		}
		if rows++; len(cells) != rows*width || i < len(text) && (text[i] != rowBreak || rowBreak == 0) {
			break
		}
		if p.cells = cells; i == len(text) && len(cells) < 64 && seen == 1<<len(cells)-1 {
			return rows
		}
	}
	return 0
}

// plainDigits is plainTiles for a digit a tile.
func (p *Parser) plainDigits(text []byte) (rows int) {
	var seen uint64
	p.cells = append(p.cells[:0], text...)
	for i := range p.cells {
		p.cells[i] -= '0'
		seen |= 1 << p.cells[i]
	}
	if seen != 1<<len(text)-1 {
		return 0
	}
	return 1
}

// plainMarble reads equal rows with a line break, or else a slash, between them.
func (p *Parser) plainMarble(text []byte) (board solver.Board, ok bool) {
	cols := bytes.IndexByte(text, '\n')
	if cols < 0 {
		cols = bytes.IndexByte(text, '/')
	}
	if cols < 2 {
		return board, false
	}
	board, length := p.MarbleRows(text, Shape{(len(text) + 1) / (cols + 1), cols}, text[cols])
	return board, length == len(text)
}

// MarbleRows reads the marble board with which text starts, if it has this size,
// no cells but # . O R B, and rowBreak between its rows. It returns the length
// of that text, or 0.
func (p *Parser) MarbleRows(text []byte, size Shape, rowBreak byte) (solver.Board, int) {
	if min(size.Rows, size.Cols) < 2 || max(size.Rows, size.Cols) > solver.MaxMarbleSide || size.Rows*(size.Cols+1)-1 > len(text) {
		return solver.Board{}, 0
	}
	cells, end := p.cells[:0], size.Cols
	cells = append(cells, text[:end]...)
	for range size.Rows - 1 {
		if text[end] != rowBreak {
			return solver.Board{}, 0
		}
		cells, end = append(cells, text[end+1:][:size.Cols]...), end+1+size.Cols
	}
	if p.cells = cells; !allMarbleCells(cells) {
		return solver.Board{}, 0
	}
	return solver.Board{Kind: solver.Marble, Rows: size.Rows, Cols: size.Cols, Cells: cells}, end
}
