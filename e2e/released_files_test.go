//go:build unix

package e2e

// These tests open what the release wrote: as recorded in testdata, and, if the
// git history has the release, as its binary writes it now.

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var rerecord = flag.Bool("record", false, "write "+recorded+" again with the released binary")

const (
	recorded      = "testdata/released/"
	releasedInput = recorded + "boards.jsonl"
)

// releasedCommands has the command behind each recorded output.
var releasedCommands = map[string]string{
	"solve.jsonl": "solve " + releasedInput,
	"states.csv":  "solve " + releasedInput + " --notation tile --states --output-format csv",
	"keep.csv":    "solve " + releasedInput + " --keep --notation numbers --output-format csv",
	"grade.jsonl": "grade " + releasedInput + " --moves-field reply",
	"gen.jsonl":   "gen puzzle --shape 4x4 --length 18-21 --count 8",
}

// eachRecording runs a test on the recorded folder, and on one that record fills now.
func eachRecording(t *testing.T, record func(r release, dir string), test func(t *testing.T, dir string)) {
	t.Helper()
	t.Parallel()
	if *rerecord {
		record(newRelease(t), recorded)
	}
	t.Run("recorded", func(t *testing.T) { test(t, recorded) })
	t.Run("fresh", func(t *testing.T) {
		dir := t.TempDir() + "/"
		record(newRelease(t), dir)
		test(t, dir)
	})
}

func save(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func TestReleasedCommandsGiveTheSameBytes(t *testing.T) {
	eachRecording(t, func(r release, dir string) {
		for name, args := range releasedCommands {
			save(r.t, dir+name, r.output(strings.Fields(args)...))
		}
	}, func(t *testing.T, dir string) {
		t.Helper()
		for name, args := range releasedCommands {
			sameLines(t, finishedOutput(t, command(t, strings.Fields(args)...)), readFile(t, dir+name))
		}
	})
}

func TestReleasedRunsAreResumed(t *testing.T) {
	runs := map[string]string{"pipe.jsonl": "solve"}
	for _, name := range []string{"solve.jsonl", "states.csv", "keep.csv", "grade.jsonl"} {
		runs[name] = releasedCommands[name]
	}
	eachRecording(t, func(r release, dir string) {
		for name, args := range runs {
			r.interrupt(releasedInput, dir+"cut-"+name, append(strings.Fields(args), "--force")...)
		}
	}, func(t *testing.T, dir string) {
		t.Helper()
		for name, args := range runs {
			out, input := filepath.Join(t.TempDir(), name), readFile(t, releasedInput)
			save(t, out, readFile(t, dir+"cut-"+name))
			save(t, out+".resume", readFile(t, dir+"cut-"+name+".resume"))
			got := run(t, input, append(strings.Fields(args), "-o", out, "--resume")...)
			if got.status != 3 || !strings.Contains(got.stderr, `"resumed":`) || strings.Contains(got.stderr, `"resumed":0`) {
				t.Errorf("%s gave %+v", args, got)
			}
			if whole := run(t, input, strings.Fields(args)...).stdout; readFile(t, out) != whole {
				t.Errorf("%s left\n%s\nwant\n%s", args, readFile(t, out), whole)
			}
		}
	})
}

// A snapshot is all that a server holds.
type snapshot struct {
	Finished, Waiting, Cancelled string // batches
	Streams                      []streamSnapshot
}

type streamSnapshot struct {
	Config    jetstream.StreamConfig
	Consumers []jetstream.ConsumerConfig
	Messages  []storedMessage
}

type storedMessage struct {
	Subject string
	Header  nats.Header
	Data    []byte
}

func recordServer(r release, dir string) {
	t, address := r.t, freeAddress()
	r.broker(address, t.TempDir(), "--retention", "876000h") // so that the recording does not expire
	worker := r.worker(address)
	s := snapshot{Finished: r.submit(address, releasedInput, "--notation", "tile", "--states", "--output-format", "csv")}
	r.output("results", s.Finished, "--server", address)
	worker.signal(os.Interrupt)
	worker.wait()
	s.Waiting, s.Cancelled = r.submit(address, releasedInput), r.submit(address, releasedInput)
	r.output("cancel", s.Cancelled, "--server", address)

	js := (&fleet{t: t, address: address}).jetStream()
	for _, name := range []string{"FEWEST_JOBS", "FEWEST_RESULTS", "FEWEST_BATCHES"} {
		stream, err := js.Stream(t.Context(), name)
		check(t, err)
		s.Streams = append(s.Streams, recordStream(t, stream))
	}
	text, err := json.MarshalIndent(s, "", " ")
	check(t, err)
	save(t, dir+"server.json", string(text)+"\n")
}

func recordStream(t *testing.T, stream jetstream.Stream) streamSnapshot {
	t.Helper()
	s := streamSnapshot{Config: stream.CachedInfo().Config}
	for consumer := range stream.ListConsumers(t.Context()).Info() {
		if consumer.Config.Durable != "" {
			s.Consumers = append(s.Consumers, consumer.Config)
		}
	}
	for next := uint64(1); len(s.Messages) < int(stream.CachedInfo().State.Msgs); {
		msg, err := stream.GetMsg(t.Context(), next, jetstream.WithGetMsgSubject(">"))
		check(t, err)
		for _, added := range []string{jetstream.StreamHeader, jetstream.SubjectHeader, jetstream.SequenceHeader, jetstream.TimeStampHeaer} {
			msg.Header.Del(added)
		}
		s.Messages, next = append(s.Messages, storedMessage{msg.Subject, msg.Header, msg.Data}), msg.Sequence+1
	}
	return s
}

// restore starts a stock server that holds a snapshot.
func (f *fleet) restore(path string) (s snapshot) {
	f.t.Helper()
	check(f.t, json.Unmarshal([]byte(readFile(f.t, path)), &s))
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
			_, err := js.PublishMsg(ctx, &nats.Msg{Subject: msg.Subject, Header: msg.Header, Data: msg.Data})
			check(f.t, err)
		}
	}
	return s
}

func TestReleasedBatchesOpenWhole(t *testing.T) {
	eachRecording(t, recordServer, func(t *testing.T, dir string) {
		t.Helper()
		f := newFleet(t)
		f.open()
		s := f.restore(dir + "server.json")
		sameLines(t, f.run("", "results", s.Finished).stdout, readFile(t, recorded+"states.csv"))
		f.start("results", s.Cancelled).exits(1, "the batch was cancelled")

		// The worker takes the release's own jobs: no producer is there to send others.
		f.worker()
		eventually(t, "the waiting batch is finished", func() bool { return f.status(s.Waiting).Batches[0].State == "finished" })
		sameLines(t, f.run("", "results", s.Waiting).stdout, readFile(t, recorded+"solve.jsonl"))
	})
}
