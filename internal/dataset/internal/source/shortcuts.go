package source

import (
	"bytes"

	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/grid"
)

// These take a flawless board that is all at hand in one step. They give the row that
// the grammar would, so it does not matter how much happens to be at hand.

// paragraph is a shortcut for a board of several lines that an empty line ends.
func (t *text) paragraph(row *Row) bool {
	if !t.parted || len(t.ahead) > 0 || t.Format != plan.Grids || t.Flat != (grid.Shape{}) || t.Blank != "" {
		return false
	}
	const farthest = 512 // so that a file with no more empty lines is not searched in vain
	rest := t.in.Unread()
	length := bytes.Index(rest[:min(len(rest), farthest)], []byte("\n\n"))
	board, ok := t.parser.Paragraph(rest[:max(length, 0)])
	if t.parted = ok; ok {
		row.reset(t.in.Number()+1, true)
		t.in.SkipLines(length+2, board.Rows+1)
		row.add(boardName, rest[:length])
		row.Board, row.Valid = board, t.parser.Proved()
	}
	return ok
}

// contestMarble is a shortcut for takeSized, for a flawless board that is all at hand.
func (t *text) contestMarble(row *Row, size grid.Shape) bool {
	rest := t.in.Unread()
	board, length := t.parser.MarbleRows(rest, size, '\n')
	if length == 0 || length == len(rest) || rest[length] != '\n' || len(t.ahead) > 1 {
		return false
	}
	t.in.SkipLines(length+1, size.Rows)
	row.add(boardName, rest[:length])
	row.Board, row.Shape = board, size
	return true
}
