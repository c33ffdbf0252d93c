//go:build unix

package e2e

// The clients here know only the release's docs/protocol.md, and must never learn more.

import (
	"bytes"
	wire "encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/solver"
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

	answer, err := f.connect().Request("fewest.workers", nil, patience)
	check(t, err)
	var worker struct {
		Version, Name string
		Kinds         []string
		Threads, Busy *int
	}
	check(t, json.Unmarshal(answer.Data, &worker))
	if worker.Version != "1" || worker.Name != "new" || !slices.Equal(worker.Kinds, []string{"puzzle", "marble"}) || worker.Threads == nil || worker.Busy == nil {
		t.Errorf("the worker answers %s", answer.Data)
	}
}

// A client takes a row for lost if it has no result and no job with its tag is left.
func TestAJobOfTheReleasedProtocolStaysUntilItIsAnswered(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	const cells = "\x00\x08\x0b\x02\x0c\x0a\x06\x03\x07\x05\x0f\x0e\x09\x01\x04\x0d" // of tableBoard
	f.publishJob("fewest.jobs.puzzle.slow.mine.tag", "fewest.results.mine", "1",
		slices.Concat(task(0, 1, 3, 3, threeMoves, "", 0), task(1, 1, 4, 4, cells, "", 0), task(2, 1, 3, 3, threeMoves, "", 0)))
	f.results("fewest.results.mine", 1)
	jobs, err := f.jetStream().Stream(t.Context(), "FEWEST_JOBS")
	check(t, err)
	info, err := jobs.Info(t.Context(), jetstream.WithSubjectFilter("fewest.jobs.*.*.mine.tag"))
	check(t, err)
	if len(info.State.Subjects) == 0 {
		t.Error("a row is unanswered, and no job with its tag is left")
	}
	f.open()
	if got := f.results("fewest.results.mine", 3); got[1].status != 1 || got[2].text != "DRD" {
		t.Errorf("got %v", got)
	}
}

func TestAWorkerOfTheReleasedProtocol(t *testing.T) {
	f := newFleet(t).startBroker()
	f.bareWorker()
	sameLines(t, f.run("", "solve", releasedInput).stdout, readFile(t, recorded+"solve.jsonl"))
	sameLines(t, f.run("", "results", f.submit("", releasedInput)).stdout, readFile(t, recorded+"solve.jsonl"))
}

// bareWorker serves the fleet until the test ends.
func (f *fleet) bareWorker() {
	f.t.Helper()
	js, ctx := f.jetStream(), f.t.Context()
	_, err := js.Conn().Subscribe("fewest.workers", func(msg *nats.Msg) {
		_ = msg.Respond([]byte(`{"version":"1","name":"bare","kinds":["puzzle","marble"],"threads":1,"busy":0}`)) // it is asked again
	})
	check(f.t, err)
	serve := func(job jetstream.Msg) {
		if job.Headers().Get("Fewest-Version") != "1" {
			return
		}
		header := nats.Header{"Fewest-Version": {"1"}, "Fewest-Worker": {"bare"}}
		if _, err := js.PublishMsg(ctx, &nats.Msg{Subject: job.Headers().Get("Fewest-Reply"), Header: header, Data: f.solveChunk(job.Data())}); err == nil {
			_ = job.Ack() // otherwise it comes again
		}
	}
	for _, kind := range []string{"puzzle", "marble"} {
		for _, lane := range []string{"quick", "brief", "slow", "returned", "suspect"} {
			consumer, err := js.CreateOrUpdateConsumer(ctx, "FEWEST_JOBS", jetstream.ConsumerConfig{
				Durable: kind + "-" + lane, FilterSubject: fmt.Sprintf("fewest.jobs.%s.%s.>", kind, lane), AckWait: time.Minute,
			})
			check(f.t, err)
			running, err := consumer.Consume(serve)
			check(f.t, err)
			f.t.Cleanup(running.Stop)
		}
	}
}

func (f *fleet) solveChunk(chunk []byte) (reply []byte) {
	body := bytes.NewBuffer(chunk)
	number := func() int {
		n, _ := wire.ReadUvarint(body) // a chunk that is cut short gives wrong rows, which the test sees
		return int(n)
	}
	text := func() []byte { return body.Next(number()) }
	for body.Len() > 0 {
		index, _ := number(), text()
		in := solver.Instance{Board: solver.Board{Kind: solver.Kind(number()), Rows: number(), Cols: number(), Cells: text()}}
		if goal := text(); len(goal) > 0 {
			in.Goal = goal
		}
		if limit := number(); limit > 0 {
			in.Limit = solver.AtMost(limit - 1)
		}
		result := solver.New(solver.Config{Tables: solver.NewTables(solver.TablesConfig{Dir: f.store + "/tables"})}).Solve(f.t.Context(), in, 0)
		reply = slices.Concat(reply, varint(uint64(index)), varint(uint64(result.Status)), varint(0), counted(result.Moves+result.Error))
	}
	return reply
}
