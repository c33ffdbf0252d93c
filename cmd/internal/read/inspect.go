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
	Line     int64           `json:"line"`
	ID       json.RawMessage `json:"id,omitempty"`
	Kind     string          `json:"kind,omitempty"`
	Board    json.RawMessage `json:"board,omitempty"`
	Goal     json.RawMessage `json:"goal,omitempty"`
	MaxMoves *int            `json:"max_moves,omitempty"`
	Error    string          `json:"error,omitempty"`

	Instance solver.Instance `json:"-"`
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
			found.Records = append(found.Records, understood(&record))
		}
	}
	found.Plan, found.Why = r.Plan()
	found.Format, found.Flags = found.Plan.Format, found.Plan.Flags()
	return found, nil
}

func understood(record *producer.Row) FirstRecord {
	in := record.Instance
	first := FirstRecord{Line: record.Line, ID: append(json.RawMessage(nil), record.ID...), Kind: in.Kind.String(), Error: record.Invalid}
	if record.Invalid == "" {
		first.Board, first.Instance = in.AppendRows(nil), in.Copy()
	}
	if in.Goal != nil {
		first.Goal = solver.Board{Kind: in.Kind, Rows: in.Rows, Cols: in.Cols, Cells: in.Goal}.AppendRows(nil)
	}
	if moves, limited := in.Limit.Moves(); limited {
		first.MaxMoves = &moves
	}
	return first
}
