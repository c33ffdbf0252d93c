package source

import (
	"bytes"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/solver"
)

// A Decoder makes rows of JSON values. The zero Decoder is ready.
type Decoder struct {
	parser grid.Parser
	board  solver.Board
}

// Decode overwrites row with an object's members. Any other value is a board.
func (d *Decoder) Decode(row *Row, text []byte, line int64) {
	row.reset(line, false)
	var err error
	if len(text) > 0 && text[0] == '{' {
		d.board.Kind = 0
		err = row.Fields.Parse(text, d)
		if d.board.Kind != 0 {
			row.Board = d.board
		}
	} else {
		row.Bare, err = true, rawjson.Check(text)
		row.add(boardName, text)
	}
	if err != nil {
		row.fail(err, text)
	}
}

// Take implements rawjson.Shortcut.
func (d *Decoder) Take(name, rest []byte) (length int) {
	if string(name) == BoardField {
		d.board, length = d.parser.Native(rest)
	}
	return length
}

type jsonLines struct {
	in *stream.Text
	Decoder
}

// JSONLines reads a value from each line.
func JSONLines(in *stream.Text) Source { return &jsonLines{in: in} }

func (j *jsonLines) Next(row *Row) error {
	line, err := Significant(j.in)
	for err == nil && line[0] == '#' && len(bytes.Trim(line, "# ")) == 0 {
		line, err = Significant(j.in)
	}
	if err != nil {
		row.reset(j.in.Number(), false)
		return row.overlong(err)
	}
	j.Decode(row, line, j.in.Number())
	return nil
}
