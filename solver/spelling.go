package solver

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/fewest/fewest/solver/internal/game"
)

// AppendRows appends a valid board as the JSON array of its rows, in its game's
// own spelling: [[1,0],[3,2]] or ["R.O"].
func (b Board) AppendRows(dst []byte) []byte {
	dst = append(dst, '[')
	for i := range b.Rows {
		dst = append(games[b.Kind].spelling.AppendRow(dst, b.Row(i)), ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), ']')
}

// A Notation is a way to spell moves. It has a Name and a Meaning. If it is
// Reversed, each letter is the Opposite of the move's own, if it is Numbered,
// a move is the number of its Piece, and if it is Cased, only a push is in upper case.
type Notation = game.Notation

// Notations lists the ways in which a game's moves are spelled. The first is that of Result.Moves.
func (k Kind) Notations() []Notation { return slices.Clone(games[k].spelling.Notations()) }

// Notation returns the game's notation of this name, or else its first.
func (k Kind) Notation(name string) Notation {
	all := games[k].spelling.Notations()
	return all[max(0, slices.IndexFunc(all, func(n Notation) bool { return n.Name == name }))]
}

var opposites = [256]byte{'D': 'U', 'L': 'R', 'R': 'L', 'U': 'D'}

// Opposite returns the move that points the other way, or 0 for a byte that is no move.
func Opposite(move byte) byte { return opposites[move] }

// Piece returns the number of the piece that a move would shift. It reports
// false if none would, or if the game's pieces have no numbers.
func (in Instance) Piece(move byte) (number int, ok bool) {
	direction := strings.IndexByte(game.Letters, move)
	if direction < 0 {
		return 0, false
	}
	return games[in.Kind].spelling.Piece(in.task(), game.Direction(direction))
}

// MoveOf returns the move that shifts the piece with this number, or 0 if none does.
func (in Instance) MoveOf(piece int) byte {
	for _, move := range []byte(game.Letters) {
		if number, ok := in.Piece(move); ok && number == piece {
			return move
		}
	}
	return 0
}

// HasPushes reports whether some of the game's moves push a box, and others only walk.
func (k Kind) HasPushes() bool {
	if !k.known() {
		return false
	}
	_, pushes := games[k].spelling.(game.Pusher)
	return pushes
}

// Pushes returns how many of these legal moves push a box.
func (in Instance) Pushes(moves string) (pushes int) {
	for _, letter := range []byte(in.Cased(moves)) {
		if unicode.IsUpper(rune(letter)) {
			pushes++
		}
	}
	return pushes
}

// Cased spells legal moves with those that push nothing in lower case.
func (in Instance) Cased(moves string) string {
	letters := []byte(strings.ToLower(moves))
	pusher, ok := games[in.Kind].spelling.(game.Pusher)
	in.Board = in.Clone()
	for i, task := 0, in.task(); ok && i < len(moves); i++ {
		direction := strings.IndexByte(game.Letters, moves[i])
		if direction >= 0 && pusher.Pushes(task, game.Direction(direction)) {
			letters[i] = moves[i]
		}
		ok = in.Move(moves[i]) == nil
	}
	return string(letters)
}
