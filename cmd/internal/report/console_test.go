package report

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

// written returns what a console that takes its file for a terminal, or not, makes of a run.
func written(t *testing.T, terminal bool) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "console")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	c := &Console{file: file, terminal: terminal, erasable: terminal}
	for _, step := range []struct{ status, output string }{{"one", "a row\n"}, {"two", "half"}, {"three", " a row\n"}, {"four", ""}, {"", ""}} {
		c.Show(step.status)
		if _, err := io.WriteString(c, step.output); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheStatusLineKeepsClearOfOtherOutput(t *testing.T) {
	const erased = "\r\r\x1b[K"
	expect(t, written(t, true), "one"+erased+"a row\ntwo"+erased+"half a row\nfour"+erased)
	expect(t, written(t, false), "a row\nhalf a row\n")
}
