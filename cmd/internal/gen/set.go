package gen

import (
	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/solver"
)

// A Set holds boards by their fingerprints. Should two boards ever share one,
// the second is passed over; none is let in twice. The zero Set is empty.
type Set struct {
	members map[uint64]struct{}
	digest  uint64 // of the members, in any order
}

// fingerprint is also a board's id, so it never changes.
func fingerprint(board solver.Board) uint64 { return xxh3.HashSeed(board.Cells, uint64(board.Cols)) }

// Add adds a board, and reports whether it is new.
func (s *Set) Add(board solver.Board) bool {
	key := fingerprint(board)
	if _, known := s.members[key]; known {
		return false
	}
	if s.members == nil {
		s.members = map[uint64]struct{}{}
	}
	s.members[key] = struct{}{}
	s.digest ^= key
	return true
}
