package columnar

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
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

var (
	errTruncated  = errors.New("the Parquet file is truncated: it does not end with its footer")
	errHugeFooter = fmt.Errorf("the Parquet file's footer is larger than %d MiB; split the file", maxMetadata>>20)
	errHugePages  = fmt.Errorf("its pages unpack to more than %d MiB at once; write it with smaller pages or row groups", maxPages>>20)
)

// A File is an open Parquet file.
type File struct {
	file *parquet.File
	root *node
	wide func() (*parquet.File, error) // see widen
}

// Open reads a file's footer.
func Open(r io.ReaderAt, size int64) (_ *File, err error) {
	if err := checkFooter(r, size); err != nil {
		return nil, err
	}
	defer blame(&err)
	file, err := openFile(r, size)
	if err != nil {
		return nil, err
	}
	var p treeBuilder
	root := &node{form: object, children: p.fields(file.Root().Fields(), 0, 0)}
	if root.end = p.columns; root.end == 0 {
		return nil, errors.New("it has no columns")
	}
	return &File{file, root, sync.OnceValues(func() (*parquet.File, error) { return widen(file) })}, nil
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

// checkFooter looks at a file's end: the length of its footer, and Magic.
func checkFooter(r io.ReaderAt, size int64) error {
	var end struct {
		Length uint32
		Magic  [len(Magic)]byte
	}
	last := io.NewSectionReader(r, max(size-8, int64(len(Magic))), 8)
	if err := binary.Read(last, binary.LittleEndian, &end); err != nil || string(end.Magic[:]) != Magic {
		return errTruncated
	}
	if end.Length > maxMetadata {
		return errHugeFooter
	}
	return nil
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
func (f *File) Names() []string {
	names := make([]string, len(f.root.children))
	for i, child := range f.root.children {
		names[i] = string(child.name)
	}
	return names
}

// NumRows returns the number of rows that the footer states.
func (f *File) NumRows() int64 { return f.file.NumRows() }

// openGroup returns a cursor on each column of a row group. It refuses one that is too
// large to open, since the library would allocate whatever a page's header asks for.
func (f *File) openGroup(group int) ([]cursor, error) {
	var total int64
	in, cursors := bufio.NewReaderSize(nil, 512), make([]cursor, f.root.end)
	for i := range cursors {
		file, chunk := f.file, &f.file.Metadata().RowGroups[group].Columns[i].MetaData
		peak, deltas, err := f.scanChunk(in, chunk)
		if err != nil {
			return nil, err
		}
		if total += peak; total > maxPages {
			return nil, errHugePages
		}
		if cursors[i].widened = deltas && chunk.Type == format.Int32; cursors[i].widened {
			if file, err = f.wide(); err != nil {
				return nil, err
			}
		}
		cursors[i].pages = file.RowGroups()[group].ColumnChunks()[i].Pages()
	}
	return cursors, nil
}

// scanChunk returns the size of a chunk's dictionary and its largest page, and
// whether all its pages hold differences.
func (f *File) scanChunk(in *bufio.Reader, chunk *format.ColumnMetaData) (peak int64, deltas bool, err error) {
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	var dictionary, largest int64
	deltas = true
	section := io.NewSectionReader(f.file, start, chunk.TotalCompressedSize)
	for offset := int64(0); offset < section.Size(); {
		rest := io.NewSectionReader(section, offset, maxMetadata)
		in.Reset(rest)
		var header format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(in)).Decode(&header); err != nil {
			return 0, false, fmt.Errorf("a page's header is damaged or too large: %w", err)
		}
		read, _ := rest.Seek(0, io.SeekCurrent) // it cannot fail
		offset += read - int64(in.Buffered()) + int64(uint32(header.CompressedPageSize))
		deltas = deltas && max(header.DataPageHeader.V.Encoding, header.DataPageHeaderV2.V.Encoding) == format.DeltaBinaryPacked
		if header.Type == format.DictionaryPage {
			dictionary = max(dictionary, sizeOfPage(&header))
		} else {
			largest = max(largest, sizeOfPage(&header))
		}
	}
	return dictionary + largest, deltas, nil
}

func sizeOfPage(header *format.PageHeader) int64 {
	values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
	return int64(max(header.CompressedPageSize, header.UncompressedPageSize, 0)) + valueSize*int64(values)
}
