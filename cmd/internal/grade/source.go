package grade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// briefSearch is the longest forecast for which --score still searches where no
// verdict depends on it. It takes in nearly every 4x4, and no shuffled 5x5.
const briefSearch = 50 * time.Millisecond

// mostSamples bounds the memory of a row.
const mostSamples = 10_000

// A source makes a row of each record, and before that a row without a Note of each follow-up.
type source struct {
	*Grader
	ctx     context.Context // of the run, since Read has none
	in      read.Records
	waiting *queue

	replayer grading.Replayer
	replies  []string

	record    read.Record
	held      bool              // the record's own row is still to come
	searched  bool              // and is to be searched
	followUps []solver.Instance // that come before it, the first last
	note      []byte
}

func (s *source) Read(row *producer.Row) error {
	if !s.held {
		if err := s.readRecord(); err != nil {
			return err
		}
		s.held = true
	}
	if last := len(s.followUps) - 1; last >= 0 {
		*row, s.followUps = producer.Row{Instance: s.followUps[last], ID: s.record.ID}, s.followUps[:last]
		return nil
	}
	s.held = false
	run.FillRow(row, &s.record)
	// The Field comes along, since a resumed run must notice if it has changed.
	// The last byte tells the row from a follow-up's even if there is no Field.
	s.note = append(append(append(s.note[:0], s.record.Field...), s.record.Kept...), 0)
	row.Note, row.Checked, row.Known = s.note, true, solver.Result{}
	if !s.searched {
		row.Known.Status = solver.Unsearched
	}
	return nil
}

// readRecord reads the next record, replays its replies, and queues its entry.
func (s *source) readRecord() error {
	record := &s.record
	if err := s.in.Read(record); err != nil {
		return err
	}
	e := spareEntries.Get().(*entry)
	*e = entry{samples: e.only[:0], absent: record.Field == nil, fieldSize: len(record.Field), groups: record.Groups}
	if record.Invalid == "" {
		if err := s.sample(e); err != nil {
			return err
		}
	}
	s.chooseSearches(e.samples)
	s.waiting.push(e)
	return nil
}

// sample gives the entry an attempt for each reply of the record, or makes the record invalid.
func (s *source) sample(e *entry) error {
	record := &s.record
	if record.Field == nil || s.options.LengthField != "" {
		e.samples = append(e.samples, sample{Attempt: s.label(record)})
		return nil
	}
	s.replies, e.isList = grading.AppendSamples(s.replies[:0], string(record.Field))
	if len(s.replies) > mostSamples {
		record.Invalid = fmt.Sprintf("the list has %d replies, and a row may have %d", len(s.replies), mostSamples)
		return nil
	}
	for i, text := range s.replies {
		a, err := s.replayer.Replay(s.ctx, record.Instance, text)
		if err := cmp.Or(err, s.ctx.Err()); err != nil {
			return err
		}
		if i > 0 && a.HasMoves && !a.Solves {
			// Only its verdict is shown, so it needs no follow-up, nor the memory of that board.
			a = grading.Attempt{HasMoves: true, Position: a.Position}
		}
		e.samples = append(e.samples, sample{Attempt: a})
	}
	return nil
}

// label reads the record's claim of a length. A missing field is unreadable.
func (s *source) label(record *read.Record) grading.Attempt {
	text, found := s.reading.Find(textOf(string(record.Field)))
	if record.Field == nil || !found {
		return grading.Attempt{}
	}
	return grading.Label(record.Instance, text)
}

// chooseSearches decides which follow-ups get a row, and whether the record's own board is searched.
func (s *source) chooseSearches(samples []sample) {
	needed := false
	for i := range slices.Backward(samples) {
		one := &samples[i]
		needed = needed || one.NeedsSearch()
		if in, has := one.FollowUp(); has && s.searches(&in, one.NeedsSearch()) {
			s.followUps, one.followed = append(s.followUps, in), true
		}
	}
	s.searched = len(samples) > 0 && s.searches(&s.record.Instance, needed)
}

// searches reports whether an instance goes to the workers. Needed says that a verdict depends on it.
func (g *Grader) searches(in *solver.Instance, needed bool) bool {
	switch o := g.options; {
	case o.NoSearch, o.Lazy && !needed:
		return false
	case !o.Score, needed:
		return true
	}
	expected, _ := in.Effort()
	return expected <= briefSearch
}
