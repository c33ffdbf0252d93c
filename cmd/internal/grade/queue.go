package grade

import (
	"sync"

	"github.com/fewest/fewest/grading"
)

// An entry is a record between the source and the sink.
type entry struct {
	samples   []sample  // at least one, unless the record is invalid
	only      [1]sample // their memory, for the usual record
	groups    []string
	next      *entry // in the queue
	fieldSize int    // of the record's Field, with which its row's Note starts
	isList    bool
	absent    bool // the record has no such field
}

// A sample is one reply.
type sample struct {
	grading.Attempt
	followed bool // its follow-up has a row
}

// spareEntries holds those that the sink is done with.
var spareEntries = sync.Pool{New: func() any { return new(entry) }}

// A queue passes entries on in order. The producer's window bounds it, since each has a row there.
type queue struct {
	mu          sync.Mutex
	first, last *entry
}

func (q *queue) push(e *entry) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.first == nil {
		q.first = e
	} else {
		q.last.next = e
	}
	q.last = e
}

func (q *queue) pop() *entry {
	q.mu.Lock()
	defer q.mu.Unlock()
	e := q.first
	q.first, e.next = e.next, nil
	return e
}
