// Package stream turns a file's bytes into UTF-8 text, whatever its compression
// and encoding, and hands that out in lines or pieces with bounded memory.
package stream

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxWindow admits what zstd --long writes and keeps memory under 300 MB.
	maxWindow = 128 << 20
	// maxLayers allows for a compressed file that a server compressed again.
	maxLayers = 2
)

// A Content is what a file holds, once it is decompressed.
type Content struct {
	*bufio.Reader
	// Compressed reports whether the file was.
	Compressed bool
	packed     *counter
}

// A counter counts the bytes of one file, and adds them to those of all.
type counter struct {
	io.Reader
	own int64
	all *atomic.Int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.own += int64(n)
	c.all.Add(int64(n))
	return n, err
}

// Open recognises gzip and zstd by content. It waits for no more of r than it
// takes to tell. Whatever is read of r is added to consumed.
func Open(r io.Reader, consumed *atomic.Int64) *Content {
	s := &Content{packed: &counter{Reader: r, all: consumed}}
	s.Reader = bufio.NewReaderSize(s.packed, readSize)
	for range maxLayers {
		var inner archive
		switch {
		case s.HasPrefix("\x1f\x8b"):
			inner = archive{format: "gzip", Reader: &members{packed: s.Reader}}
		case s.HasPrefix("\x28\xb5\x2f\xfd"), s.HasPrefix("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
			inner.format = "zstd" // with a concurrency of 1 it starts nothing that must be closed
			inner.Reader, inner.err = zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		default:
			return s
		}
		s.Reader, s.Compressed = bufio.NewReaderSize(&inner, readSize), true
	}
	return s
}

// HasPrefix reports whether the unread content starts with prefix. It reads on
// only while the answer is open.
func (s *Content) HasPrefix(prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if have, _ := s.Peek(n); string(have) != prefix[:n] {
			return false
		}
	}
	return true
}

// members reads the members of a gzip file. Like gzip itself, it passes over the
// zeros with which tapes and tar pad one.
type members struct {
	packed *bufio.Reader
	member gzip.Reader
	open   bool
}

func (m *members) Read(p []byte) (int, error) {
	for !m.open {
		if next, err := m.packed.Peek(1); err != nil {
			return 0, err
		} else if next[0] == 0 {
			_, _ = m.packed.Discard(1) // it was just peeked
		} else if err := m.member.Reset(m.packed); errors.Is(err, io.EOF) {
			return 0, io.ErrUnexpectedEOF
		} else if err != nil {
			return 0, err
		} else {
			m.open = true
			m.member.Multistream(false)
		}
	}
	n, err := m.member.Read(p)
	if errors.Is(err, io.EOF) {
		m.open, err = false, nil
	}
	return n, err
}

// An archive names its format in its errors.
type archive struct {
	io.Reader
	format string
	err    error // which must last, since a bufio.Reader reports each only once
}

func (a *archive) Read(p []byte) (n int, _ error) {
	if a.err == nil {
		n, a.err = a.Reader.Read(p)
	}
	switch {
	case a.err == nil, errors.Is(a.err, io.EOF):
		return n, a.err
	case errors.Is(a.err, io.ErrUnexpectedEOF):
		return n, fmt.Errorf("the %s data is truncated", a.format)
	}
	return n, fmt.Errorf("cannot unpack the %s data: %w", a.format, a.err)
}

// Text returns the content as text, or says how to convert what is known to be none. A
// byte order mark decides the encoding. Without one it is fallback, or UTF-8 if that is nil.
func (s *Content) Text(fallback encoding.Encoding) (*Text, error) {
	for advice, starts := range otherFiles {
		if slices.ContainsFunc(starts, s.HasPrefix) {
			return nil, errors.New("this is " + advice)
		}
	}
	text := NewText(transform.NewReader(s, unicode.BOMOverride(cmp.Or(fallback, encoding.Nop).NewDecoder())))
	text.guarded, text.atHand = s.Compressed, s.Buffered
	return text, nil
}

// otherFiles says how to convert a file, by the bytes with which it starts.
var otherFiles = map[string][]string{
	`a Python pickle; export it as JSON Lines: pandas.DataFrame(pandas.read_pickle(FILE)).to_json("boards.jsonl", orient="records", lines=True)`: {
		"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05", "(lp0\n", "(dp0\n",
	},
	"an Excel workbook of the old kind; save it as .xlsx or CSV":                              {"\xd0\xcf\x11\xe0"},
	"an encrypted Parquet file; write it again without encryption":                            {"PARE\x15"},
	"an Arrow stream, as datasets' save_to_disk writes; export it with to_parquet or to_json": {"\xff\xff\xff\xff"},
	"an Arrow file; export it as Parquet or JSON Lines":                                       {"ARROW1"},
	"a Git LFS pointer and not the data; fetch that with git lfs pull":                        {"version https://git-lfs"},
	"bzip2 data; unpack it with bunzip2":                                                      {"BZh9"},
	"xz data; unpack it with unxz":                                                            {"\xfd7zXZ"},
}
