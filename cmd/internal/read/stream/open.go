// Package stream turns a file's bytes into UTF-8 text, whatever its compression
// and encoding, and hands that out in lines or pieces with bounded memory.
package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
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
func Open(r io.Reader, consumed *atomic.Int64) (*Content, error) {
	s := &Content{packed: &counter{Reader: r, all: consumed}}
	s.Reader = bufio.NewReaderSize(s.packed, readSize)
	for range maxLayers {
		var inner archive
		var err error
		switch {
		case s.HasPrefix("\x1f\x8b"):
			inner.format = "gzip"
			inner.Reader, err = gzip.NewReader(s.Reader)
		case s.HasPrefix("\x28\xb5\x2f\xfd"), s.HasPrefix("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
			inner.format = "zstd" // with a concurrency of 1 it starts nothing that must be closed
			inner.Reader, err = zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		default:
			return s, nil
		}
		if err != nil {
			return nil, inner.explain(err)
		}
		s.Reader, s.Compressed = bufio.NewReaderSize(inner, readSize), true
	}
	return s, nil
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

// An archive names its format in its errors.
type archive struct {
	io.Reader
	format string
}

func (a archive) Read(p []byte) (int, error) {
	n, err := a.Reader.Read(p)
	return n, a.explain(err)
}

func (a archive) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s data is truncated", a.format)
	}
	return fmt.Errorf("cannot unpack the %s data: %w", a.format, err)
}

// Text returns the content as text, or says how to convert what is not.
func (s *Content) Text() (*Text, error) {
	if _, err := s.Peek(1); err != nil {
		return Of(nil, err), nil
	}
	text := &Text{buffer: &buffer{src: s, guarded: s.Compressed}, limit: unlimited}
	if order, wide := s.utf16(); wide {
		text.src = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(s)
	} else if err := s.refuseBinary(); err != nil {
		return nil, err
	}
	if s.HasPrefix(byteOrderMark) {
		_, _ = s.Discard(len(byteOrderMark)) // it was just peeked
	}
	return text, nil
}

// head returns the first bytes, or only the first line if that is plainly text:
// whoever wrote it may be waiting for its answer.
func (s *Content) head(size int) []byte {
	for n := 1; n < size; n++ {
		head, err := s.Peek(n)
		if err != nil || (head[n-1] == '\n' || head[n-1] == '\r') && n > 1 && controls(head) == 0 && head[0] != 0x89 { // as PNG and HDF5 start
			return head
		}
	}
	head, _ := s.Peek(size) // an error stays for the next read
	return head
}

// utf16 knows UTF-16 by its mark, or by the zero halves of ASCII characters.
func (s *Content) utf16() (order unicode.Endianness, wide bool) {
	if s.HasPrefix("\xff\xfe") || s.HasPrefix("\xfe\xff") {
		return unicode.LittleEndian, !s.HasPrefix("\xff\xfe\x00\x00")
	}
	head := s.head(16)
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	order = unicode.LittleEndian
	if zeros[0] > 0 {
		order = unicode.BigEndian
	}
	return order, len(head) >= 4 && min(zeros[0], zeros[1]) == 0 && zeros[0]+zeros[1] >= len(head)/2
}

const saveAsCSV = "save the sheet as CSV (File > Save As > CSV UTF-8)"

// otherFiles says how to convert a file, by the bytes with which it starts.
var otherFiles = map[string][]string{
	`a Python pickle; export it as JSON Lines: pandas.DataFrame(pandas.read_pickle(FILE)).to_json("boards.jsonl", orient="records", lines=True)`: {
		"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05", "(lp0\n", "(dp0\n",
	},
	"a workbook or a zip archive; " + saveAsCSV + ", or unzip it":                                    {"PK\x03\x04"},
	"an Excel workbook; " + saveAsCSV:                                                                {"\xd0\xcf\x11\xe0"},
	"an encrypted Parquet file; write it again without encryption":                                   {"PARE\x15"},
	"an Arrow stream, as datasets' save_to_disk writes; export it with to_parquet or to_json":        {"\xff\xff\xff\xff"},
	`a NumPy array; export it as text: numpy.savetxt("boards.txt", a.reshape(len(a), -1), fmt="%d")`: {"\x93NUMPY"},
	"an Arrow file; export it as Parquet or JSON Lines":                                              {"ARROW1"},
	"a Git LFS pointer and not the data; fetch that with git lfs pull":                               {"version https://git-lfs"},
	"bzip2 data; unpack it with bunzip2":                                                             {"BZh9"},
	"xz data; unpack it with unxz":                                                                   {"\xfd7zXZ"},
}

func (s *Content) refuseBinary() error {
	for advice, starts := range otherFiles {
		if slices.ContainsFunc(starts, s.HasPrefix) {
			return errors.New("this is " + advice)
		}
	}
	head := s.head(512)
	if len(head) == 512 && string(head[257:262]) == "ustar" {
		return errors.New("this is a tar archive; unpack it and name the folder")
	}
	if controls(head) > 2+len(head)/16 && !bytes.HasPrefix(head, []byte("{")) {
		return errors.New("this is binary data, not text; export it as JSON Lines, CSV or Parquet")
	}
	return nil
}

// controls counts the bytes that text hardly ever holds.
func controls(head []byte) (n int) {
	for _, c := range head {
		if c < '\t' || '\r' < c && c < 0x1a {
			n++
		}
	}
	return n
}
