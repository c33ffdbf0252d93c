// Package e2e tests the built binary as its users run it.
package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	// binary is the fewest that every test runs.
	binary string
	// environment has the binary on its PATH, a cache of its own, and no setting of the user's.
	environment []string
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "fewest-e2e-")
	if err == nil {
		defer os.RemoveAll(dir)
		err = build(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func build(dir string) error {
	if out, err := exec.Command("go", "build", "-o", dir, "../cmd/fewest").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	binary = filepath.Join(dir, "fewest")
	environment = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "FEWEST_") || strings.HasPrefix(entry, "NATS_")
	})
	environment = append(environment,
		"FEWEST_CACHE_DIR="+filepath.Join(dir, "cache"),
		"XDG_DATA_HOME="+filepath.Join(dir, "data"),     // where a broker has its store
		"XDG_CONFIG_HOME="+filepath.Join(dir, "config"), // where the nats CLI has its contexts
		"PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return nil
}

// command returns a run of the binary that is killed when the test ends.
func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env = slices.Clone(environment)
	return cmd
}

// An outcome is what a finished run left.
type outcome struct {
	stdout, stderr string
	status         int
}

// run runs the binary to its end.
func run(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := command(t, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// output returns the standard output of a run that must succeed.
func output(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	got := run(t, stdin, args...)
	if got.status != 0 {
		t.Fatalf("fewest %s: exit status %d\n%s", strings.Join(args, " "), got.status, got.stderr)
	}
	return got.stdout
}
