//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/sample"
)

// With littleMemory the middle row of retryInput gives up, whatever the machine's speed.
var (
	retryInput   = oneBoard + "\n" + string(sample.Lines(sample.New(1).Marble(20, 20, "RRRBO"))) + oneBoard + "\n"
	littleMemory = []string{"--search-memory", "1KB"}
)

func TestRetryReplacesTheRowsThatGaveUp(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"out.jsonl": {"--notation", "numbers"}, "out.csv": {"--keep", "--notation", "tile"}} {
		dir := t.TempDir()
		out, whole := filepath.Join(dir, name), filepath.Join(dir, "whole-"+name)
		solve := func(path string, more ...string) outcome {
			return run(t, "", append(append([]string{"solve", writeFile(t, retryInput), "-o", path}, flags...), more...)...)
		}
		solve(whole)
		if got := solve(out, littleMemory...); got.status != 3 {
			t.Fatalf("no row gave up: %+v", got)
		}
		before := readFile(t, out)

		// The summary and the exit status are of the file, not of the searches that checked it.
		if got := solve(out, "--resume"); got.status != 3 || !strings.Contains(got.stderr, `"gave_up":1`) || readFile(t, out) != before {
			t.Errorf("--resume alone gave %+v", got)
		}
		if got := solve(out, "--resume", "--retry", "--goal", "first"); got.status != 2 || readFile(t, out) != before {
			t.Errorf("another goal gave %+v", got)
		}
		if got := solve(out, "--resume", "--retry"); got.status != 0 {
			t.Errorf("--retry gave %+v", got)
		}
		sameLines(t, readFile(t, out), readFile(t, whole))

		if left, err := os.ReadDir(dir); err != nil || len(left) != 2 {
			t.Errorf("the folder holds %v (%v)", left, err)
		}

		// An answer is never replaced by a row that gives up, nor passed without a proof.
		if got := solve(out, append(littleMemory, "--resume", "--retry")...); got.status != 1 || !strings.Contains(got.stderr, "cannot confirm 1") {
			t.Errorf("a second --retry gave %+v", got)
		}
		sameLines(t, readFile(t, out), readFile(t, whole))
	}
}

func TestRetryFinishesAnUnfinishedFile(t *testing.T) {
	f, out := newFleet(t), filepath.Join(t.TempDir(), "out.jsonl")
	text := retryInput + string(head)
	input := writeFile(t, text)
	f.interrupted(os.Kill, out, append(littleMemory, input)...)
	if !strings.Contains(readFile(t, out), "gave_up") {
		t.Fatal("no row gave up")
	}
	output(t, "", "solve", input, "-o", out, "--resume", "--retry")
	sameLines(t, readFile(t, out), output(t, text, "solve"))
	if _, err := os.Stat(out + ".resume"); err == nil {
		t.Error("the file still counts as unfinished")
	}
}

func TestRetryOfASubmittedBatch(t *testing.T) {
	f := newFleet(t).startBroker()
	w := f.worker(littleMemory...)
	id := f.submit(retryInput)
	f.start("results", id).exits(3, `"gave_up":1`)
	w.signal(os.Interrupt)
	w.wait()

	f.start("retry", id, "--timeout", "1h").exits(0, `"rows":1,`)
	jobs, err := f.jetStream().Stream(t.Context(), "FEWEST_JOBS")
	check(t, err)
	job, err := jobs.GetLastMsgForSubject(t.Context(), "fewest.jobs.>")
	check(t, err)
	if job.Header.Get("Fewest-Timeout-Ms") != "3600000" || f.status(id).Batches[0].Answered != 2 {
		t.Errorf("the job has %v, and the status is %+v", job.Header, f.status(id))
	}
	f.worker()
	sameLines(t, f.run("", "results", id).stdout, output(t, retryInput, "solve"))
}
