//go:build !purego

package catalog

import "golang.org/x/sys/cpu"

func fastestKernels() kernelSet {
	if x := cpu.X86; x.HasAVX512F && x.HasAVX512VL && x.HasAVX512BW && x.HasAVX512DQ && x.HasBMI2 {
		return kernelSet{generateAVX512, admitAVX512, fillAVX512}
	}
	return portable
}

//go:noescape
func generateAVX512(e *expander) int

//go:noescape
func admitAVX512(e *expander, l *layer, count int) int

//go:noescape
func fillAVX512(e *expander, positions []uint32) bool
