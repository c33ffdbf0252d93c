//go:build unix

package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/fewest/fewest/producer"
)

func TestAHighPriorityPassesALowOneThatCameFirst(t *testing.T) {
	f := newFleet(t).startBroker()
	const boards = 20
	low := f.submit(strings.Repeat(endless, boards), "--timeout", "10ms", "--priority", "low")
	high := f.submit(strings.Repeat(endless, boards), "--timeout", "10ms", "--priority", "high")
	w := f.worker()
	w.await(&w.stderr, 2*boards, "gave_up")
	log := w.stderr.String()
	if before := strings.Count(log[:strings.LastIndex(log, high)], low); before > boards/2 {
		t.Errorf("%d of the low batch's %d boards went before the high batch's last", before, boards)
	}
}

func TestAWaitingRunAndStatusSayWhoHasTheThreads(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker("--slice", "1h") // so that the board keeps its thread, as a marble board would
	id := f.submit(string(head), "--name", "nightly", "--owner", "ada", "--priority", "high")
	// A chunk that is only delivered may yet be handed back, and the next batch would get the thread.
	var b producer.BatchStatus
	hasThread := func() bool {
		b = f.status(id).Batches[0]
		return b.Answered == 1000 && b.Threads == 1
	}
	eventually(t, "the last board has the thread", hasThread)
	f.awaitHeld(1)
	f.start("solve", writeFile(t, tableBoard)).logs(`waiting behind ` + id + ` \\"nightly\\" of ada \(high priority\)`)

	eventually(t, "the status is in", hasThread)
	if b.Name != "nightly" || b.Owner != "ada" || b.Priority != producer.High || b.SecondsLeft == nil || b.RowsPerSecond <= 0 ||
		b.Statuses["solved"]+b.Statuses["unsolvable"]+b.Statuses["over_limit"] != 1000 {
		t.Errorf("the status is %+v", b)
	}
	watch := f.start("status", "--watch")
	watch.await(&watch.stdout, 2, `running +1000/1001 .* nightly +ada +high +1 .* \d+ solved`)
	watch.await(&watch.stdout, 1, `running +0/1 .* \S+@\S+ +normal +0 `)
	watch.signal(os.Interrupt)
	if watch.wait() != 0 {
		t.Error("an interrupt is not how --watch ends")
	}
	var fields struct{ Batches []map[string]json.RawMessage }
	check(t, json.Unmarshal([]byte(f.run("", "status", "--json", id).stdout), &fields))
	for _, name := range []string{"name", "owner", "priority", "statuses", "seconds_left", "threads"} {
		if fields.Batches[0][name] == nil {
			t.Errorf("--json has no field %s", name)
		}
	}
}

func TestNamespacesAreSeparateFleets(t *testing.T) {
	f := newFleet(t).startBroker()
	plain := f.worker()
	id := f.submit(oneBoard, "--namespace", "team")
	waiting := f.start("results", id, "--namespace", "team")
	waiting.logs("no worker serves puzzle boards")
	f.start("results", id).exits(1, "no such batch")
	f.worker("--namespace", "team", "--name", "ours")
	waiting.solvesOneBoard()
	reply, err := f.connect().Request("fewest.ns.team.solve", []byte(oneBoard), patience)
	check(t, err)
	sameLines(t, string(reply.Data)+"\n", oneResult)
	if status := f.status(); len(status.Batches) != 0 || strings.Contains(plain.stderr.String(), `"result"`) {
		t.Errorf("the plain fleet has seen the other's work: %+v", status)
	}
	f.start("status", "--namespace", "a.b").exits(2, "is not a namespace")
}

func TestNoClientDeletesOthersBatchesByItsRetention(t *testing.T) {
	f := newFleet(t).startBroker()
	id := f.submit(oneBoard)
	f.worker("--retention", "1s").logs("kept the streams' limits")
	for _, args := range [][]string{{"status"}, {"results", id}, {"solve"}, {"submit"}} {
		if got := f.run(oneBoard, args[0], append(args[1:], "--retention", "1s")...); got.status != 0 || !strings.Contains(got.stderr, `"warn"`) {
			t.Errorf("%v gave %+v", args, got)
		}
	}
	eventually(t, "the batch has ended", func() bool { return !f.status(id).Batches[0].Expires.IsZero() })
	if b := f.status(id).Batches[0]; int(b.Expires.Sub(b.Created).Hours()) != 168 {
		t.Errorf("the batch is kept for %v", b.Expires.Sub(b.Created))
	}
}

func TestPartialResultsLeaveOutWhatIsMissing(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	id := f.submit(string(head))
	eventually(t, "all but one board are answered", func() bool { return f.status(id).Batches[0].Answered == 1000 })
	partial := f.run("", "results", id, "--partial")
	f.open()
	whole := f.run("", "results", id).stdout
	sameLines(t, partial.stdout, regexp.MustCompile(`.*"id":"table".*\n`).ReplaceAllString(whole, ""))
	if finished := f.run("", "results", id, "--partial"); partial.status != 3 || finished.status != 0 || finished.stdout != whole {
		t.Errorf("exit status %d with a row missing, and %d with none", partial.status, finished.status)
	}
}

func TestBrokerAndWorkersGiveTheBacklog(t *testing.T) {
	f := newFleet(t).startBroker("--metrics", "127.0.0.1:0")
	monitors := []*process{f.broker, f.worker("--kinds", "marble", "--metrics", "127.0.0.1:0")}
	expect := func(pattern string) {
		t.Helper()
		for _, p := range monitors {
			if status, body := p.get("/metrics"); status != http.StatusOK || !regexp.MustCompile("(?s)"+pattern).MatchString(body) {
				t.Errorf("%v lacks %q in %q", p.cmd.Args, pattern, regexp.MustCompile(`\nfewest_.*`).FindAllString(body, -1))
			}
		}
	}
	id := f.submit(strings.Repeat(endless, 10), "--timeout", "2s")
	expect(`\nfewest_backlog_seconds 20\n.*\nfewest_oldest_wait_seconds (0\.|[1-9])`)
	f.start("cancel", id).exits(0, "cancelled")
	expect(`\nfewest_backlog_seconds 0\n.*\nfewest_oldest_wait_seconds 0\n`)
}
