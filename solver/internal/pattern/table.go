package pattern

import (
	"context"
	"errors"
)

// ErrDamaged means that tables contradict themselves.
var ErrDamaged = errors.New("the tables are damaged")

// A Room is a set of taken cells and the free cells among which the blank
// moves at no cost.
type Room struct{ Taken, Region Set }

// A Table describes the entries of one pattern: Words for each room in turn.
// An entry is bit 1 of a cost.
type Table struct {
	Shape Shape
	Rooms []Room
	// Find returns the position in Rooms of the room that holds the blank.
	Find func(taken Set, blank int) int
	// Home is the pattern's cells in the goal, and Blank the blank's.
	Home  Set
	Blank int
}

// Bytes returns the size of the table.
func (t *Table) Bytes() int { return len(t.Rooms) * Words(t.Home.Size()) * 8 }

func (t *Table) entries() int { return len(t.Rooms) * Orders(t.Home.Size()) }

// Change returns 1 or -1: how a move changes a cost, given the entry that it
// leads to. The two candidates are two apart, so they differ in bit 1: from a
// cost of 5, an entry of 1 means 6 (110) and an entry of 0 means 4 (100).
func Change(cost, entry uint8) uint8 { return 1 - ((cost+1)>>1^entry)&1*2 }

// BuildBytes returns the memory that BuildAll needs, the tables included.
func BuildBytes(tables []Table) int64 {
	var total, largest int64
	for i := range tables {
		total, largest = total+int64(tables[i].Bytes()), max(largest, int64(tables[i].Bytes()))
	}
	return total + 2*largest
}

// BuildAll writes the tables one after another to data, which is zero, on this
// many threads. It calls progress with the share done, and last with 1.
func BuildAll(ctx context.Context, tables []Table, data []byte, threads int, progress func(done float64)) error {
	var total, done int64
	for i := range tables {
		total += int64(tables[i].entries())
	}
	for i := range tables {
		err := tables[i].build(ctx, data, threads, func(entries int) {
			done += int64(entries)
			if done < total {
				progress(float64(done) / float64(total))
			}
		})
		if err != nil {
			return err
		}
		data = data[tables[i].Bytes():]
	}
	progress(1)
	return nil
}
