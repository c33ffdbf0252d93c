package solver

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Only these two types have a JSON form of their own. One of Instance or Result
// would take over every struct that embeds it.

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
