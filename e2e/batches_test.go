//go:build unix

package e2e

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/fewest/fewest/producer"
)

func (f *fleet) submit(input string, args ...string) string {
	f.t.Helper()
	got := f.run(input, "submit", args...)
	if got.status != 0 || strings.Count(got.stdout, "\n") != 1 {
		f.t.Fatalf("submit: %+v", got)
	}
	return strings.TrimSpace(got.stdout)
}

func TestBatchOutlivesItsProducerAndTheBroker(t *testing.T) {
	f := newFleet(t).startBroker()
	id := f.submit(string(slices.Concat(head, tail)))
	status := f.status()
	if b := status.Batches; len(b) != 1 || b[0].ID != id || b[0].State != producer.Running || b[0].Rows != 6001 || b[0].Answered != 0 ||
		status.Queue["puzzle.slow"] != 1 || len(status.Workers) != 0 {
		t.Errorf("with no worker, the status is %+v", status)
	}

	f.broker.kill()
	f.startBroker().worker("--name", "only")
	waiting := f.start("results", id)
	waiting.await(&waiting.stdout, 500, `\n`)
	f.open()
	waiting.exits(0, "summary")
	matchesUndisturbed(t, waiting.stdout.String())

	f.broker.signal(syscall.SIGTERM)
	f.broker.wait()
	matchesUndisturbed(t, f.startBroker().run("", "results", id).stdout)
	if text := f.run("", "status", id).stdout; !strings.Contains(text, "finished  6001/6001") {
		t.Errorf("the status is\n%s", text)
	}
}

func TestResultsSendsAgainWhatTheServerLost(t *testing.T) {
	f := newFleet(t).startBroker()
	f.open()
	id := f.submit(string(slices.Concat(head, tail)))
	check(t, f.jetStream().DeleteStream(t.Context(), "FEWEST_JOBS"))
	f.worker()
	matchesUndisturbed(t, f.run("", "results", id).stdout)
}

func TestSubmitKeepsInvalidRowsAndTheOutputFlags(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	const input = `{"id":"a","board":"103425786"}` + "\n" + `{"id":"b","board":"113425786"}` + "\n"
	for _, flags := range [][]string{
		{"--notation", "tile", "--states", "--output-format", "csv"}, {"--keep"}, {"--keep", "--output-format", "csv"},
	} {
		got, want := f.run("", "results", f.submit(input, flags...)), run(t, input, append([]string{"solve"}, flags...)...)
		if got.status != 3 || want.status != 3 || got.stdout != want.stdout {
			t.Errorf("with %q results gave %+v, and solve %+v", flags, got, want)
		}
	}
}

func TestABatchGoesByItsFilesNameUntilItIsDeleted(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	id := f.submit("", "../examples/boards.jsonl")
	want := output(t, "", "solve", "../examples/boards.jsonl")
	for _, name := range []string{"boards.jsonl", id[len(id)-6:]} {
		if got := f.run("", "results", name); got.stdout != want {
			t.Errorf("results %s gave %+v", name, got)
		}
		f.start("cancel", name).exits(0, "nothing to stop")
	}
	f.submit("", "../examples/boards.jsonl")
	f.start("delete", "boards.jsonl").exits(2, "fits 2 batches")
	f.start("delete", id).exits(0, "deleted")
	f.start("results", id).exits(1, "no such batch")
}

func TestCancelFreesTheWorkerAndEndsTheWait(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	id := f.submit(string(head))
	waiting := f.start("results", id)
	waiting.await(&waiting.stdout, 500, `\n`)
	f.awaitHeld(1)
	f.start("cancel", id).exits(0, "cancelled")
	waiting.exits(1, "the batch was cancelled")
	eventually(t, "the worker is idle", func() bool {
		status := f.status(id)
		return len(status.Workers) == 1 && status.Workers[0].Busy == 0 && len(status.Queue) == 0 &&
			status.Batches[0].State == producer.Cancelled
	})
}

func TestExpiredAndUnknownBatchesSaySo(t *testing.T) {
	f := newFleet(t).startBroker("--retention", "2s")
	f.worker()
	id := f.submit(oneBoard)
	eventually(t, "nothing is left of the batch", func() bool {
		status := f.status()
		return len(status.Batches) == 0 && len(status.Queue) == 0
	})
	for _, command := range []string{"results", "status", "cancel"} {
		f.start(command, id).exits(1, "the batch has expired")
		f.start(command, "no-such-id").exits(1, "no such batch")
	}
}
