//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// releasedCommit is the release whose programs and stored files must keep working.
const releasedCommit = "9fcdf1e015aecfb2cb17e3e3fac0fe183bb05c26"

// releasedSource is where buildReleased unpacks that commit.
func releasedSource() string { return filepath.Join(filepath.Dir(binary), "released") }

// buildReleased returns the release's binary, or "" if the checkout lacks its commit.
var buildReleased = sync.OnceValues(func() (string, error) {
	if found := exec.Command("git", "cat-file", "-e", releasedCommit).Run() == nil; !found {
		return "", nil
	}
	const script = `mkdir "$2" && git -C .. archive "$1" | tar -x -C "$2" && go -C "$2" build -buildvcs=false ./cmd/fewest`
	if out, err := exec.Command("sh", "-c", script, "sh", releasedCommit, releasedSource()).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the release: %w: %s", err, out)
	}
	return filepath.Join(releasedSource(), "fewest"), nil
})

// A release runs the released binary, with a cache of its own.
type release struct {
	t           *testing.T
	path, cache string
}

func newRelease(t *testing.T) release {
	t.Helper()
	path, err := buildReleased()
	check(t, err)
	if path == "" {
		t.Skip("the git history lacks the release, so only its recorded bytes are tested")
	}
	return release{t, path, t.TempDir()}
}

func (r release) command(args ...string) *exec.Cmd {
	r.t.Helper()
	cmd := command(r.t, args...)
	cmd.Path, cmd.Env = r.path, append(cmd.Env, "FEWEST_CACHE_DIR="+r.cache)
	return cmd
}

func (r release) start(args ...string) *process {
	r.t.Helper()
	return launch(r.t, r.command(args...))
}

// output returns the standard output of a run that must finish.
func (r release) output(args ...string) string {
	r.t.Helper()
	return finishedOutput(r.t, r.command(args...))
}

// finishedOutput allows exit status 3, since the released input has invalid rows.
func finishedOutput(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	p := launch(t, cmd)
	if status := p.wait(); status != 0 && status != 3 {
		t.Fatalf("%v: exit status %d", cmd.Args, status)
	}
	return p.stdout.String()
}

func (r release) broker(address, store string, args ...string) *process {
	r.t.Helper()
	p := r.start(append([]string{"broker", "--listen", address, "--store", store}, args...)...)
	p.logs("broker ready")
	return p
}

func (r release) worker(address string) *process {
	r.t.Helper()
	p := r.start("worker", "--server", address, "--workers", "1", "--lease", "2s", "--name", "released")
	p.logs("worker ready")
	return p
}

func (r release) submit(address string, args ...string) string {
	r.t.Helper()
	return strings.TrimSpace(r.output(append([]string{"submit", "--server", address}, args...)...))
}

// stall makes a tableBoard wait until the test ends.
func (r release) stall() {
	r.t.Helper()
	gate := flock.New(filepath.Join(r.cache, "4x4-blank0-small.v1.tables.lock"))
	check(r.t, gate.Lock())
	r.t.Cleanup(func() { check(r.t, gate.Close()) })
}

// interrupt leaves a file that has the rows before the input's tableBoard.
func (r release) interrupt(input, out string, args ...string) {
	r.t.Helper()
	r.cache = r.t.TempDir()
	r.stall()
	text := readFile(r.t, input)
	before, _, _ := strings.Cut(text, tableBoard)
	p := r.start(append(args, "-o", out)...)
	p.feed([]byte(text)) // for a run that names no file
	awaitLines(r.t, out, strings.Count(before, "\n"))
	p.signal(os.Interrupt)
	p.exits(130, "--resume")
}
