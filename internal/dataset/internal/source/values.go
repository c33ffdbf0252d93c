package source

import (
	"errors"
	"io"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

// endless is the depth at which a value is no longer expected to close.
const endless = 1 << 16

var errTruncated = errors.New("the JSON is truncated: it ends before its brackets close")

// A splitter cuts JSON values out of text in which lines mean nothing. It only
// matches brackets, so that a value that is broken inside costs just itself.
type splitter struct{ in *stream.Text }

// peek passes space, commas and comments, and returns the byte that follows.
func (s splitter) peek() (byte, error) {
	for comment := false; ; {
		text := s.in.Unread()
		for i, c := range text {
			comment = (comment || c == '/' || c == '#' || c == '`') && c != '\n' && c != '\r'
			if !comment && c != ',' && !rawjson.IsSpace(c) {
				s.in.Skip(i)
				return c, nil
			}
		}
		s.in.Skip(len(text))
		if err := s.in.Fill(); err != nil {
			return 0, err
		}
	}
}

// value consumes the value that peek found.
func (s splitter) value() ([]byte, error) {
	var match matcher
	for seen, tooLong := 0, false; ; {
		text := s.in.Unread()
		n, done := match.advance(text[seen:])
		if seen += n; match.depth > endless {
			return nil, rawjson.ErrDeep
		}
		if tooLong = tooLong || seen > stream.MaxRecord; tooLong {
			s.in.Skip(seen)
			seen = 0
		}
		switch {
		case done && tooLong:
			return nil, stream.ErrTooLong
		case done:
			s.in.Skip(seen)
			return text[:seen], nil
		}
		if err := s.in.Fill(); err != nil {
			return nil, unexpectedEnd(err)
		}
	}
}

func unexpectedEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return errTruncated
	}
	return err
}

// A matcher finds the end of one value in text that comes in pieces.
type matcher struct {
	depth                    int
	started, quoted, escaped bool
}

// advance returns how much of text belongs to the value, and whether it ends there.
func (m *matcher) advance(text []byte) (n int, done bool) {
	for i, c := range text {
		switch {
		case m.escaped:
			m.escaped = false
		case m.quoted:
			// No string holds a raw line break, so an unclosed one ends there.
			m.escaped, m.quoted = c == '\\', c != '"' && c != '\n'
			done = !m.quoted && m.depth == 0
		case m.depth == 0 && m.started && (c == ',' || c == ']' || c == '}' || rawjson.IsSpace(c)):
			return i, true
		case c == '"':
			m.quoted = true
		case c == '[' || c == '{':
			m.depth++
		case c == ']' || c == '}':
			m.depth--
			done = m.depth <= 0
		}
		if m.started = true; done {
			return i + 1, true
		}
	}
	return len(text), false
}

// values reads JSON values that follow each other, each on any number of lines.
type values struct {
	splitter
	Decoder
	count int64
}

func (v *values) Next(row *Row) error {
	if _, err := v.peek(); err != nil {
		return err
	}
	v.count++
	return v.decodeValue(row)
}

func (v *values) decodeValue(row *Row) error {
	text, err := v.value()
	if err != nil {
		row.reset(v.count, false)
		return row.overlong(err)
	}
	v.Decode(row, text, v.count)
	return nil
}
