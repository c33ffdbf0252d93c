package outfile

import (
	"encoding/binary"

	"github.com/fewest/fewest/cmd/internal/read"
)

// This file holds the forms in which users have files on disk. None of them may change.

// appendRecord appends the bytes that a journal hashes: all of a record that its
// row depends on, but for its place in the input and the options of the run.
func appendRecord(b []byte, r *read.Record) []byte {
	in, limit := &r.Instance, 0
	if moves, limited := in.Limit.Moves(); limited {
		limit = moves + 1
	}
	b = appendText(b, r.ID)
	b = appendNumber(appendNumber(appendNumber(b, int(in.Kind)), in.Rows), in.Cols)
	b = appendNumber(appendText(appendText(b, in.Cells), in.Goal), limit)
	b = appendNumber(b, min(len(r.Invalid), 1)) // not its words, which a later release may change
	return append(appendText(b, r.Field), r.Kept...)
}

func appendNumber(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendText(b, text []byte) []byte { return append(appendNumber(b, len(text)), text...) }
