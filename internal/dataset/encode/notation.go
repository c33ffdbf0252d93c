package encode

const (
	notationBlank   = "blank"
	notationTile    = "tile"
	notationNumbers = "numbers"
)

// Notations lists the values of Options.Notation.
func Notations() []string { return []string{notationBlank, notationTile, notationNumbers} }

// Convention says what a puzzle's moves are in a notation.
func Convention(notation string) string {
	switch notation {
	case notationTile:
		return "the way the tile goes"
	case notationNumbers:
		return "the numbers of the tiles moved"
	}
	return "the way the blank goes"
}

var opposites = [256]byte{'D': 'U', 'L': 'R', 'R': 'L', 'U': 'D'}

// Opposite turns the way the blank goes into the way the tile goes, and back.
// It returns 0 for a byte that is no move.
func Opposite(move byte) byte { return opposites[move] }
