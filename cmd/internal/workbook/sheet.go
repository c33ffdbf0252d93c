package workbook

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// A rowHead precedes the CSV of a row's cells in a spool. They run from its first that is not empty to its last.
type rowHead struct{ Number, First, End, Size uint32 }

// A sheetText yields a sheet as CSV with a line for each row. All rows span the columns
// that any uses, since a board's blank may be an empty cell at either end. Those columns are
// known only at the sheet's end, so the rows wait in a temporary file.
type sheetText struct {
	*stream.Spool
	rows        int
	left, right uint32

	in     *bufio.Reader
	number uint32 // of the last row that was read
	unread bytes.Buffer
}

// readSheet reads up to this many rows that are not empty.
func (b book) readSheet(name string, mostRows int) (*sheetText, error) {
	spool, err := stream.NewSpool()
	if err != nil {
		return nil, err
	}
	t := &sheetText{Spool: spool, left: math.MaxUint32}
	if err := b.copySheet(t, name, mostRows); err != nil {
		return nil, errors.Join(err, spool.Close())
	}
	t.in = bufio.NewReader(spool.Content())
	return t, nil
}

func (b book) copySheet(t *sheetText, name string, mostRows int) error {
	rows, err := b.Rows(name)
	if err != nil {
		return err
	}
	defer rows.Close()
	var line bytes.Buffer
	out, table, size := bufio.NewWriter(t.Spool), csv.NewWriter(&line), int64(0)
	for number := uint32(1); t.rows < mostRows && rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return fmt.Errorf("row %d: %w", number, err)
		}
		first, end, length := len(cells), 0, 0
		for i, cell := range cells {
			if cell != "" {
				first, end, length = min(first, i), i+1, length+len(cell)
			}
		}
		if end == 0 {
			continue
		} else if length > stream.MaxRecord {
			return fmt.Errorf("row %d is over %d MiB", number, stream.MaxRecord>>20)
		}
		line.Reset()
		_ = table.WriteAll([][]string{cells[first:end]}) // into memory
		head := rowHead{number, uint32(first), uint32(end), uint32(line.Len() - len("\n"))}
		t.rows, t.left, t.right = t.rows+1, min(t.left, head.First), max(t.right, head.End)
		// Many cells can share one long text, and one cell far to the right widens every row.
		const maxGrowth = 5 * maxRatio
		if size += int64(head.Size); size+int64(t.rows)*int64(t.right-t.left) > min(maxUnpacked, max(largeBook, maxGrowth*b.size)) {
			return fmt.Errorf("as CSV the sheet would be over %d GiB, or over %d times the file's size", maxUnpacked>>30, maxGrowth)
		}
		_ = binary.Write(out, binary.LittleEndian, head) // Flush reports a fault
		_, _ = out.Write(line.Bytes()[:head.Size])
	}
	return errors.Join(rows.Error(), out.Flush())
}

func (t *sheetText) Read(p []byte) (int, error) {
	if t.unread.Len() == 0 {
		var head rowHead
		if err := binary.Read(t.in, binary.LittleEndian, &head); err != nil {
			return 0, err
		}
		t.unread.Write(bytes.Repeat([]byte("\n"), int(head.Number-t.number-1)))
		t.unread.Write(bytes.Repeat([]byte(","), int(head.First-t.left)))
		if _, err := io.CopyN(&t.unread, t.in, int64(head.Size)); err != nil {
			return 0, err
		}
		t.unread.Write(bytes.Repeat([]byte(","), int(t.right-head.End)))
		t.unread.WriteByte('\n')
		t.number = head.Number
	}
	return t.unread.Read(p)
}
