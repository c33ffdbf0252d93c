package game

// A Spelling says how a game's boards are written.
type Spelling interface {
	// AppendRow appends a row of a valid board as JSON.
	AppendRow(dst, cells []byte) []byte
}
