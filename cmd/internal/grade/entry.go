package grade

import (
	"sync"
	"unsafe"

	"github.com/fewest/fewest/grading"
)

// An entry is what is known of a record before any search. It is the Value of the record's row.
type entry struct {
	samples  []grading.Attempt  // none if the record is invalid
	only     [1]grading.Attempt // their memory, for the usual record
	groups   []string           // the values of --group-by
	notation string             // the record's own, or ""
	stated   string             // the value of --shortest-field as the record has it
	// shortest is the value of --shortest-field, if that is trusted.
	shortest  int
	trusted   bool
	fieldSize int // of the record's Field, with which its row's Note starts
	isList    bool
	absent    bool // the record has no such field
	timedOut  bool // its replay did, so it has no samples
	followed  bool // the row before this one is the first sample's follow-up
	// These are set where other rows have the same search.
	sharedOwn, sharedFollowUp *sharedResult
}

// spareEntries holds those that the sink is done with.
var spareEntries = sync.Pool{New: func() any { return new(entry) }}

// Size implements producer.Value.
func (e *entry) Size() int {
	size := int(unsafe.Sizeof(*e)) + cap(e.samples)*int(unsafe.Sizeof(e.only))
	for _, value := range e.groups {
		size += len(value)
	}
	if len(e.samples) > 0 { // only the first keeps its answer and its end
		end, _ := e.samples[0].End()
		size += len(e.samples[0].Answer) + len(end.Cells) + len(end.Goal)
	}
	return size
}
