package write

import "github.com/fewest/fewest/producer"

// Additions are what grade and gen add to a row. They are its Value when it is written.
type Additions struct {
	// Extra has a value for each column of Options.Extra, where "" is none.
	Extra []string
	// Incomplete is set if Extra lacks a value because a further search gave up.
	Incomplete bool
	// Notation, if set, spells this row's moves in place of Options.Notation.
	Notation string
	// Field is the record's graded field, and Shortest the value of its --shortest-field.
	// A resumed run must notice if they or the Notation have changed.
	Field    []byte
	Shortest string
}

// Size implements producer.Value.
func (a *Additions) Size() int {
	size := len(a.Notation) + len(a.Field) + len(a.Shortest)
	for _, value := range a.Extra {
		size += len(value)
	}
	return size
}

var noAdditions Additions

// AdditionsOf returns a row's Additions, which are zero if it has none. They must not be changed.
func AdditionsOf(row *producer.Row) *Additions {
	if added, has := row.Value.(*Additions); has {
		return added
	}
	return &noAdditions
}
