package read_test

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
)

type step struct {
	Name  string  `parquet:"name"`
	Costs []int32 `parquet:"costs,list"`
}

// A typed row has a column of each kind, in no alphabetical order.
type typed struct {
	Zed    uint64           `parquet:"zed"`
	Board  [][]int32        `parquet:"board,list"`
	ID     *string          `parquet:"id"`
	Small  int8             `parquet:"small"`
	Ratio  float32          `parquet:"ratio"`
	Score  float64          `parquet:"score"`
	OK     bool             `parquet:"ok"`
	Blob   []byte           `parquet:"blob"`
	Key    [16]byte         `parquet:"key,uuid"`
	Price  int64            `parquet:"price,decimal(2:12)"`
	Wide   [9]byte          `parquet:"wide,decimal(3:20)"`
	Day    int32            `parquet:"day,date"`
	At     time.Time        `parquet:"at,timestamp(microsecond)"`
	Spark  deprecated.Int96 `parquet:"spark"`
	Counts map[string]int64 `parquet:"counts"`
	Steps  []step           `parquet:"steps,list"`
	Bare   []string         `parquet:"bare"`
	Best   *step            `parquet:"best"`
}

func typedRows() []typed {
	return []typed{{
		Zed: math.MaxUint64, Board: [][]int32{{1, 0, 3}, {4, 2, 5}, {7, 8, 6}}, ID: new("é"), Small: -3, Ratio: 0.1, Score: math.Inf(-1),
		OK: true, Blob: []byte{0xff, 0}, Key: [16]byte{15: 1}, Price: -5, Wide: [9]byte(bytes.Repeat([]byte{0xff}, 9)), Day: 20000,
		At: time.Date(1969, 12, 31, 23, 59, 59, 1000, time.UTC), Spark: deprecated.Int96{5, 0, 2440589}, Counts: map[string]int64{"a": 1},
		Steps: []step{{"x", []int32{1, 2}}, {"y", nil}}, Bare: []string{"p", "q"}, Best: &step{"z", []int32{3}},
	}, {
		Board: [][]int32{{0, 1, 3}, {4, 2, 5}, {7, 8, 6}}, Score: 2, Blob: []byte("base64:"), At: time.Unix(0, 0), Spark: deprecated.Int96{2: 2440588},
	}}
}

func parquetOf[T any](tb testing.TB, rows []T, options ...parquet.WriterOption) string {
	tb.Helper()
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, options...); err != nil {
		tb.Fatal(err)
	}
	return file.String()
}

func openParquet(t *testing.T, content string) *parquet.File {
	t.Helper()
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

var toParquet = write.Options{Format: "parquet"}

func TestParquetInEveryWrapping(t *testing.T) {
	t.Parallel()
	file := parquetOf(t, typedRows(), parquet.MaxRowsPerRowGroup(1), parquet.Compression(&parquet.Zstd))
	for _, content := range []string{file, gzipped(file), zstded(file)} {
		expect(t, readAll(read.Options{}, save(t, content)), "é="+a, b)
		expect(t, readAll(read.Options{Stdin: strings.NewReader(content)}), "é="+a, b)
	}
}

func TestParquetAsJSON(t *testing.T) {
	t.Parallel()
	expect(t, lines(convert(t, parquetOf(t, typedRows()), true, write.Options{})),
		`{"zed":18446744073709551615,"board":[[1,0,3],[4,2,5],[7,8,6]],"id":"é","small":-3,"ratio":0.1,"score":"-Inf","ok":true,`+
			`"blob":"base64:/wA=","key":"00000000-0000-0000-0000-000000000001","price":-0.05,"wide":-0.001,"day":"2024-10-04",`+
			`"at":"1969-12-31T23:59:59.000001Z","spark":"1970-01-02T00:00:00.000000005","counts":{"a":1},`+
			`"steps":[{"name":"x","costs":[1,2]},{"name":"y","costs":[]}],"bare":["p","q"],"best":{"name":"z","costs":[3]},"fewest_index":0,…`,
		`{"zed":0,…"id":null,…"score":2.0,…"counts":{},"steps":[],"bare":[],"best":null,"fewest_index":1,…`)
}

func TestParquetKeepsTypesAndValues(t *testing.T) {
	t.Parallel()
	input := parquetOf(t, typedRows(), parquet.KeyValueMetadata("pandas", "{}"), parquet.KeyValueMetadata("ARROW:schema", "stale"))
	before, after := openParquet(t, input), openParquet(t, convert(t, input, true, toParquet))
	for i, field := range before.Root().Fields() {
		if kept := after.Root().Fields()[i]; kept.Name() != field.Name() || !parquet.EqualNodes(kept, field) {
			t.Errorf("%v became %v", field, kept)
		}
	}
	want, got := make([]parquet.Row, 2), make([]parquet.Row, 2)
	_, _ = before.RowGroups()[0].Rows().ReadRows(want)
	if n, err := after.RowGroups()[0].Rows().ReadRows(got); n != len(want) {
		t.Fatal(n, err)
	}
	for i := range want {
		if !got[i][:len(want[i])].Equal(want[i]) {
			t.Errorf("row %d was %+v\nand is %+v", i, want[i], got[i])
		}
	}
	if notes := after.Metadata().KeyValueMetadata; len(notes) != 1 || notes[0].Key != "pandas" {
		t.Errorf("the notes are %v", notes)
	}
}

func TestParquetTypesSuitEveryRow(t *testing.T) {
	t.Parallel()
	input := strings.Repeat(`{"n":1,"id":1,"board":[[1,0,3],[4,2,5],[7,8,6]],"m":{"z":null,"a":[]},"big":1}`+"\n", 2000) +
		`{"n":1.5,"id":"x","board":[[0,1,3],[4,2,5],[7,8,6]],"m":{"z":"t","a":[true]},"big":12345678901234567890,"late":{}}` + "\nbroken"
	output := convert(t, input, true, toParquet)
	schema := strings.Join(strings.Fields(openParquet(t, output).Schema().String()), " ")
	expect(t, []string{schema}, "message schema { optional double n; optional binary id (JSON); optional group board (LIST) {…int64 element…"+
		"optional group m { optional binary z (STRING); optional group a (LIST) {…boolean element…binary big (JSON); optional binary late (JSON); "+
		"optional binary fewest_rest (STRING); optional int64 fewest_index…")
	expect(t, lines(convert(t, output, true, write.Options{}))[1999:],
		`{"n":1.0,"id":1,"board":[[1,0,3],[4,2,5],[7,8,6]],"m":{"z":null,"a":[]},"big":1,"late":null,…`,
		`{"n":1.5,"id":"x","board":[[0,1,3],[4,2,5],[7,8,6]],"m":{"z":"t","a":[true]},"big":12345678901234567890,"late":{},…`,
		`{"n":null,…"previous_fewest_rest":"broken",…`)
}

func TestParquetShardsOfDifferentTypes(t *testing.T) {
	t.Parallel()
	type narrow struct {
		Board string `parquet:"board"`
		N     int8   `parquet:"n"`
		Only  bool   `parquet:"only"`
	}
	shards := []string{save(t, parquetOf(t, []narrow{{"103425786", 1, true}})), save(t, `{"board":"013425786","n":300}`)}
	output, err := pass(read.Options{Keep: true}, toParquet, shards...)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, lines(convert(t, output, true, write.Options{})), `{"board":"103425786","n":1,"only":true,…`, `{"board":"013425786","n":300,"only":null,…`)
}

