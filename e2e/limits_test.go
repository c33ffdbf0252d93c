//go:build unix

package e2e

// These tests use servers with the limits and permissions that hosted ones have.

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

// account returns a configuration in which every client is one user.
func account(limits, permissions string) string {
	return fmt.Sprintf("accounts {A {jetstream {%s}, users: [{user: me, permissions {%s}}]}}\nno_auth_user: me", limits, permissions)
}

// shows waits until a worker's health and the fleet's status have these words.
func (f *fleet) shows(w *process, words string) {
	f.t.Helper()
	eventually(f.t, "the refusal shows", func() bool {
		status, body := w.get("/healthz")
		return status == http.StatusServiceUnavailable && strings.Contains(body, words) && strings.Contains(f.run("", "status").stdout, words)
	})
}

// slowMarble needs another consumer than oneBoard does.
var slowMarble = string(sample.Lines(sample.New(1).Marble(12, 12, "RRRBBO")))

func TestAWorkerThatIsRefusedSaysSoAndEndsTheRun(t *testing.T) {
	for advice, prepare := range map[string]func(*fleet){
		"max_consumers": func(f *fleet) {
			f.startStock(account("max_consumers: 1", ""))
			f.submit(oneBoard) // makes the streams
			_, err := f.jetStream().CreateConsumer(f.t.Context(), "FEWEST_JOBS", jetstream.ConsumerConfig{
				Durable: "other", FilterSubject: "fewest.jobs.puzzle.quick.>",
			})
			check(f.t, err)
		},
		"delete the consumer": func(f *fleet) {
			f.startStock("")
			f.submit(oneBoard) // makes the streams
			_, err := f.jetStream().CreateConsumer(f.t.Context(), "FEWEST_JOBS", jetstream.ConsumerConfig{Durable: "stranger"})
			check(f.t, err)
		},
	} {
		t.Run(advice, func(t *testing.T) {
			f := newFleet(t)
			prepare(f)
			w := f.worker("--metrics", "127.0.0.1:0")
			p := f.start("solve", writeFile(t, slowMarble))
			f.shows(w, advice)
			p.exits(1, `"level":"error".*`+advice)
			loggedOnce(t, w, "consumer marble-slow")
		})
	}
}

func TestDenialsEndARunWithThePermissionsToGive(t *testing.T) {
	f := newFleet(t)
	users := map[string]string{
		"api":     `publish {deny: ["$JS.API.>"]}`,
		"reads":   `publish {deny: ["$JS.API.STREAM.MSG.GET.>"]}`,
		"pulls":   `publish {deny: ["$JS.API.CONSUMER.MSG.NEXT.>"]}`,
		"jobs":    `publish {deny: ["fewest.fleet.*.jobs.>"]}`,
		"inboxes": `subscribe {deny: ["_INBOX.>"]}`,
	}
	config := ""
	for user, permissions := range users {
		config += fmt.Sprintf("{user: %s, password: p, permissions {%s}}\n", user, permissions)
	}
	f.startStock("authorization {users: [" + config + "]}")
	var runs []*process
	for user := range users {
		runs = append(runs, f.start("solve", writeFile(t, oneBoard), "--user", user, "--password", "p"))
	}
	for _, p := range runs {
		p.exits(1, `"level":"error".*denies a permission.*Permissions Violation.*let the user publish to`)
	}
}

func TestCallersCanMatchARefusal(t *testing.T) {
	for config, want := range map[string][2]error{
		account("max_streams: 2", ""):                {producer.ErrLimit, worker.ErrLimit},
		account("", `publish {deny: ["$JS.API.>"]}`): {producer.ErrDenied, worker.ErrDenied},
	} {
		t.Run(want[0].Error(), func(t *testing.T) {
			f := newFleet(t)
			f.startStock(config)
			if _, err := producer.New(t.Context(), f.connect(), producer.Config{}); !errors.Is(err, want[0]) {
				t.Errorf("a producer got %v", err)
			}
			if _, err := worker.New(t.Context(), f.connect(), worker.Config{}); !errors.Is(err, want[1]) {
				t.Errorf("a worker got %v", err)
			}
		})
	}
}

func TestTheDocumentedLimitsAndPermissionsAreEnough(t *testing.T) {
	f := newFleet(t)
	f.open()
	config := regexp.MustCompile("(?s)```hcl\n(.*?)```").FindStringSubmatch(readFile(t, "../docs/server.md"))[1]
	f.broker = startStock(t, f.address, fmt.Sprintf("jetstream {store_dir: %q, limits {max_request_batch: 50, max_ack_pending: 1}}\n%s", f.store, config))
	f.address = "fewest:secret@" + f.address
	input := string(head) + string(tail)
	ids := []string{f.submit(input), f.submit(input, "--priority", "high")}
	f.start("cancel", ids[0]).exits(0, "cancelled")
	f.start("retry", ids[0]).exits(0, "queued again")
	w := f.worker("--metrics", "127.0.0.1:0", "--log-results=false")
	matchesUndisturbed(t, f.run(input, "solve").stdout)
	for _, id := range ids {
		matchesUndisturbed(t, f.run("", "results", id).stdout)
		f.start("delete", id).exits(0, "deleted")
	}
	if status, body := w.get("/healthz"); status != http.StatusOK || strings.Contains(f.broker.stderr.String(), "Violation") {
		t.Errorf("the worker's health is %d: %s", status, body)
	}
}

func TestABoardLargerThanAMessageFailsAlone(t *testing.T) {
	f := newFleet(t)
	f.open()
	f.startStock("max_payload: 16KB")
	f.worker()
	input := oneBoard + "\n" + string(sample.Lines(sample.New(1).Marble(128, 128, "RBO"))) + string(head)
	for _, got := range []outcome{f.run(input, "solve"), f.run("", "results", f.submit(input))} {
		rows := strings.SplitAfter(got.stdout, "\n")
		if got.status != 3 || len(rows) != 1004 || rows[0] != oneResult || !strings.Contains(rows[1], "max_payload") || strings.Count(got.stdout, "failed") != 1 {
			t.Errorf("exit status %d with %d rows: %.400s\n%s", got.status, len(rows)-1, got.stdout, got.stderr)
		}
	}
}
