//go:build unix

package e2e

// These tests open the batches that releases left on a server. See testdata/released/README.md.

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/producer"
)

// A snapshot is all that a server held.
type snapshot struct {
	// Batches has the id of each batch under a description of its state.
	Batches map[string]string
	Streams []struct {
		Config    jetstream.StreamConfig
		Consumers []jetstream.ConsumerConfig
		Messages  []*nats.Msg
	}
}

// restore starts a stock server that holds a snapshot, and returns the snapshot's batches.
func (f *fleet) restore(path string) map[string]string {
	f.t.Helper()
	var s snapshot
	check(f.t, json.Unmarshal([]byte(readFile(f.t, path)), &s))
	f.open()
	f.startStock("")
	js, ctx := f.jetStream(), f.t.Context()
	for _, saved := range s.Streams {
		stream, err := js.CreateStream(ctx, saved.Config)
		check(f.t, err)
		for _, consumer := range saved.Consumers {
			_, err := stream.CreateConsumer(ctx, consumer)
			check(f.t, err)
		}
		for _, msg := range saved.Messages {
			msg.Header.Del(jetstream.ExpectedLastSubjSeqHeader) // the sequences here are new
			_, err := js.PublishMsg(ctx, msg)
			check(f.t, err)
		}
	}
	return s.Batches
}

// recordedResults has the file that the results of each batch must equal, once a worker has finished it.
var recordedResults = map[string]string{
	"finished":                   "states.csv",
	"finished with analysis":     "analyze.jsonl",
	"finished with lengths only": "length-only.jsonl",
	"half done":                  "solve.jsonl",
	"checkpoint":                 "hard-solved.jsonl",
	"waiting":                    "solve.jsonl",
	"waiting with analysis":      "analyze.jsonl",
	"waiting with lengths only":  "length-only.jsonl",
	"waiting with best effort":   "solve.jsonl",
	"promoted":                   "solve.jsonl",
	"promoted with analysis":     "analyze.jsonl",
}

func TestReleasedBatchesOpenWhole(t *testing.T) {
	t.Parallel()
	eachRecorded(t, "server.json", func(t *testing.T, path string) {
		t.Helper()
		f := newFleet(t)
		batches := f.restore(path)
		if listed := f.status().Batches; len(listed) != len(batches) {
			t.Errorf("of %d batches, status lists %+v", len(batches), listed)
		}
		sameLines(t, f.run("", "results", batches["finished"]).stdout, readFile(t, recorded+"states.csv"))
		f.start("results", batches["cancelled"]).exits(1, "cancelled")

		// The worker must take the release's own jobs, since no producer is there to send others.
		w := f.worker("--slice", "4ms")
		for state, id := range batches {
			if name, finishes := recordedResults[state]; finishes {
				eventually(t, "the batch that was "+state+" is finished", func() bool { return f.status(id).Batches[0].State == producer.Finished })
				sameLines(t, f.run("", "results", id).stdout, readFile(t, recorded+name))
			}
		}
		if id, has := batches["checkpoint"]; has {
			w.logs(id + `.*"search_time":"238ms".*going on from a checkpoint`)
		}

		out := copyOutput(t, filepath.Dir(path)+"/cut-results.jsonl")
		wasResumed(t, f.run("", "results", batches["half done"], "-o", out, "--resume"))
		sameLines(t, readFile(t, out), readFile(t, recorded+"solve.jsonl"))
	})
}

func TestReleasedBatchesThatGaveUpAreRetried(t *testing.T) {
	t.Parallel()
	eachRecorded(t, "gave-up*-batch.jsonl", func(t *testing.T, path string) {
		t.Helper()
		f, before := newFleet(t), readFile(t, path)
		batches := f.restore(filepath.Dir(path) + "/server.json")
		id := batches["gave up"]
		if strings.Contains(path, "best-effort") {
			id = batches["gave up with best effort"]
		}
		stored := f.run("", "results", id).stdout
		for i, row := range strings.Split(strings.TrimSpace(before), "\n") {
			is, was := resultOf(t, strings.Split(stored, "\n")[i]), resultOf(t, row)
			cause, _, _ := strings.Cut(was.Error, " [") // the checksum need not be shown
			if is.Status != was.Status || is.Moves != was.Moves || is.LowerBound != was.LowerBound ||
				is.FoundMoves != was.FoundMoves || !strings.HasPrefix(is.Error, cause) {
				t.Errorf("row %d was %+v, and is %+v", i, was, is)
			}
		}

		f.worker()
		if strings.Contains(path, "7a4a16c") { // only its bounds have a checksum
			f.start("retry", id, "--timeout", "1us").exits(0, "")
			isNoWorse(t, f.run("", "results", id).stdout, before)
		}
		f.start("retry", id, "--timeout", "0").exits(0, "")
		sameLines(t, f.run("", "results", id).stdout, readFile(t, recorded+"hard-solved.jsonl"))
	})
}
