package queue

import (
	"fmt"
	"slices"
)

// A Priority is a batch's claim on the threads. The zero Priority is Normal.
type Priority int8

// The priorities. Each gets four times the search time of the one below.
const (
	Low Priority = iota - 1
	Normal
	High
)

var priorityNames = []string{"low", "normal", "high"}

func (p Priority) clamped() Priority { return min(max(p, Low), High) }

// Weight returns 1, 4 or 16: four to the power of the steps above Low.
func (p Priority) Weight() int { return 1 << (2 * (p.clamped() - Low)) }

func (p Priority) String() string { return priorityNames[p.clamped()-Low] }

// MarshalText implements encoding.TextMarshaler.
func (p Priority) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Priority) UnmarshalText(text []byte) error {
	at := slices.Index(priorityNames, string(text))
	if at < 0 {
		return fmt.Errorf("a priority is low, normal or high, not %.20q", text)
	}
	*p = Low + Priority(at)
	return nil
}
