package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"unicode/utf8"
)

// MaxRecord is the size of the largest record.
const MaxRecord = 16 << 20

const (
	readSize      = 16 << 10
	byteOrderMark = "\xef\xbb\xbf"
	// These bound what may be unpacked between two records. Any file that needs
	// more is taken for a compression bomb.
	maxBarren      = 8 * MaxRecord
	maxBarrenLines = MaxRecord / 4
)

var (
	// ErrTooLong stands for a record that was passed over. Reading can go on.
	ErrTooLong = errors.New("the record is larger than 16 MiB")
	// ErrTooFar ends a look ahead that has gone as far as it may.
	ErrTooFar = errors.New("the look ahead is at its limit")
	// ErrEncoding ends a text at the first byte that is none of it.
	ErrEncoding = errors.New("the bytes are not UTF-8 text; if the file is text, name its encoding with --encoding, " +
		"such as windows-1252, euc-kr, shift_jis, gbk or utf-16le, and if it is binary, unpack it or export it as CSV or JSON Lines")

	errBomb = errors.New("it unpacks to 128 MiB or millions of lines without the end of a record: refused as a compression bomb")
)

// A buffer holds the part of a file that a Text and its look aheads share.
type buffer struct {
	src     io.Reader
	atHand  func() int // the bytes that src can decode without waiting
	buf     []byte     // whole characters
	partial []byte     // the start of a character that a read cut
	err     error      // what follows buf
	feeds   int64      // the line feeds that were read

	guarded    bool  // against bombs
	barren     int   // bytes read since the last record
	recordLine int64 // the line of that record
}

// A Text is a place in a file's text. The slices that it returns are valid
// until it next reads.
type Text struct {
	*buffer
	// Offsets in buf: of the last line, the first unread byte, and the end of a look ahead.
	start, pos, limit int
	lf, cr            int   // buf[pos:lf] holds no LF, and buf[pos:cr] no CR
	lines             int64 // line breaks passed
	afterCR           bool  // an LF that comes next belongs to the last line break
}

const unlimited = math.MaxInt

// NewText returns the Text that r gives as UTF-8.
func NewText(r io.Reader) *Text {
	return &Text{buffer: &buffer{src: r, atHand: func() int { return 0 }}, limit: unlimited}
}

// Of returns the Text that holds UTF-8 text and then fails with end.
func Of(text []byte, end error) *Text {
	return &Text{buffer: &buffer{buf: text, err: end}, limit: len(text) + 1}
}

// Ahead returns a Text that starts where t is and consumes nothing of it. It waits for
// input as t would, so what it yields depends on the bytes alone. It ends with ErrTooFar
// past MaxRecord, and is valid until the file's own Text is next used.
func (t *Text) Ahead() *Text {
	if t.limit != unlimited {
		return new(*t)
	}
	t.buf = t.buf[t.start:] // a look ahead frees no memory, so let go of what is spent
	t.rebase(t.start)
	ahead := *t
	ahead.limit = t.pos + MaxRecord + readSize
	return &ahead
}

// Follow consumes what a look ahead has read.
func (t *Text) Follow(ahead *Text) {
	limit := t.limit
	*t = *ahead
	t.limit = limit
}

func (t *Text) rebase(n int) { t.start, t.pos, t.lf, t.cr = max(t.start-n, 0), t.pos-n, t.lf-n, t.cr-n }

func (t *Text) visible() []byte { return t.buf[:min(len(t.buf), t.limit)] }

// Unread returns what is read but not yet consumed.
func (t *Text) Unread() []byte { return t.visible()[t.pos:] }

// Skip consumes n unread bytes, and counts the line feeds among them.
func (t *Text) Skip(n int) {
	if n == 0 {
		return
	} else if t.afterCR && t.buf[t.pos] == '\n' {
		t.lines-- // Line has counted it
	}
	t.lines += int64(bytes.Count(t.buf[t.pos:t.pos+n], []byte("\n")))
	t.start, t.pos, t.afterCR = t.pos+n, t.pos+n, false
}

// Number returns the number of the last line, counted from 1.
func (t *Text) Number() int64 { return t.lines }

// FoundRecord notes one, which shows that the file is no compression bomb.
func (t *Text) FoundRecord() { t.barren, t.recordLine = 0, t.lines }

