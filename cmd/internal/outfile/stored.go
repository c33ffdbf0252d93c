package outfile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// This file holds the forms in which users have files on disk. None of them may change.

// A recordHasher makes the entries of records.
type recordHasher struct{ text []byte }

// appendEntry appends an entry of a journal, which still lacks the hash of its row.
func (h *recordHasher) appendEntry(entries []byte, j *journal, r *producer.Row, added *write.Additions, m mark) []byte {
	h.text = appendRecord(h.text[:0], r, added.Field)
	if j.Version >= 3 { // before that, grading read no other field
		h.text = appendText(appendText(h.text, added.Notation), added.Shortest)
	}
	hash := xxh3.Hash(h.text)
	return append(entries, byte(m), 0, 0, byte(hash), byte(hash>>8), byte(hash>>16))[:len(entries)+j.entrySize()]
}

// appendRecord appends all of a record that its row depends on, but for its
// place in the input and the options of the run. Field is the one that is graded.
func appendRecord(b []byte, r *producer.Row, field []byte) []byte {
	in, limit := &r.Instance, 0
	if moves, limited := in.Limit.Moves(); limited {
		limit = moves + 1
	}
	b = appendText(b, r.ID)
	b = appendNumber(appendNumber(appendNumber(b, int(in.Kind)), in.Rows), in.Cols)
	b = appendNumber(appendText(appendText(b, in.Cells), in.Goal), limit)
	b = appendNumber(b, min(len(r.Invalid), 1)) // not its words, which a later release may change
	return append(appendText(b, field), r.Note...)
}

func appendNumber(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendText[T string | []byte](b []byte, text T) []byte {
	return append(appendNumber(b, len(text)), text...)
}

// digestedTail returns how much of the end of each input the digest covers. In version 1 it
// stands for the records. From version 2 on the entries vouch for every record that has a
// row, and the digest only tells of an input that has changed beyond those.
func (j *journal) digestedTail() int64 {
	if j.Version == 1 {
		return math.MaxInt64
	}
	return 1 << 20
}

// entrySize is smaller in version 1, which hashes records only if it has no digest.
func (j *journal) entrySize() int {
	if j.Version == 1 && j.Digest != "" {
		return recordHashAt
	}
	return entrySize
}

// option returns the stored value of an option, or current if the header does not tell.
func (j *journal) option(name, current string) string {
	// --format csv-header and csv-noheader are now csv with --header.
	if header, isOld := map[string]string{"csv-header": "yes", "csv-noheader": "no"}[j.Options["format"]]; isOld {
		switch name {
		case "format":
			return "csv"
		case "header":
			return header
		}
	}
	// Some journals describe the first rows' own goals too: "from field goal, else last".
	if own, described := strings.CutPrefix(j.Options[name], "from field "); described && name == "goal" {
		_, fallback, _ := strings.Cut(own, ", else ")
		return cmp.Or(fallback, current)
	}
	return j.Options[name]
}

// hasChecksum reports whether the error of a gave_up row ends in the checksum with which
// release 7a4a16c vouched that its bound is of this puzzle, such as " [363b268a]".
func hasChecksum(message string, in *solver.Instance, bound int) bool {
	if in.Kind != solver.Puzzle {
		return false
	}
	sum := crc32.ChecksumIEEE(fmt.Appendf(nil, "puzzle %d %d %d %d", in.Cols, in.Cells, in.GoalBoard().Cells, bound))
	return strings.HasSuffix(message, fmt.Sprintf(" [%08x]", sum))
}

// BegunFormat returns the format of an unfinished output, or "". Earlier releases wrote
// JSON Lines under any name that they did not know, such as out.json.
func BegunFormat(output string) string {
	if !hasBytes(output) {
		return ""
	}
	j, _ := readJournal(pathsOf(output).journal) // opening the output reports a fault
	return j.Options["output-format"]
}
