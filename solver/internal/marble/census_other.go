//go:build !amd64 || purego

package marble

// count returns the census of a board.
func count(cells []byte) census { return countPortably(cells) }
