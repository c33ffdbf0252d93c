package solver

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// ProvedBound returns the LowerBound of an earlier result if that was of this
// very puzzle, and else 0. It is for Instance.KnownBound.
//
// A bound from another board would make a longer solution pass for the
// shortest, and a file of results may have outlived its input. So the Error of
// a puzzle that timed out ends in a checksum of the board, the goal and the bound.
func (in Instance) ProvedBound(earlier Result) int {
	if earlier.Status != GaveUp || !strings.HasSuffix(earlier.Error, in.seal(earlier.LowerBound)) {
		return 0
	}
	return earlier.LowerBound
}

func (in *Instance) seal(bound int) string {
	goal := in.Goal
	if goal == nil {
		goal = Last.Tiles(in.Rows, in.Cols)
	}
	return fmt.Sprintf(" [%08x]", crc32.ChecksumIEEE(fmt.Append(nil, in.Kind, in.Cols, in.Cells, goal, bound)))
}
