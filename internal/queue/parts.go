package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/solver"
)

// Parts travel as plain messages. The search's leader keeps the books, and
// deals a part again if either it or its report is lost.

// HasParts reports whether the searches of a game can be long. A call for threads names no game.
func HasParts(kind solver.Kind) bool { return kind == solver.Puzzle }

// PartWait is how long a leader keeps a request for a part while it has none.
const PartWait = 200 * time.Millisecond

var (
	// ErrNoPart means that a search has no part waiting just now.
	ErrNoPart = errors.New("no part is waiting")
	// ErrNoSearch means that no leader of the batch answers.
	ErrNoSearch = errors.New("the batch has no search to join")
)

// An Assignment is a part on its way to a thread.
type Assignment struct {
	// Task is the row, encoded as in a chunk.
	Task    []byte         `json:"task"`
	Options solver.Options `json:"options,omitzero"`
	Part    solver.Part    `json:"part"`
	// ReportTo is the subject that takes its Report.
	ReportTo string `json:"report_to"`
}

// Instance decodes the Task.
func (a *Assignment) Instance() (solver.Instance, error) {
	var task Task
	d := NewDecoder(a.Task)
	d.Task(&task)
	task.SetOptions(a.Options)
	return task.Instance, d.Err()
}

// A Report is a part and what came of it.
type Report struct {
	Worker  string         `json:"worker"`
	Part    solver.Part    `json:"part"`
	Finding solver.Finding `json:"finding,omitzero"`
	// Error, if set, is why there is no Finding.
	Error string `json:"error,omitempty"`
}

// ServeParts answers requests for a batch's parts with those that deal returns,
// until stop is called. Each request goes to one of the batch's leaders.
func (q *Queue) ServeParts(
	batch string, template Assignment, deal func(context.Context) (solver.Part, bool), hear func(Report, error),
) (stop func(), err error) {
	// The subject is this search's alone, so it needs no name of a fleet.
	template.ReportTo = q.names.subject("reports." + rand.Text())
	reports, err := q.conn.Subscribe(template.ReportTo, func(msg *nats.Msg) { hear(decode[Report]("a report", msg.Data)) })
	if err != nil {
		return nil, err
	}
	answer := func(request *nats.Msg) {
		ctx, cancel := context.WithTimeout(context.Background(), PartWait)
		defer cancel()
		var body []byte
		if part, dealt := deal(ctx); dealt {
			assignment := template
			assignment.Part = part
			body, _ = json.Marshal(assignment) // a part that cannot be sent is as good as lost
		}
		_ = request.Respond(body) // likewise
	}
	stopAnswering, err := q.subscribe(&subscription{q.names.subject("parts." + batch), "leaders", func(msg *nats.Msg) {
		if IsInbox(msg.Reply) {
			go answer(msg)
		}
	}})
	return func() {
		stopAnswering()
		_ = reports.Unsubscribe() // fails only on a closed connection
	}, err
}

// AskForPart returns a part of one of a batch's long searches, or ErrNoPart or ErrNoSearch.
func (q *Queue) AskForPart(ctx context.Context, batch string) (a Assignment, err error) {
	// A leader that is later than this is frozen or cut off, and the thread has better things to do.
	ctx, cancel := context.WithTimeout(ctx, PartWait+q.RoundTrip()+time.Second)
	defer cancel()
	msg, err := q.conn.RequestWithContext(ctx, q.own(q.names.subject("parts."+batch)), nil)
	switch {
	case err != nil:
		return a, fmt.Errorf("%w: %w", ErrNoSearch, err)
	case len(msg.Data) == 0:
		return a, ErrNoPart
	}
	if a, err = decode[Assignment]("a part", msg.Data); err != nil {
		return a, err
	}
	// Any other subject could steer the report into a stream.
	if token, ok := strings.CutPrefix(a.ReportTo, q.names.subject("reports.")); !ok || CheckBatch(token) != nil {
		return a, fmt.Errorf("a part's report_to is %.80q, not %s", a.ReportTo, q.names.subject("reports.<token>"))
	}
	return a, nil
}

// SendReport tells a leader what came of an assignment. The server does not confirm it.
func (q *Queue) SendReport(a Assignment, report Report) error {
	report.Part = a.Part
	body, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return q.conn.Publish(a.ReportTo, body)
}

func decode[T any](what string, data []byte) (value T, err error) {
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%s: %w: %w", what, ErrMalformed, err)
	}
	return value, nil
}

// A Search describes a long search that a worker leads.
type Search struct {
	Batch string `json:"batch"`
	Index int64  `json:"index"`
	// LowerBound is the length that is being tried. No solution is shorter.
	LowerBound int `json:"lower_bound"`
	// Share is about how much of that bound is done, from 0 to 1.
	Share   float64 `json:"share"`
	Threads int     `json:"threads"`
	// Seconds is the search time so far, of all threads.
	Seconds float64 `json:"seconds"`
}

// Log writes the event of a new bound.
func (s Search) Log(log *zerolog.Logger) {
	log.Info().Str("batch", s.Batch).Int64("index", s.Index).Int("lower_bound", s.LowerBound).Float64("search_seconds", s.Seconds).
		Msg("no solution is shorter")
}

// Announce tells a batch's producer how a search stands.
func (q *Queue) Announce(s Search) error {
	body, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return q.conn.Publish(q.own(q.names.subject("searching."+s.Batch)), body)
}

// OnSearch calls hear with what is announced of a batch's searches, until stop is called.
func (q *Queue) OnSearch(batch string, hear func(Search)) (stop func(), err error) {
	return q.subscribe(&subscription{subject: q.names.subject("searching." + batch), hear: func(msg *nats.Msg) {
		if s, err := decode[Search]("a search", msg.Data); err == nil { // it is only for show
			hear(s)
		}
	}})
}
