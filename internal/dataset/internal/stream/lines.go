package stream

import (
	"bytes"
	"errors"
	"io"
)

// Line consumes the next line and returns it without its LF, CRLF or CR.
func (t *Text) Line() ([]byte, error) {
	tooLong := false
	for {
		if t.afterCR && t.pos < len(t.buf) {
			t.skipLF()
		}
		end := t.lineEnd()
		if end < len(t.buf) {
			return t.take(end, tooLong)
		}
		if end-t.pos > MaxRecord {
			if t.mark != nil {
				return nil, ErrTooLong
			}
			t.pos, tooLong = end, true
		}
		if err := t.Fill(); err != nil {
			if !errors.Is(err, io.EOF) || t.pos == len(t.buf) && !tooLong {
				return nil, err
			}
			return t.take(len(t.buf), tooLong)
		}
	}
}

// skipLF completes a CRLF. Line does not wait for the LF, which may never come.
func (t *Text) skipLF() {
	if t.afterCR, t.ending = false, "\r"; t.buf[t.pos] == '\n' {
		t.pos++
		t.ending = "\r\n"
	}
}

// lineEnd returns the offset of the next line break, or the end of the window.
func (t *Text) lineEnd() int {
	t.lf, t.cr = t.seek(t.lf, '\n'), t.seek(t.cr, '\r')
	return min(t.lf, t.cr)
}

func (t *Text) seek(from int, c byte) int {
	if from = max(from, t.pos); from == len(t.buf) {
		return from
	}
	if n := bytes.IndexByte(t.buf[from:], c); n >= 0 {
		return from + n
	}
	return len(t.buf)
}

func (t *Text) take(end int, tooLong bool) ([]byte, error) {
	line := t.buf[t.pos:end]
	t.lines++
	t.pos = min(end+1, len(t.buf))
	t.afterCR = end < len(t.buf) && t.buf[end] == '\r'
	if tooLong || len(line) > MaxRecord {
		return nil, ErrTooLong
	}
	if len(line) >= len(byteOrderMark) && string(line[:len(byteOrderMark)]) == byteOrderMark {
		return line[len(byteOrderMark):], nil // where two files were joined
	}
	return line, nil
}

// SkipLines is Skip for bytes that make up this many lines.
func (t *Text) SkipLines(n, lines int) {
	t.Skip(n)
	t.lines += int64(lines)
}

// Number returns the number of the last line, counted from 1.
func (t *Text) Number() int64 { return t.lines }

// Continuation is Line for a record that spans lines. It also returns the line
// break that comes before the line.
func (t *Text) Continuation() (lineBreak string, line []byte, err error) {
	t.ending = "\n"
	line, err = t.Line()
	return t.ending, line, err
}

type mark struct {
	pos     int
	lines   int64
	afterCR bool
}

// Try calls read, and takes back the lines that it consumed if it fails.
func (t *Text) Try(read func() error) error {
	t.mark = &mark{t.pos, t.lines, t.afterCR}
	err := read()
	if err != nil {
		t.pos, t.lines, t.afterCR, t.lf, t.cr = t.mark.pos, t.mark.lines, t.mark.afterCR, 0, 0
	}
	t.mark = nil
	return err
}
