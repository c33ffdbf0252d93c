//go:build unix

package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func awaitLines(t *testing.T, path string, n int) {
	t.Helper()
	eventually(t, "the output has grown", func() bool {
		text, _ := os.ReadFile(path) // it may not exist yet
		return bytes.Count(text, []byte("\n")) >= n
	})
}

// interrupted leaves an output that has the rows before the tableBoard.
func (f *fleet) interrupted(signal os.Signal, out string, args ...string) {
	f.t.Helper()
	cmd := command(f.t, append([]string{"solve", "-o", out}, args...)...)
	cmd.Env = append(cmd.Env, "FEWEST_CACHE_DIR="+f.cache)
	p := launch(f.t, cmd)
	if len(args) == 0 {
		p.feed(head)
	}
	awaitLines(f.t, out, 500)
	p.signal(signal)
	if signal == os.Kill {
		p.wait()
	} else {
		p.exits(130, "--resume")
	}
}

func TestResumeAfterAKillMidLine(t *testing.T) {
	for _, name := range []string{"out.jsonl", "out.csv"} {
		t.Run(name, func(t *testing.T) {
			f, dir := newFleet(t), t.TempDir()
			input, out, whole := writeFile(t, slices.Concat(head, tail)), filepath.Join(dir, name), filepath.Join(dir, "whole-"+name)
			f.interrupted(os.Kill, out, input)
			check(t, os.Truncate(out, int64(len(readFile(t, out))-7)))
			held := strings.Count(readFile(t, out), "\n") - strings.Count(name, "csv")

			got := run(t, "", "solve", input, "-o", out, "--resume", "--workers", "3", "--timeout", "1h", "--log-results")
			if solved := strings.Count(got.stderr, `"message":"result"`); got.status != 0 || solved != 6001-held {
				t.Errorf("exit status %d after solving %d rows; the file held %d of 6001", got.status, solved, held)
			}
			output(t, "", "solve", input, "-o", whole)
			sameLines(t, readFile(t, out), readFile(t, whole))
			if left, _ := filepath.Glob(out + "?*"); len(left) > 0 {
				t.Errorf("a finished run left %v", left)
			}
		})
	}
}

// The server would swallow chunks that came again under the ids they had.
func TestResumeAtOnceOnARestartedServer(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker("--workers", "2")
	input, out := writeFile(t, slices.Concat(head, tail)), filepath.Join(t.TempDir(), "out.jsonl")
	for range 2 {
		p := f.start("solve", input, "-o", out, "--resume")
		p.logs("reading")
		awaitLines(t, out, 500)
		p.kill()
	}
	f.broker.kill()
	f.startBroker().open()
	f.start("solve", input, "-o", out, "--resume").exits(0, "summary")
	matchesUndisturbed(t, readFile(t, out))
}

func TestResumeRefusesAnotherRun(t *testing.T) {
	f := newFleet(t)
	input, out := writeFile(t, slices.Concat(head, tail)), filepath.Join(t.TempDir(), "out.jsonl")
	f.interrupted(syscall.SIGINT, out, input)
	before := readFile(t, out) + readFile(t, out+".resume")
	for cause, args := range map[string][]string{
		"unfinished run": {input},
		"input differs":  {writeFile(t, slices.Concat(head, tail, tail)), "--resume"},
		"--goal":         {input, "--resume", "--goal", "first"},
		"--max-moves":    {input, "--resume", "--max-moves", "5"},
		"--notation":     {input, "--resume", "--notation", "tile"},
		"--keep":         {input, "--resume", "--keep"},
		"--states":       {input, "--resume", "--states"},
		"--output-form":  {input, "--resume", "--output-format", "csv"},
	} {
		got := run(t, "", append([]string{"solve", "-o", out}, args...)...)
		if got.status != 2 || !strings.Contains(got.stderr, cause) {
			t.Errorf("%v: exit status %d, and no word of %q in %s", args, got.status, cause, got.stderr)
		}
		if readFile(t, out)+readFile(t, out+".resume") != before {
			t.Fatalf("%v changed the files", args)
		}
	}
	output(t, "", "solve", input, "-o", out, "--force")
	matchesUndisturbed(t, readFile(t, out))
}

func TestResumeWithTheOutputAmongTheInputs(t *testing.T) {
	f := newFleet(t)
	dir := filepath.Dir(writeFile(t, slices.Concat(head, tail)))
	out := filepath.Join(dir, "out.jsonl")
	f.interrupted(os.Kill, out, dir)
	output(t, "", "solve", dir, "-o", out, "--resume")
	matchesUndisturbed(t, readFile(t, out))
}

func TestResumeRefusesOtherKeptColumns(t *testing.T) {
	t.Parallel()
	args := []string{"solve", "--keep", "--resume", "-o", filepath.Join(t.TempDir(), "out.csv")}
	p := start(t, args...)
	p.feed([]byte(strings.Repeat(oneBoard+"\n", 100))) // whose fields make the columns
	awaitLines(t, args[len(args)-1], 2)
	p.kill()
	got := run(t, oneBoard+"\n"+`{"board":"103425786","note":1}`+"\n", args...)
	if got.status != 2 || !strings.Contains(got.stderr, "--keep") {
		t.Errorf("got %+v", got)
	}
}

func TestResumeFromAPipe(t *testing.T) {
	f := newFleet(t)
	out := filepath.Join(t.TempDir(), "out.jsonl")
	f.interrupted(syscall.SIGTERM, out)
	if got := run(t, string(tail), "solve", "-o", out, "--resume"); got.status != 2 || !strings.Contains(got.stderr, "differs at row 1") {
		t.Errorf("another input: exit status %d, %s", got.status, got.stderr)
	}
	for range 2 { // the second finds the file finished
		output(t, string(head)+string(tail), "solve", "-o", out, "--resume")
		matchesUndisturbed(t, readFile(t, out))
	}
}
