package read_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fewest/fewest/cmd/internal/read"
)

// A form is a file of testdata/*.txtar. Its lines after "=>" describe its
// records, with $a and so on for the usual boards. Options may follow the arrow.
type form struct {
	name, content string
	options       read.Options
	want          []string
}

func loadForms(tb testing.TB) (forms []form) {
	tb.Helper()
	boards := strings.NewReplacer("$a", a, "$b", b, "$c", c, "$d", d, "$first", first, "$m", m, "$n", n)
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, file := range txtar.Parse(archive).Files {
			content, rest, _ := strings.Cut(string(file.Data), "=>")
			lines := strings.Split(strings.TrimRight(boards.Replace(rest), "\n"), "\n")
			f := form{name: strings.TrimSuffix(filepath.Base(path), "txtar") + file.Name, content: content, want: lines[1:]}
			if err := json.Unmarshal([]byte("{"+lines[0]+"}"), &f.options); err != nil {
				tb.Fatal(f.name, err)
			}
			forms = append(forms, f)
		}
	}
	return forms
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.StatelessCompression)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

var zstdEncoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))

func zstded(text string) string { return string(zstdEncoder.EncodeAll([]byte(text), nil)) }

func wide(text string, low int) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		var pair [2]byte
		pair[low], pair[1-low] = byte(unit), byte(unit>>8)
		data = append(data, pair[:]...)
	}
	return string(data)
}

// disguises change a file's bytes and not what it says.
var disguises = map[string]func(string) string{
	"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"CR":               func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	"BOM":              func(text string) string { return "\ufeff" + text },
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"empty last lines": func(text string) string { return text + "\n \n" },
	"UTF-16LE":         func(text string) string { return wide(text, 0) },
	"UTF-16BE":         func(text string) string { return wide(text, 1) },
	"gzip":             gzipped,
	"zstd":             zstded,
}

func TestForms(t *testing.T) {
	t.Parallel()
	for _, f := range loadForms(t) {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			expect(t, readAll(f.options, save(t, f.content)), f.want...)
			for name, disguise := range disguises {
				if t.Failed() {
					return
				}
				f.options.Stdin = strings.NewReader(disguise(f.content))
				expect(t, readAll(f.options), f.want...)
				if t.Failed() {
					t.Log("with", name)
				}
			}
		})
	}
}
