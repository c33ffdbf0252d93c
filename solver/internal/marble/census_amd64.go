//go:build !purego

package marble

import "golang.org/x/sys/cpu"

var hasAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasBMI2

// count returns the census of a board.
func count(cells []byte) census {
	if hasAVX512 {
		return countAVX512(cells)
	}
	return countPortably(cells)
}

//go:noescape
func countAVX512(cells []byte) census
