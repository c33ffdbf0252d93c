package columnar

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Magic starts and ends every Parquet file.
const Magic = "PAR1"

const (
	// maxPages is how much the pages that are open at once, one of each column,
	// may hold. The library needs twice that to decode them.
	maxPages = 96 << 20
	// maxMetadata bounds a page's header and the footer. It admits a hundred
	// thousand column chunks.
	maxMetadata = 32 << 20
	// valueSize allows for a value's levels and its place in a dictionary.
	valueSize = 4
)

// A File is an open Parquet file.
type File struct {
	file  *parquet.File
	root  *node
	total int64                         // rows
	wide  func() (*parquet.File, error) // see widen
}

// Open reads a file's footer.
func Open(r io.ReaderAt, size int64) (_ *File, err error) {
	var end [8]byte // the footer's length, and Magic
	if n, _ := r.ReadAt(end[:], max(size-8, int64(len(Magic)))); string(end[min(n, 4):n]) != Magic {
		return nil, errors.New("the Parquet file is truncated: it does not end with its footer")
	} else if binary.LittleEndian.Uint32(end[:]) > maxMetadata {
		return nil, fmt.Errorf("the Parquet file's footer is larger than %d MiB; split the file", maxMetadata>>20)
	}
	defer blame(&err)
	file, err := openFile(r, size)
	if err != nil {
		return nil, err
	}
	f := &File{file: file, root: newTree(group{parquet.Group{}, file.Root().Fields()})}
	f.wide = sync.OnceValues(func() (*parquet.File, error) { return widen(*file.Metadata()) })
	for _, group := range file.RowGroups() {
		f.total += max(group.NumRows(), 0)
	}
	if f.root.end == 0 {
		return nil, errors.New("it has no columns")
	} else if f.total < file.NumRows() {
		return nil, fmt.Errorf("it has %d rows, but its footer states %d", f.total, file.NumRows())
	}
	return f, nil
}

func openFile(r io.ReaderAt, size int64) (*parquet.File, error) {
	var codecs []compress.Codec
	for codec := format.Snappy; codec <= format.Lz4Raw; codec++ {
		codecs = append(codecs, emptyOr{parquet.LookupCompressionCodec(codec)})
	}
	return parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileCompressionCodecs(codecs...))
}

// emptyOr takes no bytes for no values, as some writers store a page of nulls.
type emptyOr struct{ compress.Codec }

func (c emptyOr) Decode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 {
		return dst[:0], nil
	}
	return c.Codec.Decode(dst, src)
}

// blame says whose fault an error is. It makes one of a panic, with which the
// library meets some kinds of damage.
func blame(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it is damaged: %v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("cannot read the Parquet file: %s", (*err).Error()) // not wrapped: it may be an io.EOF
	}
}

// Names lists the fields of a row.
func (f *File) Names() (names []string) {
	for _, child := range f.root.children {
		names = append(names, string(child.name))
	}
	return names
}

// NumRows returns the number of rows that the footer states.
func (f *File) NumRows() int64 { return f.total }

// openGroup returns a cursor on each column of a row group. It refuses one that is too
// large to open, since the library would allocate whatever a page's header asks for.
func (f *File) openGroup(group int) ([]cursor, error) {
	var total int64
	cursors := make([]cursor, f.root.end)
	for i, chunk := range f.file.RowGroups()[group].ColumnChunks() {
		metadata := &f.file.Metadata().RowGroups[group].Columns[i].MetaData
		peak, deltas, err := f.scanChunk(metadata)
		total += peak
		if err != nil {
			return nil, fmt.Errorf("a page's header is damaged or too large: %w", err)
		} else if total > maxPages {
			return nil, fmt.Errorf("its pages unpack to more than %d MiB at once; write it with smaller pages or row groups", maxPages>>20)
		}
		if deltas && metadata.Type == format.Int32 {
			wide, err := f.wide()
			if err != nil {
				return nil, err
			}
			chunk = wideChunk{wide.RowGroups()[group].ColumnChunks()[i].(*parquet.FileColumnChunk), f.file}
		}
		cursors[i].reader = parquet.NewColumnChunkValueReader(chunk)
	}
	return cursors, nil
}

// scanChunk returns the size of a chunk's dictionary and its largest page, and
// whether all its pages hold differences.
func (f *File) scanChunk(chunk *format.ColumnMetaData) (peak int64, deltas bool, err error) {
	pages := io.NewSectionReader(f.file, cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset), chunk.TotalCompressedSize)
	var dictionary, largest int64
	deltas = true
	for offset := int64(0); offset < pages.Size(); {
		rest := io.NewSectionReader(pages, offset, maxMetadata)
		in := bufio.NewReaderSize(rest, 512)
		var header format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(in)).Decode(&header); err != nil {
			return 0, false, err
		}
		read, _ := rest.Seek(0, io.SeekCurrent) // it cannot fail
		offset += read - int64(in.Buffered()) + int64(uint32(header.CompressedPageSize))

		v1, v2 := &header.DataPageHeader.V, &header.DataPageHeaderV2.V
		deltas = deltas && max(v1.Encoding, v2.Encoding) == format.DeltaBinaryPacked
		values := max(v1.NumValues, v2.NumValues, header.DictionaryPageHeader.V.NumValues)
		size := int64(max(header.CompressedPageSize, header.UncompressedPageSize, 0)) + valueSize*int64(values)
		if header.Type == format.DictionaryPage {
			dictionary = max(dictionary, size)
		} else {
			largest = max(largest, size)
		}
	}
	return dictionary + largest, deltas, nil
}

// widen opens a copy of a file's footer in which each column of 32-bit integers has 64.
//
// DuckDB takes the differences between such integers in 64 bits, so they can need
// 33, which the library misreads without a word. Pages of differences are alike for
// both widths. Read as 64 bits and spelled as 32, those of every writer come out right.
func widen(metadata format.FileMetaData) (*parquet.File, error) {
	metadata.Schema = slices.Clone(metadata.Schema)
	for i, element := range metadata.Schema {
		if element.Type.Valid && element.Type.V == format.Int32 {
			metadata.Schema[i] = format.SchemaElement{Type: thrift.New(format.Int64), Name: element.Name, RepetitionType: element.RepetitionType}
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &metadata)
	if err != nil {
		return nil, err
	}
	file := slices.Concat([]byte(Magic), binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), []byte(Magic))
	return openFile(bytes.NewReader(file), int64(len(file)))
}

// A wideChunk has its type from that footer, and its pages from the file itself.
type wideChunk struct {
	*parquet.FileColumnChunk
	file io.ReaderAt
}

func (c wideChunk) Pages() parquet.Pages { return c.PagesFrom(c.file) }
