package solver

import "bytes"

// AppendRows appends a valid board as the JSON array of its rows, in its game's
// own spelling: [[1,0],[3,2]] or ["R.O"].
func (b Board) AppendRows(dst []byte) []byte {
	dst = append(dst, '[')
	for i := range b.Rows {
		dst = append(games[b.Kind].spelling.AppendRow(dst, b.Row(i)), ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), ']')
}
