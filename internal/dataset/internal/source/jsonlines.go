package source

import (
	"bytes"

	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Decoder makes rows of JSON values. The zero Decoder is ready.
type Decoder struct {
	parser   grid.Parser
	board    solver.Board
	unquoted []byte
}

// Decode overwrites row with an object's members. The object may be in a string,
// or be Python's. Any other value is a board.
func (d *Decoder) Decode(row *Row, text []byte, line int64) {
	row.reset(line, false)
	var err error
	if bytes.HasPrefix(text, []byte("{")) {
		err = d.object(row, text)
	} else if err = rawjson.Check(text); err != nil || !bytes.HasPrefix(text, []byte(`"{`)) || d.object(row, rawjson.Unquote(text, &d.unquoted)) != nil {
		row.Fields, row.Bare = row.Fields[:0], true
		row.add(boardName, text)
	}
	if err != nil {
		row.fail(err, text)
	}
}

func (d *Decoder) object(row *Row, text []byte) error {
	d.board.Kind = 0
	err := row.Fields.ParseLoosely(text, d)
	if err == nil && d.board.Kind != 0 {
		row.Board, row.Valid = d.board, d.parser.Proved()
	}
	return err
}

// Take implements rawjson.Shortcut.
func (d *Decoder) Take(name, rest []byte) (length int) {
	if string(name) == plan.Board {
		d.board, length = d.parser.Native(rest)
	}
	return length
}

// jsonLines reads a value from each line.
type jsonLines struct {
	lines
	Decoder
}

func (j *jsonLines) Next(row *Row) error {
	line, err := j.significant()
	for err == nil && line[0] == '#' && len(bytes.Trim(line, "# ")) == 0 {
		line, err = j.significant()
	}
	if err != nil {
		row.reset(j.in.Number(), false)
		return row.overlong(err)
	}
	j.Decode(row, line, j.in.Number())
	return nil
}
