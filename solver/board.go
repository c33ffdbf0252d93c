package solver

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/fewest/fewest/solver/internal/marble"
	"github.com/fewest/fewest/solver/internal/puzzle"
	"github.com/fewest/fewest/solver/internal/sokoban"
)

// The limits of a board.
const (
	MaxPuzzleCells = puzzle.MaxCells
	MaxMarbleSide  = marble.MaxSide
	MaxMarbles     = marble.MaxMarbles
	MaxSokobanSide = sokoban.MaxSide
	MaxBoxes       = sokoban.MaxBoxes
)

// The cells of a marble board.
const (
	Wall  = marble.Wall
	Floor = marble.Floor
	Hole  = marble.Hole
	Red   = marble.Red
	Blue  = marble.Blue
)

// The cells of a Sokoban level, besides Wall.
const (
	SokobanFloor = sokoban.Floor
	SokobanGoal  = sokoban.Goal
	Box          = sokoban.Box
	BoxOnGoal    = sokoban.BoxOnGoal
	Player       = sokoban.Player
	PlayerOnGoal = sokoban.PlayerOnGoal
)

// A Board is one position of any game.
type Board struct {
	Kind       Kind
	Rows, Cols int
	// Cells lists the grid row by row: a puzzle's tile numbers with 0 for the
	// blank, or the cells of a marble board or of a Sokoban level.
	Cells []byte
}

// NewPuzzle returns the puzzle with these rows of tiles, where 0 is the blank.
func NewPuzzle(rows ...[]byte) (Board, error) { return newBoard(Puzzle, rows) }

// NewMarble returns the marble board with these rows, such as "#R.BO#".
func NewMarble(rows ...string) (Board, error) { return newBoard(Marble, rows) }

// NewSokoban returns the level with these rows, such as "#@$.#". Floor is a space,
// - or _. A short row is filled up with walls.
func NewSokoban(rows ...string) (Board, error) { return newBoard(Sokoban, sokoban.Rectangle(rows)) }

func newBoard[Row string | []byte](kind Kind, rows []Row) (Board, error) {
	if len(rows) == 0 {
		return Board{}, errEmpty
	}
	board := Board{Kind: kind, Rows: len(rows), Cols: len(rows[0])}
	for i, row := range rows {
		if len(row) != board.Cols {
			return Board{}, fmt.Errorf("row %d has %d cells, the first %d", i+1, len(row), board.Cols)
		}
		board.Cells = append(board.Cells, row...)
	}
	if err := (Instance{Board: board}).Validate(); err != nil {
		return Board{}, err
	}
	return board, nil
}

var errEmpty = errors.New("the board is empty")

// Row returns the cells of row i, counted from 0. They are the board's own.
func (b Board) Row(i int) []byte { return b.Cells[i*b.Cols : (i+1)*b.Cols] }

// Clone returns a board that shares no memory with b.
func (b Board) Clone() Board {
	b.Cells = bytes.Clone(b.Cells)
	return b
}
