package write

import (
	"strings"
	"testing"
)

func TestNoNameHoldsAnotherFormat(t *testing.T) {
	for _, c := range []struct{ path, asked, want string }{
		{"a.json", "", JSON},
		{"A.TSV", "", TSV},
		{"a.ndjson.gz", "", JSONLines},
		{"a.csv.ZST", CSV, CSV},
		{"a.pq", "", Parquet},
		{"", CSV, CSV},
		{"a.txt", "", JSONLines},
		{"run.2", NPZ, NPZ},
		{"a.gz", TSV, TSV},
		{"a.csv/b", "", JSONLines},
		{"a.json", JSONLines, "would hold jsonl"},
		{"a.csv.gz", TSV, "would hold tsv"},
		{"a.xlsx", "", "does not write .xlsx"},
		{"a.npy", NPZ, "does not write .npy"},
		{"a.csv.bz2", "", "does not write .bz2"},
		{"a.tar.gz", "", "does not write .tar"},
		{"a.csv.gz.gz", "", "does not write .gz"},
		{"a.parquet.gz", "", "leave out .gz"},
		{"a.zst", NPZ, "leave out .zst"},
	} {
		if got, err := FormatOf("-o", c.path, c.asked, Formats()); err == nil && got != c.want || err != nil && (len(c.want) < 10 || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %q (%v)", c, got, err)
		}
	}
}
