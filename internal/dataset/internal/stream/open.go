// Package stream turns a file's bytes into UTF-8 text, whatever its compression
// and encoding, and hands that out in lines or pieces with bounded memory.
package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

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

// A Source is a file's content once it is decompressed.
type Source struct {
	*bufio.Reader
	// Compressed reports whether the file was.
	Compressed bool
	packed     *counter
	closers    []func()
}

// Open recognises gzip and zstd by content. It waits for no more of r than it
// takes to tell.
func Open(r io.Reader) (*Source, error) {
	s := &Source{packed: &counter{Reader: r}}
	s.Reader = bufio.NewReaderSize(s.packed, readSize)
	for range maxLayers {
		inner, err := s.decompressor()
		if err != nil {
			_ = s.Close() // it cannot fail
			return nil, err
		}
		if inner == nil {
			break
		}
		s.Reader, s.Compressed = bufio.NewReaderSize(inner, readSize), true
	}
	return s, nil
}

// decompressor returns nil if the content is not compressed.
func (s *Source) decompressor() (io.Reader, error) {
	switch {
	case s.HasPrefix("\x1f\x8b"):
		r, err := gzip.NewReader(s.Reader)
		return archive{r, "gzip"}, archiveError("gzip", err)
	case s.HasPrefix("\x28\xb5\x2f\xfd"), s.HasPrefix("\x50\x2a\x4d\x18"): // pzstd starts with a skippable frame
		r, err := zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err == nil {
			s.closers = append(s.closers, r.Close)
		}
		return archive{r, "zstd"}, archiveError("zstd", err)
	}
	return nil, nil //nolint:nilnil // no decompressor is needed
}

// HasPrefix reports whether the unread content starts with prefix. It reads on
// only while the answer is open.
func (s *Source) HasPrefix(prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if have, _ := s.Peek(n); string(have) != prefix[:n] {
			return false
		}
	}
	return true
}

// Close frees the decompressors.
func (s *Source) Close() error {
	for _, free := range s.closers {
		free()
	}
	return nil
}

// An archive names its format in its errors.
type archive struct {
	io.Reader
	format string
}

func (a archive) Read(p []byte) (int, error) {
	n, err := a.Reader.Read(p)
	return n, archiveError(a.format, err)
}

func archiveError(format string, err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s data is truncated", format)
	}
	return fmt.Errorf("cannot unpack the %s data: %w", format, err)
}

// Text returns the content as text, or says how to convert what is not.
func (s *Source) Text() (*Text, error) {
	if _, err := s.Peek(1); err != nil {
		return Of(nil, err), nil
	}
	text := &Text{src: s, guarded: s.Compressed}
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
func (s *Source) head(size int) []byte {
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
func (s *Source) utf16() (order unicode.Endianness, wide bool) {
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
	if zeros[0] > 0 {
		order = unicode.BigEndian
	} else {
		order = unicode.LittleEndian
	}
	return order, len(head) >= 4 && min(zeros[0], zeros[1]) == 0 && zeros[0]+zeros[1] >= len(head)/2
}

func (s *Source) refuseBinary() error {
	const (
		pickle   = `this is a Python pickle; export it as JSON Lines: pandas.DataFrame(pandas.read_pickle(FILE)).to_json("boards.jsonl", orient="records", lines=True)`
		workbook = "save the sheet as CSV (File > Save As > CSV UTF-8)"
	)
	for _, kind := range [...]struct{ magic, advice string }{
		{"\x80\x02", pickle},
		{"\x80\x03", pickle},
		{"\x80\x04", pickle},
		{"\x80\x05", pickle},
		{"(lp0\n", pickle},
		{"(dp0\n", pickle},
		{"PK\x03\x04", "this is a workbook or a zip archive; " + workbook + ", or unzip it"},
		{"\xd0\xcf\x11\xe0", "this is an Excel workbook; " + workbook},
		{"PARE\x15", "this is an encrypted Parquet file; write it again without encryption"},
		{"\xff\xff\xff\xff", "this is an Arrow stream, as datasets' save_to_disk writes; export it with to_parquet or to_json"},
		{"\x93NUMPY", `this is a NumPy array; export it as text: numpy.savetxt("boards.txt", a.reshape(len(a), -1), fmt="%d")`},
		{"ARROW1", "this is an Arrow file; export it as Parquet or JSON Lines"},
		{"version https://git-lfs", "this is a Git LFS pointer and not the data; fetch that with git lfs pull"},
		{"BZh9", "this is bzip2 data; unpack it with bunzip2"},
		{"\xfd7zXZ", "this is xz data; unpack it with unxz"},
	} {
		if s.HasPrefix(kind.magic) {
			return errors.New(kind.advice)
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
