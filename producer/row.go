package producer

import "github.com/fewest/fewest/solver"

// A Row is one record of the input. Only its Instance and ID reach a worker.
type Row struct {
	Instance solver.Instance
	// ID is a JSON value that names the row in workers' logs. It may be empty.
	ID []byte
	// Invalid, if set, says why the record holds no instance. The row keeps
	// its place, and is answered as solver.Invalid.
	Invalid string
	// File and Line say where the record was read.
	File string
	Line int64
	// Checked vouches that Instance has passed Validate, which spares doing so again.
	Checked bool
	// Pause says that the next row may be long in coming, so this one leaves at once.
	// Otherwise it waits for company, a hundredth of a second at most.
	Pause bool
	// Note is the caller's own, and comes back with the answer. Submit stores it.
	Note []byte

	// The other fields are for Run. Submit ignores them.

	// Value is the caller's own too, and comes back as it is, without being copied.
	Value Value
	// Known, if it has a Status, is the row's answer, with no search.
	Known solver.Result
	// Earlier, if set, is how an earlier search of this very instance gave up. The
	// new one starts from its LowerBound, and the answer is the better of the two.
	Earlier *solver.Result
}

// A Value is what a caller keeps with a row on its way from the Source to the Sink.
type Value interface {
	// Size returns about how many bytes the value holds. They count towards the Window.
	Size() int
}

// An Answer is a row and its result, which has passed solver.Instance.Verify if it is a worker's.
type Answer struct {
	Batch  string
	Index  int64
	Row    Row
	Result solver.Result
	Worker string // empty if the row needed none
}

// A Source yields rows.
type Source interface {
	// Read fills in the next row, or returns io.EOF. The row is copied before
	// the next call. No Read starts once Run or Submit has returned, and they wait
	// for one in progress unless it blocks for a fifth of a second.
	Read(*Row) error
}

// A Sink takes answers in the order of their rows.
type Sink interface {
	// Write must copy the byte slices that it keeps.
	Write(*Answer) error
	// Flush is called whenever no further answer is ready.
	Flush() error
}
