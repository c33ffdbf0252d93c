package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")

// TestDocs runs the console blocks of each page in order, in a folder that holds examples/.
// The lines after a "$ " command are its standard output, where a line "..." stands for any lines.
func TestDocs(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, "../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../examples")); err != nil {
				t.Fatal(err)
			}
			for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
				for _, step := range strings.Split("\n"+block[1], "\n$ ")[1:] {
					runDocumented(t, dir, step)
				}
			}
		})
	}
}

func runDocumented(t *testing.T, dir, step string) {
	t.Helper()
	line, shown, _ := strings.Cut(strings.ReplaceAll(step, "\\\n", " "), "\n")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "bash", "-c", line)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, environment, &stderr
	got, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, &stderr)
	}
	var pattern strings.Builder
	for want := range strings.Lines(shown) {
		want = strings.TrimSuffix(want, "\n")
		if want == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(want) + `\n`)
		}
	}
	if !regexp.MustCompile(`\A` + pattern.String() + `\z`).Match(got) {
		t.Errorf("%s printed\n%s\nand the page shows\n%s", line, got, shown)
	}
}
