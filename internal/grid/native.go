package grid

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/fewest/fewest/solver"
)

// Native reads the board with which text starts, if it is written as most
// programs write it: a JSON array of equal rows, each an array of tiles or a
// string of marble cells. It returns the length of that array, or 0. It is a
// shortcut: Parse gives the same board, and what it accepts is valid JSON.
func (p *Parser) Native(text []byte) (solver.Board, int) {
	if p.proved = false; len(text) < 2 || text[0] != '[' {
		return solver.Board{}, 0
	}
	if text[1] == '"' {
		return p.nativeMarble(text)
	}
	return p.nativePuzzle(text)
}

func (p *Parser) nativePuzzle(text []byte) (solver.Board, int) {
	if cap(p.cells) < solver.MaxPuzzleCells {
		p.cells = make([]byte, solver.MaxPuzzleCells)
	}
	tiles := p.cells[:solver.MaxPuzzleCells]
	n, cols := 0, 0
	for i, rows := 1, 1; i < len(text) && text[i] == '['; rows++ {
		i, n = nativeRow(text, i+1, tiles, n)
		if rows == 1 {
			cols = n
		}
		if i == 0 || n != rows*cols {
			break
		}
		if text[i] == ']' {
			var seen uint64
			for _, tile := range tiles[:n] {
				seen |= 1 << tile
			}
			if p.proved = n < 64 && seen == 1<<n-1; !p.proved {
				lowerBlank(tiles[:n])
			}
			return solver.Board{Kind: solver.Puzzle, Rows: rows, Cols: cols, Cells: tiles[:n]}, i + 1
		}
		i = afterComma(text, i)
	}
	return solver.Board{}, 0
}

// nativeRow reads tiles from text[i:] into tiles[n:] up to a closing bracket.
// It returns the offset of a byte after that, or 0, and the new n.
func nativeRow(text []byte, i int, tiles []byte, n int) (next, count int) {
	for ; i+2 < len(text) && n < len(tiles); n++ {
		tile, after := text[i]-'0', text[i+1]
		if tile > 9 {
			break
		}
		if i += 2; after-'0' <= 9 && tile != 0 {
			tile, after = tile*10+after-'0', text[i]
			i++
		}
		tiles[n] = tile
		if after == ']' && i < len(text) {
			return i, n + 1
		}
		if after != ',' {
			break
		}
		if i < len(text) && text[i] == ' ' {
			i++
		}
	}
	return 0, 0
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

func (p *Parser) nativeMarble(text []byte) (solver.Board, int) {
	cols := bytes.IndexByte(text[2:], '"')
	if cols < 2 {
		return solver.Board{}, 0
	}
	cells := p.cells[:0]
	for i, rows := 1, 1; i+cols+2 < len(text) && text[i] == '"' && text[i+cols+1] == '"' && len(cells) < maxCells; rows++ {
		cells = append(cells, text[i+1:i+1+cols]...)
		if i += cols + 2; text[i] == ']' && allMarbleCells(cells) {
			p.cells = cells
			return solver.Board{Kind: solver.Marble, Rows: rows, Cols: cols, Cells: cells}, i + 1
		}
		i = afterComma(text, i)
	}
	return solver.Board{}, 0
}

// allMarbleCells reports whether cells holds nothing but # . O R B. It passes
// over walls and floor, which are nearly all, eight at a time.
func allMarbleCells(cells []byte) bool {
	const ones = 0x0101010101010101
	for ; len(cells) >= 8; cells = cells[8:] {
		// A wall is odd and a floor is even, so the low bit says which to expect.
		word := binary.LittleEndian.Uint64(cells)
		for other := word ^ (ones*solver.Floor - word&ones*(solver.Floor-solver.Wall)); other != 0; {
			shift := bits.TrailingZeros64(other) & 56
			if cell := byte(word >> shift); marbleCells[cell] != cell || cell == 0 {
				return false
			}
			other &^= 0xff << shift
		}
	}
	for _, cell := range cells {
		if marbleCells[cell] != cell || cell == 0 {
			return false
		}
	}
	return true
}
