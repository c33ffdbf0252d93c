// Package resultlog logs a result the same way wherever it is seen.
package resultlog

import (
	"bytes"
	"encoding/json"
	"unicode"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/solver"
)

// An Event is one result and whose it is.
type Event struct {
	Batch  string
	Index  int64
	ID     []byte // JSON
	Kind   solver.Kind
	Result solver.Result
	Worker string
}

// Log writes the event at the info level, leaving out the fields that it lacks.
func (e Event) Log(log *zerolog.Logger) {
	event := log.Info().Str("batch", e.Batch).Int64("index", e.Index)
	switch {
	case len(e.ID) == 0:
	case json.Valid(e.ID) && !bytes.ContainsFunc(e.ID, unicode.IsControl):
		event.RawJSON("id", e.ID)
	default: // another client's id must not break the line
		event.Bytes("id", e.ID)
	}
	if e.Result.Status != solver.Invalid {
		event.Stringer("kind", e.Kind)
	}
	event.Stringer("status", e.Result.Status)
	if e.Result.Status == solver.Solved {
		event.Int("length", e.Result.Length())
	}
	if e.Result.Solutions > 0 {
		event.Int64("solutions", e.Result.Solutions)
	}
	if e.Result.FoundMoves != "" {
		event.Int("upper_bound", len(e.Result.FoundMoves))
	}
	if e.Result.Error != "" {
		event.Str("error", e.Result.Error)
	}
	if e.Worker != "" {
		event.Str("worker", e.Worker)
	}
	event.Msg("result")
}
