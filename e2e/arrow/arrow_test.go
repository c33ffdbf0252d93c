// Package arrow_test holds fewest's Parquet to a reader and writer that share no code
// with it. It is a module of its own, so that Arrow is no dependency of fewest.
package arrow_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

var (
	fewest = flag.String("fewest", "../../bin/fewest", "the binary to test")
	folder = flag.String("folder", "", "a folder of further Parquet files, with or without boards")
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// keep has fewest copy a file's records into Parquet, and returns the columns of that.
func keep(t *testing.T, input string, flags ...string) []column {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out.parquet")
	cmd := exec.Command(*fewest, append([]string{"solve", input, "--keep", "-o", output}, flags...)...)
	const someInvalid = 3
	if log, err := cmd.CombinedOutput(); err != nil && cmd.ProcessState.ExitCode() != someInvalid {
		t.Fatalf("%v: %s", err, log)
	}
	columns, err := readColumns(output)
	check(t, err)
	return columns
}

func TestRowsOfJSON(t *testing.T) {
	input, long := filepath.Join(t.TempDir(), "in.jsonl"), strings.Repeat("x", 5000)
	check(t, os.WriteFile(input, []byte(`{"board":[[1,0],[3,2]],"meta":{"ok":true},"n":1,"text":"`+long+`"}`+"\n"+
		`{"board":[[2,1],[3,0]],"meta":null,"n":2.5,"text":"é"}`+"\n"), 0o600))
	got := map[string]string{}
	for _, c := range keep(t, input) {
		got[c.path] = strings.Join(c.values, " ")
	}
	// Each value has its repetition and its definition.
	for path, want := range map[string]string{
		"board.list.element.list.element": "0/5/1 2/5/0 1/5/3 2/5/2 0/5/2 2/5/1 1/5/3 2/5/0",
		"meta.ok":                         "0/2/true 0/0/",
		"n":                               "0/1/1 0/1/2.5",
		"text":                            "0/1/" + long + " 0/1/é",
		"fewest_status":                   "0/1/solved 0/1/unsolvable",
		"fewest_length":                   "0/1/1 0/0/",
		"fewest_moves":                    "0/1/D 0/0/",
	} {
		if got[path] != want {
			t.Errorf("%s is %.100q, want %.100q", path, got[path], want)
		}
	}
}

func TestFilesOfArrowAreKept(t *testing.T) {
	codecs := compress.Codecs
	for _, codec := range []compress.Compression{codecs.Uncompressed, codecs.Snappy, codecs.Gzip, codecs.Zstd, codecs.Brotli, codecs.Lz4Raw} {
		for _, pages := range []parquet.DataPageVersion{parquet.DataPageV1, parquet.DataPageV2} {
			t.Run(fmt.Sprint(codec, "/", pages), func(t *testing.T) {
				checkKept(t, write(t, parquet.WithCompression(codec), parquet.WithDataPageVersion(pages)))
			})
		}
	}
}

func TestFilesOfTheFolderAreKept(t *testing.T) {
	if *folder == "" {
		t.Skip("there is no -folder")
	}
	paths, err := filepath.Glob(filepath.Join(*folder, "*.parquet"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("%s has no Parquet files (%v)", *folder, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkKept(t, path) })
	}
}

// checkKept compares each column's type, values and levels with those of its copy.
func checkKept(t *testing.T, input string) {
	t.Helper()
	got := keep(t, input, "--board-field", "1")
	want, err := readColumns(input)
	if err != nil {
		t.Skipf("Arrow reads the copy, but not the file: %v", err)
	}
	for i, c := range want {
		if i >= len(got) || got[i].path != c.path || got[i].kind != c.kind {
			t.Fatalf("column %s of type %s became %.100q", c.path, c.kind, got[min(i, len(got)-1)])
		}
		if !slices.Equal(got[i].values, c.values) {
			t.Errorf("%s was %.300q\nand is %.300q", c.path, fmt.Sprint(c.values), fmt.Sprint(got[i].values))
		}
	}
}

// write makes a file with boards, numbers as differences, and a column of nulls.
func write(t *testing.T, properties ...parquet.WriterProperty) string {
	t.Helper()
	const rows = 1000
	boards, numbers, present := make([]parquet.ByteArray, rows), make([]int32, rows), slices.Repeat([]int16{1}, rows)
	for i := range rows {
		boards[i], numbers[i] = parquet.ByteArray("103425786"), int32(uint32(i*i)*2654435761) // all over the range
	}
	leaf := func(name string, logical schema.LogicalType, physical parquet.Type) schema.Node {
		return schema.MustPrimitive(schema.NewPrimitiveNodeLogical(name, parquet.Repetitions.Optional, logical, physical, -1, -1))
	}
	root := schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, schema.FieldList{
		leaf("board", schema.StringLogicalType{}, parquet.Types.ByteArray),
		leaf("n", schema.NewIntLogicalType(32, true), parquet.Types.Int32),
		leaf("nothing", schema.NullLogicalType{}, parquet.Types.Int32),
	}, -1))
	properties = append(properties, parquet.WithDictionaryFor("n", false), parquet.WithEncodingFor("n", parquet.Encodings.DeltaBinaryPacked))
	var content bytes.Buffer
	w := file.NewParquetWriter(&content, root, file.WithWriterProps(parquet.NewWriterProperties(properties...)))
	group := w.AppendRowGroup()
	writeColumn(t, group, boards, present)
	writeColumn(t, group, numbers, present)
	writeColumn(t, group, []int32{}, make([]int16, rows))
	check(t, w.Close())
	path := filepath.Join(t.TempDir(), "in.parquet")
	check(t, os.WriteFile(path, content.Bytes(), 0o600))
	return path
}

func writeColumn[T any](t *testing.T, group file.SerialRowGroupWriter, values []T, definitions []int16) {
	t.Helper()
	chunk, err := group.NextColumn()
	check(t, err)
	w, ok := chunk.(interface {
		WriteBatch(values []T, definitions, repetitions []int16) (int64, error)
	})
	if !ok {
		t.Fatalf("%T takes no %T", chunk, values)
	}
	_, err = w.WriteBatch(values, definitions, nil)
	check(t, err)
}
