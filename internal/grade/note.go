package grade

import (
	"encoding/binary"

	"github.com/fewest/fewest/internal/dataset"
)

// noteHeader is the size of a note's claim and of the length of its Field.
const noteHeader = 1 + 1 + 8 + 4

// appendNote encodes what the sink needs and a row has no place for. The Field
// is among that, since a resumed run must notice if it has changed.
func appendNote(note []byte, c claim, record *dataset.Record) []byte {
	var mirrored byte
	if c.mirrored {
		mirrored = 1
	}
	note = append(note, byte(c.kind), mirrored)
	note = binary.LittleEndian.AppendUint64(note, uint64(c.n))
	note = binary.LittleEndian.AppendUint32(note, uint32(len(record.Field)))
	return append(append(note, record.Field...), record.Kept...)
}

// readNote undoes appendNote.
func readNote(note []byte, record *dataset.Record) claim {
	fieldEnd := noteHeader + binary.LittleEndian.Uint32(note[10:])
	record.Field, record.Kept = note[noteHeader:fieldEnd], note[fieldEnd:]
	return claim{kind: claimKind(note[0]), mirrored: note[1] == 1, n: int64(binary.LittleEndian.Uint64(note[2:]))}
}
