package grade

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// briefSearch is the longest forecast for which --score still searches where no
// verdict depends on it. It takes in nearly every 4x4, and no shuffled 5x5.
const briefSearch = 50 * time.Millisecond

// Millions of tilts of a large board take minutes, so the timeout also bounds the replay of a
// long field. It gets some time in any case, since the timeout may be meant for searches alone.
const (
	longField       = 1000 // bytes
	leastReplayTime = time.Second
)

// A source gives each record its entry as its Value. If the
// record needs a follow-up, that is a row without a Value just before it.
type source struct {
	*Grader
	ctx context.Context // of the run, since Read has none
	in  producer.Source

	replayer grading.Replayer
	shared   sharedSearches
	replies  []string
	held     producer.Row // the record whose follow-up has just gone ahead, if it has a Value
	note     []byte
}

func (s *source) Read(row *producer.Row) error {
	if s.held.Value != nil {
		*row, s.held.Value = s.held, nil
		return nil
	}
	if err := s.in.Read(row); err != nil {
		return err
	}
	fields := read.FieldsOf(row)
	e, err := s.newEntry(row, fields)
	if err != nil {
		return err
	}
	// The Field comes along, since a resumed run must notice if it has changed.
	s.note = append(append(s.note[:0], fields.Field...), row.Note...)
	row.Note, row.Value, row.Known = s.note, e, solver.Result{}
	switch {
	case e.timedOut:
		row.Known = solver.Result{Status: solver.GaveUp, Error: "timed out while replaying the answer"}
	case s.searchesOwn(e, &row.Instance):
		e.sharedOwn = s.shared.join(row)
	default:
		row.Known.Status = solver.Unsearched
	}
	if len(e.samples) == 0 {
		return nil
	}
	if end, wanted := e.samples[0].FollowUp(); wanted && s.searches(&end, s.options.EndState) {
		s.held, e.followed = *row, true
		*row = producer.Row{Instance: end, ID: s.held.ID}
		e.sharedFollowUp = s.shared.join(row)
	}
	return nil
}

// newEntry replays a record's replies.
func (s *source) newEntry(record *producer.Row, fields read.Fields) (*entry, error) {
	e, given := spareEntries.Get().(*entry), s.Given(record)
	*e = entry{
		samples: e.only[:0], absent: fields.Field == nil, fieldSize: len(fields.Field),
		groups: fields.Groups[:len(s.options.GroupBy)], notation: given.Notation, stated: given.Shortest,
	}
	if record.Invalid != "" {
		return e, nil
	}
	if err := s.sample(e, &record.Instance, fields.Field); err != nil {
		return nil, err
	}
	if s.options.ShortestField != "" && !e.timedOut {
		e.trust(&record.Instance, e.stated)
	}
	return e, nil
}

// sample gives the entry an attempt for each reply of the record, unless that takes too long.
func (s *source) sample(e *entry, in *solver.Instance, replies []byte) error {
	field := cmp.Or(string(replies), "null") // which is unreadable
	if s.labels {
		e.samples = append(e.samples, s.label(in, grading.ReplyText(field)))
		return nil
	}
	s.replies, e.isList = grading.AppendSamples(s.replies[:0], field)
	ctx := s.ctx
	if s.options.Timeout > 0 && len(field) > longField {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(s.options.Timeout, leastReplayTime))
		defer cancel()
	}
	r := &s.replayer
	r.Options, r.Notation = s.reading, cmp.Or(e.notation, s.reading.Notation)
	e.samples = slices.Grow(e.samples, len(s.replies))
	for i, text := range s.replies {
		r.OmitAnswer, r.KeepEnd = i > 0 || !s.options.Score, i == 0 && s.options.EndState
		if s.problem.WithMoves {
			text = countedMoves(text)
		}
		a, err := r.Replay(ctx, *in, text)
		if err != nil || ctx.Err() != nil {
			e.samples, e.timedOut = nil, true
			return s.ctx.Err()
		}
		if i > 0 { // only its verdict and its score are shown
			a.DropEnd()
		}
		e.samples = append(e.samples, a)
	}
	return nil
}

// label reads a claim of a length or, for a contest that asks only whether there is a solution, 1 or 0.
func (s *source) label(in *solver.Instance, text string) grading.Attempt {
	if !s.problem.YesOrNo {
		return s.reading.Label(*in, text)
	}
	if text = strings.TrimSpace(text); text != "0" && text != "1" {
		return grading.Attempt{}
	}
	return grading.LabelSolvable(*in, text == "1")
}

// countedMoves returns the reply in a contest's output, which is -1, or a count and then
// that many moves. Of any other output it returns a text that no reader accepts.
func countedMoves(output string) string {
	switch words := strings.Fields(output); {
	case len(words) == 1 && words[0] == "-1":
		return words[0]
	case len(words) == 2 && words[0] == strconv.Itoa(len(words[1])) && strings.Trim(words[1], "DLRU") == "":
		return words[1]
	}
	return "null"
}

// trust takes a text for the shortest length, unless it is none or one of the replies refutes it.
func (e *entry) trust(in *solver.Instance, text string) {
	length, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || length < -1 || length > math.MaxInt32 || length != math.Trunc(length) || (length == 0) != in.Solved() {
		return
	}
	e.shortest = int(length)
	if limit, limited := in.Limit.Moves(); limited && e.shortest > limit {
		e.shortest = -1
	}
	e.trusted = !slices.ContainsFunc(e.samples, func(a grading.Attempt) bool { return a.Refutes(e.shortest) })
}

// searchesOwn reports whether the record's own board is searched.
func (s *source) searchesOwn(e *entry, in *solver.Instance) bool {
	if len(e.samples) == 0 || e.trusted {
		return false
	}
	needed := s.options.Plot
	for i := range e.samples {
		needed = needed || e.samples[i].NeedsSearch()
	}
	return s.searches(in, needed)
}

// searches reports whether an instance goes to the workers. Needed says that a field which was asked for depends on it.
func (g *Grader) searches(in *solver.Instance, needed bool) bool {
	switch o := &g.options; {
	case o.NoSearch, o.Lazy && !needed:
		return false
	case needed, !o.Score && o.ShortestField == "":
		return true
	}
	expected, _ := in.Effort()
	return expected <= briefSearch
}
