package e2e

import (
	"bytes"
	"compress/gzip"
	"io"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// flood yields start, then the filler for this many MiB, then end. Each piece passes through pack.
func flood(start, filler string, mebibytes int, end string, pack func(string) string) io.Reader {
	pieces, piece := []io.Reader{strings.NewReader(pack(start))}, pack(strings.Repeat(filler, 1<<20/len(filler)))
	for range mebibytes {
		pieces = append(pieces, strings.NewReader(piece))
	}
	return io.MultiReader(append(pieces, strings.NewReader(pack(end)))...)
}

func gzipMember(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestHostileSizesTakeLittleMemory(t *testing.T) {
	t.Parallel()
	const good, solved = `{"board":"103425786"}` + "\n", `\n.*"length":3`
	for name, test := range map[string]struct {
		input  io.Reader
		status int
		want   string
	}{
		"a long line":        {flood(`{"board":"`, "7", 400, "\"}\n"+good, strings.Clone), 3, `larger than 16 MiB.*` + solved},
		"a row of tiles":     {flood("", "1,", 15, "\n103425786", strings.Clone), 3, `too large.*` + solved},
		"endless nesting":    {flood("", "[\n", 400, "", strings.Clone), 2, `nests more than 64 deep`},
		"a billion rows":     {flood("1000000000 5\n", "#RO.#\n", 1, "", strings.Clone), 3, `promises 1000000000 rows`},
		"a bomb of one line": {flood(good, "7", 10_000, "", gzipMember), 2, `compression bomb`},
		"a bomb of no lines": {flood("", "\n", 10_000, "", gzipMember), 2, `compression bomb`},
		"a bomb of Parquet":  {flood("PAR1", "\x00", 10_000, "", gzipMember), 2, `compression bomb`},
	} {
		cmd := command(t, "solve", "--log-level", "error")
		cmd.Stdin = test.input
		printed, _ := cmd.CombinedOutput()
		if status := cmd.ProcessState.ExitCode(); status != test.status || !regexp.MustCompile(test.want).Match(printed) {
			t.Errorf("%s: exit status %d and\n%.500s", name, status, printed)
		}
		// On Linux a child's peak, in KiB, starts from its parent's.
		var own syscall.Rusage
		check(t, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
		if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok && runtime.GOOS == "linux" && usage.Maxrss > max(300<<10, own.Maxrss) {
			t.Errorf("%s took %d MiB", name, usage.Maxrss>>10)
		}
	}
}
