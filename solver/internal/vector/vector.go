// Package vector says which vector instructions the searches may use, and holds
// the tables that their assembly shares.
//
// GODEBUG=cpu.avx512f=off leaves AVX2, and the build tag purego leaves only Go.
package vector

import "golang.org/x/sys/cpu"

// What the processor has. Each includes the lesser extensions that its kernels use.
var (
	HasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
	HasAVX512 = HasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ
)

// Packings lists, for each set of eight lanes, those lanes in rising order. A
// permutation by one moves them to the front, for which AVX2 has no instruction.
var Packings = func() (packings [256][8]uint8) {
	for set := range packings {
		lanes := packings[set][:0]
		for lane := range uint8(8) {
			if set>>lane&1 == 1 {
				lanes = append(lanes, lane)
			}
		}
	}
	return packings
}()
