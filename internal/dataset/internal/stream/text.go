package stream

import (
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// MaxRecord is the size of the largest record.
const MaxRecord = 16 << 20

const (
	readSize      = 64 << 10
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

	errBomb = errors.New("it unpacks to 128 MiB or millions of lines without the end of a record: refused as a compression bomb")
)

// A Text is a window on a file's text. The slices that it returns are valid
// until it next reads. Bytes that are not UTF-8 are taken for Windows-1252.
type Text struct {
	src     io.Reader
	parent  *Text  // in place of src, if this is a look ahead
	err     error  // what follows buf
	buf     []byte // whole characters
	partial []byte // the start of a character that a read cut
	pos     int    // of the first unread byte

	lines   int64 // line breaks passed
	lf, cr  int   // buf[pos:lf] holds no LF, and buf[pos:cr] no CR
	afterCR bool  // an LF that comes next belongs to the last line break
	ending  string
	mark    *mark // where a Try in progress began

	guarded   bool  // against bombs
	barren    int   // bytes read since Fruitful
	fruitLine int64 // lines at that time
}

// Of returns the Text that holds UTF-8 text and then fails with end.
func Of(text []byte, end error) *Text { return &Text{buf: text, err: end} }

// Ahead returns a Text that starts where t is and consumes nothing of it. It
// waits for input as t would, so what it yields depends on the bytes alone. It
// is valid until t is next read, and ends with ErrTooFar past MaxRecord.
func (t *Text) Ahead() *Text {
	if t.parent != nil || t.src == nil {
		ahead := *t
		return &ahead
	}
	t.compact() // from now on the window only grows, so every look ahead can share it
	return &Text{parent: t, lines: t.lines, afterCR: t.afterCR}
}

// widen is read for a look ahead.
func (t *Text) widen() {
	const limit = MaxRecord + readSize
	switch {
	case len(t.buf) == limit:
		t.err = ErrTooFar
	case len(t.buf) == len(t.parent.buf):
		t.err = t.parent.Fill()
	}
	t.buf = t.parent.buf[:min(len(t.parent.buf), limit)]
}

// Unread returns what is read but not yet consumed.
func (t *Text) Unread() []byte { return t.buf[t.pos:] }

// Skip consumes n unread bytes.
func (t *Text) Skip(n int) {
	t.pos += n
	t.afterCR = false
}

// Fruitful notes that a record was found.
func (t *Text) Fruitful() { t.barren, t.fruitLine = 0, t.lines }

// Fill adds the outcome of one read to Unread. It fails only if it adds nothing.
func (t *Text) Fill() error {
	for had := len(t.Unread()); len(t.Unread()) == had; t.read() {
		if t.err != nil {
			return t.err
		}
	}
	return nil
}

func (t *Text) read() {
	if t.parent != nil {
		t.widen()
		return
	}
	t.compact()
	start := len(t.buf)
	if cap(t.buf)-start < readSize/2 {
		t.buf = slices.Grow(t.buf, max(readSize, start))
	}
	t.buf = append(t.buf, t.partial...)
	n, err := t.src.Read(t.buf[len(t.buf):min(cap(t.buf), start+readSize)])
	t.buf, t.err = t.buf[:len(t.buf)+n], err
	if t.barren += n; t.guarded && (t.barren > maxBarren || t.lines-t.fruitLine > maxBarrenLines) {
		t.err = errBomb
	}
	whole := len(t.buf)
	if t.err == nil {
		whole -= cutCharacter(t.buf[start:])
	}
	t.buf, t.partial = t.buf[:whole], append(t.partial[:0], t.buf[whole:]...)
	t.buf = append(t.buf[:start], UTF8(t.buf[start:])...)
}

// compact drops what is consumed and cannot be taken back.
func (t *Text) compact() {
	spent := t.pos
	if t.mark != nil {
		spent, t.mark.pos = t.mark.pos, 0
	}
	if spent > 0 {
		t.buf = t.buf[:copy(t.buf, t.buf[spent:])]
		t.lf, t.cr, t.pos = t.lf-spent, t.cr-spent, t.pos-spent
	}
}

// cutCharacter returns the length of the unfinished character that ends text.
func cutCharacter(text []byte) int {
	for n := 1; n < utf8.UTFMax && n <= len(text); n++ {
		if tail := text[len(text)-n:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return n
		}
	}
	return 0
}

// UTF8 returns text itself if it is UTF-8, and else a copy in which each byte
// that is not has been taken for Windows-1252.
func UTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	dst := make([]byte, 0, 2*len(text))
	for len(text) > 0 {
		char, size := utf8.DecodeRune(text)
		if char == utf8.RuneError && size == 1 {
			char = charmap.Windows1252.DecodeByte(text[0])
		}
		dst, text = utf8.AppendRune(dst, char), text[size:]
	}
	return dst
}
