package marble

// Spelling implements game.Spelling. A row is a string of cells.
type Spelling struct{}

// AppendRow implements game.Spelling. No cell needs an escape.
func (Spelling) AppendRow(dst, cells []byte) []byte {
	return append(append(append(dst, '"'), cells...), '"')
}
