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
	// Store, if set, copies the built entries into another form, which takes StoredBytes.
	Store       func(built, stored []byte)
	StoredBytes int
}

// Bytes returns the size of the table.
func (t *Table) Bytes() int { return len(t.Rooms) * Words(t.Home.Size()) * 8 }

// sizes returns the bytes that the table keeps, and those that it needs besides while it is built.
func (t *Table) sizes() (kept, scratch int) {
	if t.Store != nil {
		return t.StoredBytes, 3 * t.Bytes()
	}
	return t.Bytes(), 2 * t.Bytes()
}

func (t *Table) entries() int { return len(t.Rooms) * Orders(t.Home.Size()) }

// Change returns 1 or -1: how a move changes a cost, given the entry that it
// leads to. The two candidates are two apart, so they differ in bit 1: from a
// cost of 5, an entry of 1 means 6 (110) and an entry of 0 means 4 (100).
func Change(cost, entry uint8) uint8 { return 1 - ((cost+1)>>1^entry)&1*2 }

// BuildBytes returns the memory that BuildAll needs, the tables included.
func BuildBytes(tables []Table) int64 {
	var total, largest int64
	for i := range tables {
		kept, scratch := tables[i].sizes()
		total, largest = total+int64(kept), max(largest, int64(scratch))
	}
	return total + largest
}

// BuildOptions say how to run a build.
type BuildOptions struct {
	Threads int
	// From is the bytes that an earlier build has finished, as its Finished heard.
	From int
	// Finished, if set, hears after each table how many bytes are final.
	Finished func(bytes int)
	// Progress, if set, hears the share that is done, and last 1.
	Progress func(done float64)
}

// BuildAll writes the tables one after another to data, which is zero beyond options.From.
func BuildAll(ctx context.Context, tables []Table, data []byte, options BuildOptions) error {
	var total, done int64
	for i := range tables {
		total += int64(tables[i].entries())
	}
	progress := options.Progress
	if progress == nil {
		progress = func(float64) {}
	}
	var unstored []byte
	end := 0
	for i := range tables {
		table, start := &tables[i], end
		kept, _ := table.sizes()
		end += kept
		if end <= options.From {
			done += int64(table.entries())
			continue
		}
		built := data[start:end]
		if table.Store != nil {
			unstored = append(unstored[:0], make([]byte, table.Bytes())...)
			built = unstored
		}
		err := table.build(ctx, built, options.Threads, func(entries int) {
			done += int64(entries)
			if done < total {
				progress(float64(done) / float64(total))
			}
		})
		if err != nil {
			return err
		}
		if table.Store != nil {
			table.Store(built, data[start:end])
		}
		if options.Finished != nil {
			options.Finished(end)
		}
	}
	progress(1)
	return nil
}
