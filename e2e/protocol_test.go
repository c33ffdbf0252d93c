//go:build unix

package e2e

// These tests follow docs/protocol.md with nats.go alone, as a client in another language would.

import (
	"bytes"
	wire "encoding/binary"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nats.go/micro"
)

func varint(n uint64) []byte     { return wire.AppendUvarint(nil, n) }
func counted(text string) []byte { return append(varint(uint64(len(text))), text...) }

func task(index, kind, rows, cols uint64, cells, goal string, limit uint64) []byte {
	return slices.Concat(varint(index), counted(`"id"`), varint(kind), varint(rows), varint(cols), counted(cells), counted(goal), varint(limit))
}

const threeMoves = "\x01\x00\x03\x04\x02\x05\x07\x08\x06"

func (f *fleet) publishJob(subject, reply, version string, chunk []byte) {
	f.t.Helper()
	_, err := f.jetStream().PublishMsg(f.t.Context(), &nats.Msg{
		Subject: subject, Header: nats.Header{"Fewest-Version": {version}, "Fewest-Reply": {reply}}, Data: chunk,
	})
	check(f.t, err)
}

// replies returns a function that waits for a subject's next stored reply.
func (f *fleet) replies(subject string) func() jetstream.Msg {
	f.t.Helper()
	consumer, err := f.jetStream().OrderedConsumer(f.t.Context(), "FEWEST_RESULTS", jetstream.OrderedConsumerConfig{FilterSubjects: []string{subject}})
	check(f.t, err)
	return func() jetstream.Msg {
		msg, err := consumer.Next(jetstream.FetchMaxWait(patience))
		check(f.t, err)
		return msg
	}
}

type wireResult struct {
	index, status, lowerBound uint64
	text                      string
}

// results reads the replies of the batch "mine" until it has n rows.
func (f *fleet) results(n int) []wireResult {
	f.t.Helper()
	results, reply := make([]wireResult, n), f.replies("fewest.results.mine")
	for slices.ContainsFunc(results, func(r wireResult) bool { return r.status == 0 }) {
		body := bytes.NewBuffer(reply().Data())
		next := func() uint64 {
			n, err := wire.ReadUvarint(body)
			check(f.t, err)
			return n
		}
		for body.Len() > 0 {
			r := wireResult{next(), next(), next(), string(body.Next(int(next())))}
			results[r.index] = r
		}
	}
	return results
}

func TestBareProducer(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	f.publishJob("fewest.jobs.puzzle.quick.mine.0", "fewest.results.mine", "1", slices.Concat(
		task(0, 1, 3, 3, threeMoves, "", 0),
		task(1, 1, 3, 3, threeMoves, "", 2+1),
		task(2, 1, 2, 2, "\x01\x00\x02\x03", "\x00\x01\x02\x03", 0),
		task(3, 1, 2, 2, "\x01\x01\x02\x03", "", 0)))
	f.publishJob("fewest.jobs.marble.slow.mine.1", "fewest.results.mine", "1", task(4, 2, 1, 4, "BR.O", "", 0))
	want := []wireResult{{0, 1, 0, "DRD"}, {1, 3, 0, ""}, {2, 1, 0, "L"}, {3, 5, 0, "tile 1 appears twice, 0 is missing"}, {4, 2, 0, ""}}
	if got := f.results(len(want)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUnknownVersionsAreRefusedByName(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	f.publishJob("fewest.jobs.puzzle.quick.new.0", "fewest.results.new", "99", task(0, 1, 3, 3, threeMoves, "", 0))
	if refusal := f.replies("fewest.results.new")().Headers().Get("Fewest-Error"); !strings.Contains(refusal, `version "99"`) {
		t.Errorf("the refusal is %q", refusal)
	}

	js := f.jetStream()
	_, err := js.PublishMsg(t.Context(), &nats.Msg{Subject: "fewest.batches.new.manifest", Header: nats.Header{"Fewest-Version": {"99"}}})
	check(t, err)
	f.start("results", "new").exits(1, `batch new has protocol version \\"99\\"`)

	stream, err := js.Stream(t.Context(), "FEWEST_JOBS")
	check(t, err)
	config := stream.CachedInfo().Config
	config.Metadata["fewest.version"] = "99"
	_, err = js.UpdateStream(t.Context(), config)
	check(t, err)
	f.start("status").exits(1, `FEWEST_JOBS has version \\"99\\"`)
}

func TestJobsCannotSteerOrCrashAWorker(t *testing.T) {
	f := newFleet(t).startBroker()
	w, conn := f.worker(), f.connect()
	elsewhere, err := conn.SubscribeSync("elsewhere.>")
	check(t, err)
	check(t, conn.Flush())
	sound := task(0, 1, 3, 3, threeMoves, "", 0)
	replies := []string{"elsewhere.x", "fewest.jobs.puzzle.quick.a.0", "fewest.results.a.b", "fewest.results.*", "fewest.results.a elsewhere.x", ""}
	for _, reply := range replies {
		f.publishJob("fewest.jobs.puzzle.quick.a.0", reply, "1", sound)
	}
	w.await(&w.stderr, len(replies), "not fewest.results.<batch>")

	random := rand.New(rand.NewPCG(1, 1))
	for i := range 60 {
		damaged := slices.Clone(sound[:min(len(sound), i)])
		if i > len(sound) {
			damaged[random.IntN(len(sound))] = byte(random.Uint32())
		}
		f.publishJob("fewest.jobs.puzzle.quick.junk.0", "fewest.results.junk", "1", damaged)
	}
	eventually(t, "every job is acknowledged", func() bool { return len(f.status().Queue) == 0 })
	sameLines(t, f.run(oneBoard, "solve").stdout, oneResult)
	if sent, _, _ := elsewhere.Pending(); sent > 0 || strings.Contains(w.stderr.String(), "crashed") {
		t.Errorf("%d messages went elsewhere; the worker logged %s", sent, w.stderr.String())
	}
}

func TestSolveService(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	conn := f.connect()
	request := func(subject, body string) string {
		reply, err := conn.Request(subject, []byte(body), patience)
		check(t, err)
		return string(reply.Data)
	}
	sameLines(t, request("fewest.solve", oneBoard)+"\n", oneResult)
	sameLines(t, request("fewest.solve", `{"board":["  @","$ ","."]}`), `{"index":0,"kind":"sokoban","status":"solved","length":3,"moves":"LLD","pushes":1}`)
	for _, bad := range []string{"", "{", `{"board":"113425786"}`} {
		if got := request("fewest.solve", bad); !strings.Contains(got, `"status":"invalid"`) {
			t.Errorf("%q was answered with %s", bad, got)
		}
	}
	var info micro.Info
	check(t, json.Unmarshal([]byte(request("$SRV.INFO", "")), &info))
	if info.Name != "fewest" || len(info.Endpoints) != 1 || info.Endpoints[0].Subject != "fewest.solve" {
		t.Errorf("the service describes itself as %+v", info)
	}
}