// Line consumes the next line and returns it without its LF, CRLF or CR.
func (t *Text) Line() ([]byte, error) {
	for tooLong := false; ; {
		text := t.visible()
		if t.afterCR && t.pos < len(text) { // only now, since the LF might never have come
			if text[t.pos] == '\n' {
				t.pos++
			}
			t.afterCR = false
		}
		t.lf, t.cr = seek(text, max(t.lf, t.pos), '\n'), seek(text, max(t.cr, t.pos), '\r')
		if end := min(t.lf, t.cr); end < len(text) {
			t.afterCR = text[end] == '\r'
			return t.take(end, end+1, tooLong)
		}
		if len(text)-t.pos > MaxRecord {
			t.pos, tooLong = len(text), true
		}
		err := t.Fill()
		if errors.Is(err, io.EOF) && (t.pos < len(t.buf) || tooLong) {
			return t.take(len(t.buf), len(t.buf), tooLong)
		} else if err != nil {
			return nil, err
		}
	}
}

// seek returns the offset of the next c, or the end of text.
func seek(text []byte, from int, c byte) int {
	if from == len(text) {
		return from
	} else if n := bytes.IndexByte(text[from:], c); n >= 0 {
		return from + n
	}
	return len(text)
}

func (t *Text) take(end, next int, tooLong bool) ([]byte, error) {
	line := t.buf[t.pos:end]
	t.start, t.pos, t.lines = t.pos, next, t.lines+1
	if tooLong || len(line) > MaxRecord {
		return nil, ErrTooLong
	} else if len(line) >= len(byteOrderMark) && string(line[:len(byteOrderMark)]) == byteOrderMark {
		t.start += len(byteOrderMark) // where two files were joined
	}
	return t.buf[t.start:end], nil
}

// Extend adds the next line to the last one of a look ahead. It returns both, with
// the line break as it stands, and the new line.
func (t *Text) Extend() (whole, line []byte, err error) {
	first := t.start
	if line, err = t.Line(); err != nil {
		return nil, nil, err
	}
	whole, t.start = t.buf[first:t.start+len(line)], first
	return whole, line, nil
}

// Fill adds the outcome of one read to Unread. It fails only if it adds nothing.
func (t *Text) Fill() error {
	if t.limit == unlimited && t.pos > 0 {
		t.buf = t.buf[:copy(t.buf, t.buf[t.pos:])]
		t.rebase(t.pos)
	}
	for had := len(t.buf); len(t.buf) == had; t.read() {
		if had >= t.limit {
			return ErrTooFar
		} else if t.err != nil {
			return t.err
		}
	}
	return nil
}

func (t *Text) read() {
	start := len(t.buf)
	if cap(t.buf)-start < readSize/2 {
		t.buf = slices.Grow(t.buf, max(readSize, start))
	}
	t.buf = append(t.buf, t.partial...)
	// A decoder gives a few kilobytes at a time, and larger pieces are quicker to split.
	for end, more := min(cap(t.buf), start+readSize), true; more; more = t.err == nil && len(t.buf) < end && t.atHand() >= utf8.UTFMax {
		n, err := t.src.Read(t.buf[len(t.buf):end])
		t.buf, t.err, t.barren = t.buf[:len(t.buf)+n], err, t.barren+n
	}
	if t.guarded && (t.barren > maxBarren || t.lines-t.recordLine > maxBarrenLines) {
		t.err = errBomb
	}
	whole := start + validPrefix(t.buf[start:], t.feeds == 0)
	t.feeds += int64(bytes.Count(t.buf[start:whole], []byte("\n")))
	if rest := t.buf[whole:]; utf8.FullRune(rest) || len(rest) > 0 && errors.Is(t.err, io.EOF) {
		t.err = fmt.Errorf("line %d: %w", t.feeds+1, ErrEncoding)
	}
	t.partial, t.buf = append(t.partial[:0], t.buf[whole:]...), t.buf[:whole]
}

// validPrefix returns the length of the whole UTF-8 characters with which text starts. In the first line it also
// stops at a zero, as UTF-16 and binary files have. encoding.UTF8Validator would take a fifth of the time of reading.
func validPrefix(text []byte, inFirstLine bool) (n int) {
	if inFirstLine {
		line, _, _ := bytes.Cut(text, []byte("\n"))
		if zero := bytes.IndexByte(line, 0); zero >= 0 {
			text = text[:zero]
		}
	}
	if utf8.Valid(text) {
		return len(text)
	}
	for {
		char, size := utf8.DecodeRune(text[n:])
		if char == utf8.RuneError && size == 1 {
			return n
		}
		n += size
	}
}

// UTF8 returns text itself if it is UTF-8, and else a copy with U+FFFD for the bytes that are not.
func UTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return bytes.ToValidUTF8(text, []byte("\ufffd"))
}
