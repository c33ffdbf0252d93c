// Package levels reads files of Sokoban levels: .xsb, .sok and Boxoban's text.
package levels

import (
	"bytes"
	"errors"
	"io"

	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/xsb"
	"github.com/fewest/fewest/solver"
)

// Form is levels that empty lines, comments or titles part. A level's number or title is its id.
var Form = source.Form{Name: "levels", Why: "it has the rows of a Sokoban level", Starts: starts, Open: open}

// starts reads rows until one shows which game they are of, since both have walls of #.
func starts(ahead *stream.Text, c source.Config) bool {
	symbols, _ := xsb.ParseSymbols(c.Symbols) // the reader has checked them
	var rows []byte
	for range solver.MaxSokobanSide {
		line, _ := ahead.Line() // an error stays, and the reader meets it
		row, isRow := symbols.Row(line)
		switch rows = append(rows, row...); {
		case !isRow || c.Dialect.Game != 0 || c.Symbols != "":
			return isRow && (c.Dialect.Game == 0 || c.Dialect.Game == solver.Sokoban)
		case bytes.ContainsAny(row, string([]byte{solver.Red, solver.Hole})):
			return false
		case bytes.IndexByte(rows, solver.Wall) >= 0 && xsb.Resembles(rows):
			return true
		}
	}
	return false
}

func open(in *stream.Text, c source.Config) source.Source {
	symbols, _ := xsb.ParseSymbols(c.Symbols) // the reader has checked them
	return &levels{in: in, splitter: xsb.Splitter{Symbols: symbols}}
}

type levels struct {
	in       *stream.Text
	splitter xsb.Splitter
	whole    bool // the last line was a level by itself, with | or / between its rows
}

func (l *levels) Next(row *source.Row) error {
	for {
		level, done, err := l.step()
		if !done && err != nil {
			row.Reset(l.in.Number(), true)
			return row.Overlong(err)
		} else if done {
			row.Reset(level.Line, true)
			if level.Title != "" {
				row.Add(source.IDName, []byte(level.Title))
			}
			row.Add(source.BoardName, level.Text)
			return nil
		}
	}
}

// step takes a line, or ends a level that needs no more.
func (l *levels) step() (level xsb.Level, done bool, err error) {
	var line []byte
	if !l.whole {
		line, err = l.in.Line()
	}
	if errors.Is(err, io.EOF) {
		level, done = l.splitter.End()
	} else if err == nil {
		level, done = l.splitter.Add(line, l.in.Number())
	}
	if l.whole = false; bytes.ContainsAny(line, "|/") {
		row, isRow := l.splitter.Symbols.Row(line)
		_, fault := l.splitter.Symbols.Board(row)
		l.whole = isRow && (fault == nil || bytes.Count(row, []byte("#/#"))+bytes.Count(row, []byte("#|#")) > 1)
	}
	return level, done, err
}
