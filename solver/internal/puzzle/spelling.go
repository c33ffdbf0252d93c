package puzzle

import "strconv"

// Spelling implements game.Spelling. A row is an array of tiles.
type Spelling struct{}

// AppendRow implements game.Spelling.
func (Spelling) AppendRow(dst, tiles []byte) []byte {
	before := byte('[')
	for _, tile := range tiles {
		dst, before = strconv.AppendUint(append(dst, before), uint64(tile), 10), ','
	}
	return append(dst, ']')
}
