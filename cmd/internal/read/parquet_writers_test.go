package read_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
)

// These tests make the files that other writers do, by changing what a footer says.

func withFooter(t *testing.T, file string, change func(*format.FileMetaData)) string {
	t.Helper()
	metadata := openParquet(t, file).Metadata()
	change(metadata)
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), metadata)
	if err != nil {
		t.Fatal(err)
	}
	return file + string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))) + "PAR1"
}

// withFirstColumn gives the first column another type.
func withFirstColumn(t *testing.T, file string, physical format.Type, logical format.LogicalTypeValue) string {
	t.Helper()
	return withFooter(t, file, func(m *format.FileMetaData) {
		column := &m.Schema[1]
		*column = format.SchemaElement{Name: column.Name, RepetitionType: column.RepetitionType, TypeLength: column.TypeLength}
		column.Type, column.LogicalType.Value = thrift.New(physical), logical
		for _, group := range m.RowGroups {
			group.Columns[0].MetaData.Type = physical
		}
	})
}

func TestParquetDifferencesOf33Bits(t *testing.T) {
	t.Parallel()
	type row struct {
		ID    int64  `parquet:"id,delta"`
		Board string `parquet:"board"`
	}
	for signed, id := range map[bool]func(uint32) int64{
		true:  func(n uint32) int64 { return int64(int32(n)) },
		false: func(n uint32) int64 { return int64(n) },
	} {
		rows, want, rng := make([]row, 700), make([]string, 700), rand.New(rand.NewPCG(3, 3))
		for i := range rows {
			rows[i] = row{id(rng.Uint32()), "103425786"}
			want[i] = fmt.Sprint(rows[i].ID, "=", a)
		}
		for version := 1; version <= 2; version++ {
			file := parquetOf(t, rows, parquet.DataPageVersion(version), parquet.MaxRowsPerRowGroup(300))
			file = withFirstColumn(t, file, format.Int32, &format.IntType{BitWidth: 32, IsSigned: signed})
			expect(t, readAll(read.Options{}, save(t, file)), want...)
		}
	}
}

func TestParquetColumnOfNulls(t *testing.T) {
	t.Parallel()
	type row struct {
		Note  *int32 `parquet:"note"`
		Board string `parquet:"board"`
	}
	file := withFirstColumn(t, parquetOf(t, []row{{nil, "103425786"}}), format.Int32, new(format.NullType))
	output := convert(t, file, true, toParquet)
	footer := openParquet(t, output).Metadata()
	_, isNull := footer.Schema[1].LogicalType.Value.(*format.NullType)
	if chunk := footer.RowGroups[0].Columns[0].MetaData; !isNull || footer.Schema[1].Type.V != format.Int32 || chunk.Type != format.Int32 {
		t.Errorf("the column is %+v, and its chunk of type %d", footer.Schema[1], chunk.Type)
	}
	expect(t, lines(convert(t, output, true, write.Options{})), `{"note":null,"board":"103425786",…`)
}

func TestParquetHalfFloats(t *testing.T) {
	t.Parallel()
	type row struct {
		Score [2]byte `parquet:"score"`
		Board string  `parquet:"board"`
	}
	rows := []row{{[2]byte{0, 0x3e}, "103425786"}, {[2]byte{1, 0x80}, "103425786"}, {[2]byte{0, 0xfc}, "103425786"}}
	file := withFirstColumn(t, parquetOf(t, rows), format.FixedLenByteArray, new(format.Float16Type))
	output := convert(t, file, true, toParquet)
	for _, content := range []string{file, output} {
		expect(t, lines(convert(t, content, true, write.Options{})), `{"score":1.5,…`, `{"score":-5.9604645e-08,…`, `{"score":"-Inf",…`)
	}
	expect(t, []string{openParquet(t, output).Root().Fields()[0].Type().String()}, "FLOAT16")
}

