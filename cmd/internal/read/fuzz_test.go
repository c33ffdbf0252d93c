package read_test

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
)

// checkAnyInput reads whatever it is given. Each record must be a valid instance
// or say why not, be kept as one JSON object, and be the same at any timing.
func checkAnyInput(t *testing.T, content string, p read.Plan) {
	t.Helper()
	through := func(pipe io.Reader) (got []string) {
		err := each(nil, read.Options{Stdin: pipe, Plan: p, Keep: true}, func(_ *read.Reader, rec *producer.Row) {
			if (rec.Instance.Validate() == nil) == (rec.Invalid != "") || !utf8.Valid(rec.Note) || !json.Valid([]byte(finite.Replace(string(rec.Note)))) {
				t.Errorf("record %d is %+v", len(got), rec)
			}
			got = append(got, fmt.Sprint(rec.Line, rec.Invalid, rec.Instance.Cols), string(rec.Instance.Cells), string(rec.Instance.Goal), string(rec.ID), string(rec.Note))
		})
		return append(got, fmt.Sprint(err))
	}
	if whole, cut := through(io.MultiReader(strings.NewReader(content))), through(iotest.OneByteReader(strings.NewReader(content))); !slices.Equal(whole, cut) {
		t.Errorf("in one piece it gives %q, and byte by byte %q", whole, cut)
	}
}

// finite makes JSON of the numbers that only Python has.
var finite = strings.NewReplacer("NaN", "0", "Infinity", "0")

// fuzzForms starts from the forms whose names have a prefix.
func fuzzForms(f *testing.F, prefix string, p read.Plan) {
	f.Helper()
	for _, form := range loadForms(f) {
		if strings.HasPrefix(form.name, prefix) {
			f.Add(form.content)
		}
	}
	f.Fuzz(func(t *testing.T, content string) { checkAnyInput(t, content, p) })
}

func FuzzAnyFile(f *testing.F) {
	for _, disguise := range disguises {
		f.Add(disguise("id,board\né,103425786\n"))
	}
	fuzzForms(f, "", read.Plan{})
}

func FuzzParquet(f *testing.F) {
	f.Add(parquetOf(f, typedRows()))
	f.Add(convert(f, `{"board":[[1,0],[3,2]],"x":[1,"a"]}`, true, toParquet))
	fuzzForms(f, "parquet", read.Plan{Format: "parquet"})
}
