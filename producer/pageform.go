package producer

import (
	"encoding/json"
	"fmt"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A stored page is a text with the JSON of its groups, and then its rows. A row is
// a task as a chunk has it but for the index, then the texts Note and Invalid, and
// then the numbers of its group and its Line.
//
// A page of version 1 or 2 has no groups. There only an invalid row has more
// after the two texts: its File as a text, and its Line.

// A group is what many rows of a page have in common.
type group struct {
	File    string         `json:"file,omitempty"`
	Options solver.Options `json:"options,omitzero"`
}

// groupOf returns the position of a group, and adds it if need be. Files follow
// one another, so only the groups of the last file can fit.
func (pg *page) groupOf(options solver.Options, file string) uint16 {
	for i := len(pg.groups) - 1; i >= 0 && pg.groups[i].File == file; i-- {
		if pg.groups[i].Options == options {
			return uint16(i)
		}
	}
	pg.groups, pg.otherBytes = append(pg.groups, group{file, options}), pg.otherBytes+len(file)
	return uint16(len(pg.groups) - 1)
}

// appendRow encodes a row with this instance and this Invalid, and notes where its task ends.
func (pg *page) appendRow(info *rowInfo, row *Row, in *solver.Instance, invalid string) {
	data := queue.AppendInstance(queue.AppendText(pg.data, row.ID), in)
	info.taskEnd = uint32(len(data))
	data = queue.AppendText(queue.AppendText(data, row.Note), invalid)
	pg.data = queue.AppendNumber(queue.AppendNumber(data, int(info.group)), max(row.Line, 0))
}

// readRow reads what appendRow wrote, and reports whether that was possible.
func readRow(d *queue.Decoder, row *Row, groups []group) bool {
	row.ID = d.Text()
	d.Instance(&row.Instance)
	row.Note, row.Invalid = d.Text(), ""
	if invalid := d.Text(); invalid != nil {
		row.Invalid = string(invalid)
	}
	if len(groups) == 0 {
		if row.Invalid != "" {
			row.File, row.Line = string(d.Text()), d.Number()
		}
		return d.Err() == nil
	}
	at := d.Number()
	if row.Line = d.Number(); at >= int64(len(groups)) {
		return false
	}
	row.File = groups[at].File
	row.Instance.SetOptions(groups[at].Options)
	return d.Err() == nil
}

// encode returns the page's rows as they are stored.
func (pg *page) encode() []byte {
	groups, _ := json.Marshal(pg.groups) // they are texts, flags and numbers
	return append(queue.AppendText(nil, groups), pg.data...)
}

// decodePage reads what encode wrote.
func decodePage(first int64, data []byte) (*page, error) {
	pg, d := newPage(first), queue.NewDecoder(data)
	var groups []group
	whole := json.Unmarshal(d.Text(), &groups) == nil && d.More()
	for row := new(Row); whole && d.More(); *row = (Row{}) {
		if whole = readRow(&d, row, groups) && len(pg.rows) < pageRows; whole {
			pg.add(row)
		}
	}
	if !whole {
		return nil, fmt.Errorf("stored rows from %d on: %w", first, queue.ErrMalformed)
	}
	return pg, nil
}