func TestParquetInLZ4(t *testing.T) {
	t.Parallel()
	type row struct {
		Board string `parquet:"board,plain"`
	}
	rows := []row{{"103425786"}, {"103425786"}, {"103425786"}, {"013425786"}}
	file := parquetOf(t, rows, parquet.Compression(&parquet.Lz4Raw), parquet.DataPageVersion(1))
	legacy := withFooter(t, file, func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.Codec = format.Lz4 })
	expect(t, readAll(read.Options{}, save(t, legacy)), a, a, a, b)

	// No checksum may catch the damage first.
	header, err := thrift.Marshal(new(thrift.CompactProtocol), &format.PageHeader{
		UncompressedPageSize: 52, CompressedPageSize: 8, DataPageHeader: thrift.New(format.DataPageHeader{NumValues: 4}),
	})
	if err != nil {
		t.Fatal(err)
	}
	page := string(header) + strings.Repeat("\xff", 8)
	damaged := withFooter(t, "PAR1"+page+file[4+len(page):], func(m *format.FileMetaData) {
		m.RowGroups[0].Columns[0].MetaData.TotalCompressedSize = int64(len(page))
	})
	expect(t, readAll(read.Options{}, save(t, damaged)), "error: cannot read the Parquet file: …decompressing…")
}

func TestParquetPageOfNullsWithNoBytes(t *testing.T) {
	t.Parallel()
	type row struct {
		Board *string `parquet:"board,plain"`
	}
	const levels = "\x02\x00" // one null
	header, err := thrift.Marshal(new(thrift.CompactProtocol), &format.PageHeader{
		Type: format.DataPageV2, UncompressedPageSize: 2, CompressedPageSize: 2,
		DataPageHeaderV2: thrift.New(format.DataPageHeaderV2{NumValues: 1, NumNulls: 1, NumRows: 1, DefinitionLevelsByteLength: 2}),
	})
	if err != nil {
		t.Fatal(err)
	}
	page, file := string(header)+levels, parquetOf(t, []row{{}}, parquet.Compression(&parquet.Snappy))
	file = withFooter(t, "PAR1"+page+file[4+len(page):], func(m *format.FileMetaData) {
		m.RowGroups[0].Columns[0].MetaData.TotalCompressedSize = int64(len(page))
	})
	expect(t, readAll(read.Options{}, save(t, file)), "!1 the board is null")
}

func TestLongValuesStayOutOfTheFooter(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 100_000)
	input := strings.Repeat(`{"text":"`+long+`","list":["`+long+`"],"board":"103425786"}`+"\n", 5)
	output := convert(t, input, true, toParquet)
	if size := binary.LittleEndian.Uint32([]byte(output[len(output)-8:])); size > 10_000 {
		t.Errorf("the footer has %d bytes", size)
	}
	for i, chunk := range openParquet(t, output).Metadata().RowGroups[0].Columns[:3] {
		if indexed := chunk.ColumnIndexOffset != 0; indexed != (i == 2) {
			t.Errorf("%s has an index: %t", chunk.MetaData.PathInSchema, indexed)
		}
	}
	expect(t, lines(convert(t, output, true, write.Options{}))[4:], `{"text":"`+long+`","list":["`+long+`"],"board":"103425786",…`)
}

func TestParquetNoteWithoutAValue(t *testing.T) {
	t.Parallel()
	type row struct {
		Board string `parquet:"board"`
	}
	file := parquetOf(t, []row{{"103425786"}}, parquet.KeyValueMetadata("key", "value"))
	// In the footer's encoding the value is a field of its own, which some writers leave out.
	const field = "\x18\x05value"
	length := binary.LittleEndian.Uint32([]byte(file[len(file)-8:])) - uint32(len(field))
	before, after, found := strings.Cut(file[:len(file)-8], field)
	if !found {
		t.Fatal("the footer has no such field")
	}
	expect(t, readAll(read.Options{}, save(t, before+after+string(binary.LittleEndian.AppendUint32(nil, length))+"PAR1")), a)
}
