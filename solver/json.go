package solver

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Instance and Result have no methods for JSON, since those would take over every
// struct that embeds them. Their fields have.

// MarshalJSON writes the number of moves, or null for no limit.
func (l Limit) MarshalJSON() ([]byte, error) {
	if moves, limited := l.Moves(); limited {
		return json.Marshal(moves)
	}
	return []byte("null"), nil
}

// UnmarshalJSON reads a number of moves. Null and an empty object are no limit.
func (l *Limit) UnmarshalJSON(data []byte) error {
	var moves int
	switch {
	case json.Unmarshal(data, new(struct{})) == nil:
		*l = Limit{}
	case json.Unmarshal(data, &moves) == nil && moves >= 0:
		*l = AtMost(moves)
	default:
		return fmt.Errorf("a limit is null or a whole number from 0 up, not %.20s", data)
	}
	return nil
}

// MarshalText writes a status by its name.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalJSON reads a status by its name, as the command writes it, or by its number.
func (s *Status) UnmarshalJSON(data []byte) error {
	var name string
	if json.Unmarshal(data, &name) != nil || string(data) == "null" {
		return json.Unmarshal(data, (*uint8)(s))
	}
	number := slices.Index(statusNames[:], name)
	if number < 1 {
		return fmt.Errorf("%.20q is no status", name)
	}
	*s = Status(number)
	return nil
}

// MarshalJSON writes the letters of each set, and "" for the goal.
func (s MoveSets) MarshalJSON() ([]byte, error) {
	sets := make([]string, len(s)+1)
	for state := range sets {
		sets[state] = s.At(state)
	}
	return json.Marshal(sets)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *MoveSets) UnmarshalJSON(data []byte) error {
	var sets []string
	err := json.Unmarshal(data, &sets)
	*s = ""
	for _, letters := range sets {
		*s = s.With(letters)
	}
	return err
}
