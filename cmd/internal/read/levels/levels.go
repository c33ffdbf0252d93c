// Package levels reads files of Sokoban levels: .xsb, .sok, .slc and Boxoban's text.
package levels

import (
	"bytes"
	"errors"
	"html"
	"io"

	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/internal/xsb"
	"github.com/fewest/fewest/solver"
)

// Form is levels that empty lines, comments or titles part. A level's number or title is its id.
var Form = source.Form{Name: "levels", Why: "it has the rows of a Sokoban level", Starts: starts, Open: open}

// starts reads rows until one shows which game they are of, since both have walls of #.
// If none does, they must make a valid level.
func starts(ahead *stream.Text, c source.Config) bool {
	symbols, _ := xsb.ParseSymbols(c.Symbols) // the reader has checked them
	if c.Dialect.Game != 0 && c.Dialect.Game != solver.Sokoban {
		return false
	}
	var rows []byte
	for range solver.MaxSokobanSide {
		line, _ := ahead.Line() // an error stays, and the reader meets it
		row, isRow := symbols.Row(untagged(line))
		if !isRow {
			break
		}
		switch rows = append(append(rows, row...), '\n'); {
		case c.Dialect.Game != 0 || c.Symbols != "":
			return true
		case bytes.ContainsAny(row, string([]byte{solver.Red, solver.Hole})):
			return false
		case bytes.IndexByte(rows, solver.Wall) >= 0 && xsb.Resembles(rows):
			return true
		}
	}
	_, err := symbols.Board(rows)
	return err == nil
}

// tagged matches a row of an .slc file, the start of one of its levels, and any other line of XML.
var tagged = lazy.Regexp(`^\s*<(?:L>(.*)</L>|Level\s.*?\bId="([^"]*)"|[?!/\pL])`)

// untagged turns a line of an .slc file into that of a plain one.
func untagged(line []byte) []byte {
	if bytes.IndexByte(line, '<') < 0 {
		return line
	}
	switch match := tagged().FindSubmatch(line); {
	case match == nil:
		return line
	case match[2] != nil:
		return []byte("Title: " + html.UnescapeString(string(match[2])))
	default:
		return match[1]
	}
}

func open(in *stream.Text, c source.Config) source.Source {
	symbols, _ := xsb.ParseSymbols(c.Symbols) // the reader has checked them
	return &levels{in: in, parser: c.Parser(), splitter: xsb.Splitter{Symbols: symbols}}
}

type levels struct {
	in       *stream.Text
	parser   grid.Parser
	splitter xsb.Splitter
	whole    bool // the last line was a level by itself, with | or / between its rows
	// numbers has the last lines if they are all numbers, and puzzle is set if those make one.
	numbers xsb.Level
	puzzle  bool
}

var errPuzzle = errors.New("this is a puzzle, and a text file of Sokoban levels cannot hold one")

func (l *levels) Next(row *source.Row) error {
	for {
		switch level, done, err := l.step(); {
		case errors.Is(err, errPuzzle):
			row.Reset(level.Line, true)
			row.Fail(err, level.Text)
			return nil
		case !done && err != nil:
			row.Reset(l.in.Number(), true)
			return row.Overlong(err)
		case done:
			row.Reset(level.Line, true)
			if level.Title != "" {
				row.Add(source.IDName, []byte(level.Title))
			}
			row.Add(source.BoardName, level.Text)
			row.Board, row.BoardErr = l.read(level.Text)
			return nil
		}
	}
}

// read takes a text for a level, and says what is wrong with it as one, unless it is a board of another game.
func (l *levels) read(text []byte) (solver.Board, error) {
	level, fault := l.splitter.Symbols.Board(text)
	if fault == nil && l.parser.Symbols == "" {
		return level, nil
	}
	if board, err := l.parser.Parse(text, grid.Shape{}); err == nil || errors.Is(err, grid.ErrTwoGames) {
		return board, err
	}
	return level, fault
}

// step takes a line, or ends a record that needs no more.
func (l *levels) step() (level xsb.Level, done bool, err error) {
	switch {
	case l.puzzle:
		level, l.numbers, l.puzzle = l.numbers, xsb.Level{}, false
		return level, true, errPuzzle
	case l.whole:
		l.whole = false
		level, done = l.splitter.Add(nil, l.in.Number())
		return level, done, nil
	}
	line, err := l.in.Line()
	if err != nil && !errors.Is(err, io.EOF) {
		return level, false, err
	}
	line = untagged(line)
	row, isRow := l.splitter.Symbols.Row(line)
	if l.puzzle = l.note(line, isRow); l.puzzle || err != nil {
		level, done = l.splitter.End()
		l.splitter = xsb.Splitter{Symbols: l.splitter.Symbols}
		return level, done, err
	}
	if isRow && bytes.ContainsAny(row, "|/") {
		_, fault := l.splitter.Symbols.Board(row)
		l.whole = fault == nil || bytes.Count(row, []byte("#/#"))+bytes.Count(row, []byte("#|#")) > 1
	}
	level, done = l.splitter.Add(line, l.in.Number())
	return level, done, nil
}

// note reports whether a line, alone or with the notes above it, is a puzzle, which would be lost as a title.
func (l *levels) note(line []byte, isRow bool) bool {
	if isRow || len(line) == 0 || line[0] == ';' || grid.Line(line).Kind != solver.Puzzle || len(l.numbers.Text) > grid.MaxText/100 {
		l.numbers = xsb.Level{}
		return false
	}
	if l.numbers.Text == nil || l.isPuzzle(line) {
		l.numbers = xsb.Level{Line: l.in.Number()}
	}
	l.numbers.Text = append(append(l.numbers.Text, line...), '\n')
	return l.isPuzzle(l.numbers.Text)
}

// isPuzzle takes no number of up to eight digits for one, since a level may have it.
func (l *levels) isPuzzle(text []byte) bool {
	_, err := l.parser.Parse(text, grid.Shape{})
	return err == nil && len(bytes.TrimSpace(text)) > 8
}
