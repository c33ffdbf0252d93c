//go:build unix

package e2e

// The clients here know only "One row", "A batch" and "Encoding" of docs/protocol.md
// as release 7a4a16c has them, and must never learn more.

import (
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/sample"
)

func TestAProducerOfTheReleasedProtocol(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker("--name", "new")
	js := f.jetStream()
	for _, lane := range []string{"quick", "brief", "slow"} {
		batch := "Mine_" + lane
		_, err := js.PublishMsg(t.Context(), &nats.Msg{
			Subject: "fewest.jobs.puzzle." + lane + "." + batch + ".my-tag",
			Header:  nats.Header{"Fewest-Version": {"1"}, "Fewest-Reply": {"fewest.results." + batch}, "Fewest-Timeout-Ms": {"0"}},
			Data:    []byte("\x00\x00\x01\x03\x03\x09\x01\x00\x03\x04\x02\x05\x07\x08\x06\x00\x00"),
		})
		check(t, err)
		reply := f.replies("fewest.results." + batch)()
		if header := reply.Headers(); string(reply.Data()) != "\x00\x01\x00\x03DRD" || header.Get("Fewest-Version") != "1" || header.Get("Fewest-Worker") != "new" {
			t.Errorf("the reply in lane %s is %q, with %v", lane, reply.Data(), header)
		}
	}
}

// A client takes a row for lost if it has no result and no job with its tag is left.
func TestAJobOfTheReleasedProtocolStaysUntilItIsAnswered(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	const cells = "\x00\x08\x0b\x02\x0c\x0a\x06\x03\x07\x05\x0f\x0e\x09\x01\x04\x0d" // of tableBoard
	f.publishJob("fewest.jobs.puzzle.slow.mine.tag", "fewest.results.mine", "1",
		slices.Concat(task(0, 1, 3, 3, threeMoves, "", 0), task(1, 1, 4, 4, cells, "", 0), task(2, 1, 3, 3, threeMoves, "", 0)))
	f.results(1)
	jobs, err := f.jetStream().Stream(t.Context(), "FEWEST_JOBS")
	check(t, err)
	info, err := jobs.Info(t.Context(), jetstream.WithSubjectFilter("fewest.jobs.*.*.mine.tag"))
	check(t, err)
	if len(info.State.Subjects) == 0 {
		t.Error("a row is unanswered, and no job with its tag is left")
	}
	f.open()
	if got := f.results(3); got[1].status != 1 || got[2].text != "DRD" {
		t.Errorf("got %v", got)
	}
}

func TestAClientOfTheReleasedProtocolGetsEveryStatus(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	endless := string(sample.New(1).Solvable(6, 6).Cells)
	for subject, job := range map[string]struct {
		header nats.Header
		chunk  []byte
	}{
		"puzzle.quick.mine.a": {nats.Header{"Fewest-Patience-Ms": {"500"}}, slices.Concat(
			task(0, 1, 3, 3, threeMoves, "", 2+1), task(1, 1, 2, 2, "\x02\x01\x03\x00", "", 0), task(2, 1, 2, 2, "\x01\x01\x02\x03", "", 0))},
		"puzzle.slow.mine.b":  {nats.Header{"Fewest-Timeout-Ms": {"1"}, "Fewest-Lower-Bound": {"100"}}, task(3, 1, 6, 6, endless, "", 0)},
		"puzzle.brief.mine.c": {nats.Header{"Fewest-Length-Only": {"true"}}, task(4, 1, 3, 3, threeMoves, "", 0)},
		"marble.quick.mine.d": {nats.Header{}, task(5, 2, 1, 4, "R.O#", "", 0)},
	} {
		job.header.Set("Fewest-Version", "1")
		job.header.Set("Fewest-Reply", "fewest.results.mine")
		job.header.Set("Fewest-Priority", "high")
		_, err := f.jetStream().PublishMsg(t.Context(), &nats.Msg{Subject: "fewest.jobs." + subject, Header: job.header, Data: job.chunk})
		check(t, err)
	}
	got := f.results(6)
	if got[2].text == "" || got[3].lowerBound < 100 || !strings.HasPrefix(got[3].text, "timed out") {
		t.Errorf("the invalid row is %v, and the one that gave up %v", got[2], got[3])
	}
	got[2].text, got[3].text, got[3].lowerBound = "", "", 0
	if want := []wireResult{{0, 3, 0, ""}, {1, 2, 0, ""}, {2, 5, 0, ""}, {3, 4, 0, ""}, {4, 1, 0, "DRD"}, {5, 1, 0, "R"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOneRowOfTheReleasedProtocol(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	const start = `{"index":0,"kind":"puzzle","status":"solved","length":3`
	for flag, want := range map[string]string{
		"":                    start + `,"moves":"DRD"}`,
		`,"length_only":true`: start + `}`,
		`,"best_effort":true`: start + `,"moves":"DRD"}`,
		`,"analyze":true`:     start + `,"moves":"DRD","best_moves":"D","solutions":1}`,
	} {
		reply, err := f.connect().Request("fewest.solve", []byte(`{"board":"103425786"`+flag+`}`), patience)
		check(t, err)
		sameLines(t, string(reply.Data)+"\n", want+"\n")
	}
}
