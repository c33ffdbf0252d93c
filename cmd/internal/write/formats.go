package write

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// The values of Options.Format.
const (
	JSONLines = "jsonl"
	JSON      = "json" // one array
	CSV       = "csv"
	TSV       = "tsv"
	Parquet   = "parquet"
	NPZ       = "npz"
)

// Formats lists the values of Options.Format.
func Formats() []string { return []string{JSONLines, JSON, CSV, TSV, Parquet, NPZ} }

func isTable(format string) bool  { return format == CSV || format == TSV }
func isBinary(format string) bool { return format == Parquet || format == NPZ }

// otherEndings has the endings of Formats that differ from their names.
var otherEndings = map[string]string{"ndjson": JSONLines, "jsonlines": JSONLines, "tab": TSV, "pq": Parquet, "parq": Parquet}

// foreignEndings name formats too, so a file with one must hold that. An ending such as .txt, .out or .2 promises nothing.
const foreignEndings = "xlsx xlsm xlsb xls ods numbers psv " +
	"npy pkl pickle joblib pt pth safetensors h5 hdf5 hdf nc mat rds rdata dta sav " +
	"arrow feather ipc orc avro msgpack cbor bson pb tfrecord sqlite sqlite3 db duckdb sql " +
	"xml html htm yaml yml toml ini json5 md markdown rst tex pdf doc docx rtf ipynb xsb sok pddl " +
	"svg png jpg jpeg gif webp eps zip tar tgz 7z rar gz gzip zst zstd bz2 xz lz4 lzma br"

// NamedFormat returns the format that a file's ending names, before any .gz or .zst, or "".
func NamedFormat(path string) string {
	ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(path, CompressionOf(path))), "."))
	if ending = cmp.Or(otherEndings[ending], ending); slices.Contains(Formats(), ending) || slices.Contains(strings.Fields(foreignEndings), ending) {
		return ending
	}
	return ""
}

// FormatOf returns the format of a file that a flag names: that of its ending, or else the one
// that was asked for, or else the first choice. It refuses a name that would hold another format than it says.
func FormatOf(flag, path, asked string, choices []string) (string, error) {
	named := NamedFormat(path)
	format := cmp.Or(named, asked, choices[0])
	switch {
	case named != "" && !slices.Contains(choices, named):
		return "", fmt.Errorf("%s %s: fewest does not write .%s there; end the name in .%s", flag, path, named, strings.Join(choices, ", ."))
	case named != "" && asked != "" && asked != named:
		return "", fmt.Errorf("%s %s would hold %s and not what its ending says; change the name or leave out --output-format", flag, path, asked)
	case isBinary(format) && CompressionOf(path) != "":
		return "", fmt.Errorf("%s %s: %s is compressed within, so leave out %s", flag, path, format, CompressionOf(path))
	}
	return format, nil
}

// CompressionOf returns the ending for which a file of this name is compressed, or "".
func CompressionOf(path string) string {
	if ending := filepath.Ext(path); strings.EqualFold(ending, ".gz") || strings.EqualFold(ending, ".zst") {
		return ending
	}
	return ""
}

// Compress returns a writer to w that compresses if the name says so. Closing it leaves w open.
func Compress(w io.Writer, path string) io.WriteCloser {
	switch strings.ToLower(CompressionOf(path)) {
	case ".gz":
		return gzip.NewWriter(w)
	case ".zst":
		compressor, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) // only a wrong option fails
		return compressor
	}
	return uncompressed{w}
}

type uncompressed struct{ io.Writer }

func (uncompressed) Close() error { return nil }
