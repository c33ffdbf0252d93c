package read

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// An Inspection is how one file will be read.
type Inspection struct {
	File    string        `json:"file"`
	Format  string        `json:"format"`
	Why     []string      `json:"why"`
	Goal    string        `json:"goal"`
	Flags   []string      `json:"flags"`
	Records []FirstRecord `json:"records"`

	Plan Plan `json:"-"`
}

// A FirstRecord is one as it is understood.
type FirstRecord struct {
	Line int64           `json:"line"`
	ID   json.RawMessage `json:"id,omitempty"`
	Task
	Error string `json:"error,omitempty"`

	Instance solver.Instance `json:"-"`
}

// A Task is an instance as JSON shows it.
type Task struct {
	Kind     string          `json:"kind,omitempty"`
	Board    json.RawMessage `json:"board,omitempty"`
	Goal     json.RawMessage `json:"goal,omitempty"`
	MaxMoves *int            `json:"max_moves,omitempty"`
}

// TaskOf describes an instance that is valid or zero.
func TaskOf(in solver.Instance) (t Task) {
	if in.Kind != 0 {
		t.Kind, t.Board = in.Kind.String(), in.AppendRows(nil)
	}
	if in.Goal != nil {
		t.Goal = in.GoalBoard().AppendRows(nil)
	}
	if moves, limited := in.Limit.Moves(); limited {
		t.MaxMoves = &moves
	}
	return t
}

// Inspect reads up to scan records, and describes the file with the first few of them.
func (r *Reader) Inspect(shown, scan uint) (Inspection, error) {
	found := Inspection{File: r.Files()[0], Goal: r.Goal(), Records: []FirstRecord{}}
	var record producer.Row
	for range max(shown, scan) {
		if err := r.Read(&record); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Inspection{}, err
		}
		if uint(len(found.Records)) < shown {
			rec := Clone(&record)
			found.Records = append(found.Records, FirstRecord{rec.Line, rec.ID, TaskOf(rec.Instance), rec.Invalid, rec.Instance})
		}
	}
	found.Plan, found.Why = r.Plan()
	found.Format, found.Flags = found.Plan.Format, found.Plan.Flags()
	return found, nil
}
