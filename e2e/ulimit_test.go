package e2e

import (
	"bytes"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/sample"
)

// What a limit leaves depends on the cores and the build, so a tight one may be refused.
func TestUlimitsNeverEndInACrashDump(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux enforces these limits")
	}
	source := sample.New(1)
	many, large := sample.Lines(source.Mixed(50_000)...), sample.Lines(source.Marble(128, 128, "RRBBO"))
	for _, test := range []struct {
		limit string
		input []byte
		tight bool
	}{{"-d 150000", many, true}, {"-d 220000", many, true}, {"-v 2000000", large, true}, {"-d 1000000", many, false}} {
		cmd := command(t, "solve", "--timeout", "2s")
		shell, err := exec.LookPath("sh")
		check(t, err)
		cmd.Path, cmd.Args = shell, append([]string{"sh", "-c", "ulimit " + test.limit + `; exec "$@"`, "sh"}, cmd.Args...)
		var rows, log bytes.Buffer
		cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = bytes.NewReader(test.input), &rows, &log, append(cmd.Environ(), "GOMAXPROCS=2")
		_ = cmd.Run()
		refused := test.tight && cmd.ProcessState.ExitCode() == 1 && strings.Contains(log.String(), "raise it to")
		if !refused && bytes.Count(rows.Bytes(), []byte("\n")) != bytes.Count(test.input, []byte("\n")) {
			t.Errorf("ulimit %s: exit status %d and\n%.500s", test.limit, cmd.ProcessState.ExitCode(), &log)
		}
	}
}
