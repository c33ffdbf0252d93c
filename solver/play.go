package solver

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/fewest/fewest/solver/internal/game"
)

// ErrIllegalMove matches every error of Move and After.
var ErrIllegalMove = errors.New("illegal move")

// An illegalMoveError has the words of its cause.
type illegalMoveError struct{ error }

func (illegalMoveError) Is(target error) bool { return target == ErrIllegalMove }

// Move plays the move D, L, R or U on the instance's cells, in place, so an
// instance that shares them changes too; After leaves them alone. If the
// move leaves the board, drops a blue marble or is blocked, it changes nothing and says so.
func (in Instance) Move(letter byte) error {
	direction := strings.IndexByte(game.Letters, letter)
	if direction < 0 {
		return illegalMoveError{fmt.Errorf("%q is not a move", letter)}
	}
	if err := games[in.Kind].rules.Move(in.task(), game.Direction(direction)); err != nil {
		return illegalMoveError{err}
	}
	return nil
}

// Play makes moves in place, as Move does, up to the first illegal one. It returns how many it made.
func (in Instance) Play(moves []byte) int {
	if quick, ok := games[in.Kind].rules.(game.Player); ok {
		return quick.Play(in.task(), moves)
	}
	for i, letter := range moves {
		if err := in.Move(letter); err != nil {
			return i
		}
	}
	return len(moves)
}

// Copy returns an instance that shares no memory with this one. Clone copies only the Board.
func (in Instance) Copy() Instance {
	in.Board, in.Goal = in.Clone(), bytes.Clone(in.Goal)
	return in
}

// After returns a copy on which the moves are played. Its Limit is the same.
// With an error comes the position before the illegal move.
func (in Instance) After(moves string) (Instance, error) {
	in = in.Copy()
	for i := range len(moves) {
		if err := in.Move(moves[i]); err != nil {
			return in, fmt.Errorf("move %d: %w", i+1, err)
		}
	}
	return in, nil
}
