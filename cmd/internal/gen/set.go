package gen

import (
	"maps"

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

// Digest stands for the members.
func (s *Set) Digest() uint64 { return s.digest }

// Has reports whether a board is a member.
func (s *Set) Has(board solver.Board) bool {
	if len(s.members) == 0 {
		return false
	}
	_, known := s.members[fingerprint(board)]
	return known
}

func (s *Set) clone() *Set { return &Set{maps.Clone(s.members), s.digest} }

// Add adds a board, and reports whether it is new.
func (s *Set) Add(board solver.Board) bool { return s.add(fingerprint(board)) }

func (s *Set) add(key uint64) bool {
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
