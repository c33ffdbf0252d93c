package game

// A Notation is a way to spell moves.
type Notation struct {
	// Name is the value of --notation.
	Name string
	// Meaning completes the sentence "Moves are …".
	Meaning string
	// Reversed is set if each letter is the opposite of the move's own.
	Reversed bool
	// Numbered is set if a move is the number of the piece that it shifts.
	Numbered bool
	// Cased is set if a move that pushes nothing is in lower case.
	Cased bool
}

// A Spelling says how a game's boards and moves are written.
type Spelling interface {
	// AppendRow appends a row of a valid board as JSON.
	AppendRow(dst, cells []byte) []byte
	// Notations lists the ways to spell moves. The first is by their own letters.
	Notations() []Notation
	// Piece returns the number of the piece that a move would shift, if one would
	// and it has a number.
	Piece(Task, Direction) (number int, ok bool)
}

// A Pusher is the Spelling of a game in which some moves push a piece and others only walk.
type Pusher interface {
	// Pushes reports whether a move that is allowed would push.
	Pushes(Task, Direction) bool
}
