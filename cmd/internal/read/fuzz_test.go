package read_test

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

// checkAnyInput reads whatever it is given. Each record must be a valid instance
// or say why not, be the same at any timing, and be written back as one line of JSON.
func checkAnyInput(t *testing.T, content, format string) {
	t.Helper()
	through := func(pipe io.Reader) []string {
		return readAll(read.Options{Stdin: pipe, Plan: read.Plan{Format: format}})
	}
	if whole, cut := through(io.MultiReader(strings.NewReader(content))), through(iotest.OneByteReader(strings.NewReader(content))); !slices.Equal(whole, cut) {
		t.Errorf("in one piece it gives %q, and byte by byte %q", whole, cut)
	}
	records := 0
	_ = each(nil, read.Options{Stdin: strings.NewReader(content), Plan: read.Plan{Format: format}}, func(_ *read.Reader, rec *producer.Row) {
		records++
		if (rec.Instance.Validate() == nil) == (rec.Invalid != "") {
			t.Errorf("record %d is %+v", records, rec)
		}
	})
	output, _ := pass(read.Options{Stdin: strings.NewReader(content), Plan: read.Plan{Format: format}, Keep: true}, write.Options{})
	if strings.Count(output, "\n") != records {
		t.Errorf("%d records became %q", records, output)
	}
	for line := range strings.Lines(strings.NewReplacer("NaN", "0", "Infinity", "0").Replace(output)) {
		if !json.Valid([]byte(line)) || !utf8.ValidString(line) {
			t.Errorf("wrote %q", line)
		}
	}
}

func fuzzForms(f *testing.F, family, format string) {
	f.Helper()
	for _, form := range loadForms(f) {
		if strings.HasPrefix(form.name, family) {
			f.Add(form.content)
		}
	}
	f.Fuzz(func(t *testing.T, content string) { checkAnyInput(t, content, format) })
}

func FuzzJSON(f *testing.F)  { fuzzForms(f, "json", "json") }
func FuzzTable(f *testing.F) { fuzzForms(f, "table", "csv") }
func FuzzText(f *testing.F)  { fuzzForms(f, "text", "text") }

func FuzzLevels(f *testing.F) { fuzzForms(f, "doubts.levels", "levels") }

func FuzzAnyFile(f *testing.F) {
	for _, disguise := range disguises {
		f.Add(disguise("id,board\né,103425786\n"))
	}
	fuzzForms(f, "", "")
}

func FuzzParquet(f *testing.F) {
	f.Add(parquetOf(f, typedRows()))
	f.Add(convert(f, `{"board":[[1,0],[3,2]],"x":[1,"a"]}`, true, toParquet))
	f.Fuzz(func(t *testing.T, content string) { checkAnyInput(t, content, "parquet") })
}