func TestParquetWithAColumnForEachCell(t *testing.T) {
	t.Parallel()
	input := `{"a":1,"b":null,"c":3,"d":4,"e":2,"f":5,"g":7,"h":8,"i":6.0,"cost":3}`
	expect(t, readAll(read.Options{Stdin: strings.NewReader(convert(t, input, true, toParquet))}), a)
}

func TestParquetRowOverTheLimit(t *testing.T) {
	t.Parallel()
	type row struct {
		Notes []string `parquet:"notes,list"`
		Board string   `parquet:"board"`
	}
	long := strings.Repeat("x", 6<<20)
	file := parquetOf(t, []row{{nil, "103425786"}, {[]string{long, long, long, "y"}, "103425786"}, {[]string{"z"}, "013425786"}}, parquet.Compression(&parquet.Snappy),
		parquet.SkipPageBounds("notes", "list", "element"), parquet.SkipPageStatistics("notes", "list", "element"))
	expect(t, readAll(read.Options{}, save(t, file)), a, "!2 the record is larger than 16 MiB", b)
}

func TestParquetTooLargeToOpen(t *testing.T) {
	t.Parallel()
	type row struct {
		Board string `parquet:"board"`
	}
	file := []byte(parquetOf(t, []row{{"103425786"}}, parquet.DataPageVersion(1)))
	forged := format.PageHeader{UncompressedPageSize: 1 << 30, CompressedPageSize: 1 << 30}
	header, err := thrift.Marshal(new(thrift.CompactProtocol), &forged)
	if err != nil {
		t.Fatal(err)
	}
	copy(file[len("PAR1"):], header)
	expect(t, readAll(read.Options{}, save(t, string(file))), "error: …pages unpack to more than 96 MiB…")
	expect(t, readAll(read.Options{}, save(t, "PAR1\x00\x00\x00\x40PAR1")), "error: …footer is larger than 32 MiB…")
}

func TestDamagedParquet(t *testing.T) {
	t.Parallel()
	type row struct {
		Board string `parquet:"board"`
		N     []int  `parquet:"n,list"`
	}
	file := parquetOf(t, []row{{"103425786", []int{1}}, {"013425786", nil}})
	for at := 4; at < len(file); at++ {
		expect(t, readAll(read.Options{Stdin: strings.NewReader(file[:at])}), "error: the Parquet file is truncated…")
		got := readAll(read.Options{Stdin: strings.NewReader(file[:at] + string([]byte{file[at] ^ 0x04}) + file[at+1:]), Plan: read.Plan{BoardField: "board"}})
		if len(got) != 2 && (len(got) == 0 || !strings.HasPrefix(got[len(got)-1], "error: ")) {
			t.Errorf("damage at byte %d gave a short success: %q", at, got)
		}
	}
}
