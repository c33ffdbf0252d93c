package grade

import (
	"fmt"
	"sync"
	"time"

	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/internal/batch"
	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/reply"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// briefSearch is the longest forecast for which --score still searches where no
// verdict depends on it. It takes in nearly every 4x4, and no shuffled 5x5.
const briefSearch = 50 * time.Millisecond

// mostSamples bounds the memory of a row.
const mostSamples = 10_000

// An entry is a record between the source and the sink.
type entry struct {
	samples []sample // at least one, unless the record is invalid
	isList  bool
	absent  bool // the record has no such field
	field   int  // the length of the record's Field, with which its row's Note starts
	groups  []string
}

// A sample is one reply.
type sample struct {
	grading.Attempt
	followed bool // its follow-up has a row
}

// A queue passes entries on in order. The producer's window bounds it, since each has a row there.
type queue struct {
	mu      sync.Mutex
	entries []entry
}

func (q *queue) push(e entry) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.entries = append(q.entries, e)
}

func (q *queue) pop() entry {
	q.mu.Lock()
	defer q.mu.Unlock()
	e := q.entries[0]
	q.entries[0], q.entries = entry{}, q.entries[1:]
	return e
}

// A source makes a row of each record, and before that a row without a Note of each follow-up.
type source struct {
	*Grader
	in      dataset.Records
	waiting *queue

	record    dataset.Record
	held      bool // the record's own row is still to come
	searched  bool // and is to be searched
	followUps []solver.Instance
	note      []byte
}

func (s *source) Read(row *producer.Row) error {
	if !s.held {
		if err := s.in.Read(&s.record); err != nil {
			return err
		}
		s.waiting.push(s.examine())
		s.held = true
	}
	if last := len(s.followUps) - 1; last >= 0 {
		*row, s.followUps = producer.Row{Instance: s.followUps[last], ID: s.record.ID}, s.followUps[:last]
		return nil
	}
	batch.FillRow(row, &s.record)
	// The Field comes along, since a resumed run must notice if it has changed.
	s.note = append(append(append(s.note[:0], s.record.Field...), s.record.Kept...), 0)
	if row.Note, row.Known, s.held = s.note, (solver.Result{}), false; !s.searched {
		row.Known.Status = solver.Unsearched
	}
	return nil
}

// examine replays the record's replies, and chooses its searches.
func (s *source) examine() entry {
	record := &s.record
	e := entry{absent: record.Field == nil, field: len(record.Field), groups: record.Groups}
	if record.Invalid != "" {
		return e
	}
	var err error
	if e.samples, e.isList, err = s.attempts(record); err != nil {
		record.Invalid = err.Error()
		return e
	}
	needed := false
	for i := len(e.samples) - 1; i >= 0; i-- { // the follow-ups leave from the end
		one := &e.samples[i]
		needed = needed || one.NeedsSearch()
		if in, has := one.FollowUp(); has && s.searches(in, one.NeedsSearch()) {
			s.followUps, one.followed = append(s.followUps, in), true
		}
	}
	s.searched = s.searches(record.Instance, needed)
	return e
}

func (g *Grader) attempts(record *dataset.Record) (samples []sample, isList bool, _ error) {
	if record.Field == nil {
		return make([]sample, 1), false, nil
	}
	if g.options.LengthField != "" {
		text, found := g.reading.Find(reply.Text(string(record.Field)))
		if !found {
			return make([]sample, 1), false, nil
		}
		return []sample{{Attempt: grading.Label(record.Instance, text)}}, false, nil
	}
	replies, isList := reply.Samples(string(record.Field))
	if len(replies) > mostSamples {
		return nil, false, fmt.Errorf("the list has %d replies, and a row may have %d", len(replies), mostSamples)
	}
	samples = make([]sample, len(replies))
	for i, text := range replies {
		a := grading.Replay(record.Instance, text, g.reading)
		if i > 0 && a.HasMoves && !a.Solves {
			// Only its verdict is shown, so it needs no follow-up, nor the memory of that board.
			a = grading.Attempt{HasMoves: true, Position: a.Position}
		}
		samples[i].Attempt = a
	}
	return samples, isList, nil
}

// searches reports whether an instance goes to the workers. Needed says that a verdict depends on it.
func (g *Grader) searches(in solver.Instance, needed bool) bool {
	switch o := g.options; {
	case o.NoSearch, o.Lazy && !needed:
		return false
	case !o.Score, needed:
		return true
	}
	expected, _ := in.Effort()
	return expected <= briefSearch
}
