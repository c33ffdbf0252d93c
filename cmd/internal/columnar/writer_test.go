package columnar

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/read/source"
)

// wideRow has this many fields, whose names no row with another number has.
func wideRow(number, fields int) string {
	var row strings.Builder
	for i := range fields {
		fmt.Fprintf(&row, `,"k%d_%d":%d`, number, i, i)
	}
	return `{"board":"103425786"` + row.String() + "}\n"
}

func convert(tb testing.TB, out io.Writer, rows string) {
	tb.Helper()
	w, err := NewWriter(out, nil, nil, nil)
	if err == nil {
		_, err = io.WriteString(w, rows)
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func TestFieldsPastTheLimitShareAColumn(t *testing.T) {
	const count, fields = 30, 100
	var rows strings.Builder
	for i := range count {
		rows.WriteString(wideRow(i, fields))
	}
	var out bytes.Buffer
	convert(t, &out, rows.String())
	file, err := Open(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	if names := file.Names(); len(names) != maxFields+1 || !slices.Contains(names, "fewest_rest") {
		t.Fatalf("there are %d columns", len(names))
	}
	var row source.Row
	for i, rows := 0, file.Rows(); i < count; i++ {
		if err := rows.Next(&row); err != nil {
			t.Fatal(err)
		}
		found := 0
		for _, field := range row.Fields {
			if string(field.Value) != "null" {
				found += strings.Count(string(field.Name)+string(field.Value), fmt.Sprintf("k%d_", i))
			}
		}
		if found != fields {
			t.Errorf("row %d has %d of its %d fields", i, found, fields)
		}
	}
}

// BenchmarkWideRows should show ten times the time for ten times the columns.
func BenchmarkWideRows(b *testing.B) {
	for _, fields := range []int{2000, 20000} {
		rows := strings.Repeat(wideRow(0, fields), 10)
		b.Run(fmt.Sprint(fields), func(b *testing.B) {
			for b.Loop() {
				convert(b, io.Discard, rows)
			}
		})
	}
}
