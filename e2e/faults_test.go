//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/producer"
)

const takenUp = "taking up a chunk that was lost"

func TestWorkerKilled(t *testing.T) {
	f := newFleet(t).startBroker()
	victim := f.worker()
	p := f.midBatch()
	victim.kill()
	f.worker().logs(takenUp)
	f.finish(p)
}

// The thawed worker answers and acknowledges a chunk that is no longer its own.
func TestWorkerFrozenPastItsLease(t *testing.T) {
	f := newFleet(t).startBroker()
	sleeper := f.worker("--slice", "1h") // the leader of a long search would give way
	p := f.midBatch()
	sleeper.signal(syscall.SIGSTOP)
	rescuer := f.worker()
	rescuer.logs(takenUp)
	f.open()
	rescuer.logs(`"id":"table"`)
	sleeper.signal(syscall.SIGCONT)
	sleeper.logs(`"id":"table"`)
	f.finish(p)
}

func TestRollingRestartsFailNothing(t *testing.T) {
	f := newFleet(t).startBroker()
	w := f.worker("--lease", "1h") // so only handing back can move the chunk
	p := f.midBatch()
	for range 7 { // five deaths would fail the row
		w.signal(syscall.SIGTERM)
		w.exits(0, "worker stopped")
		w = f.worker()
		f.awaitHeld(1)
	}
	f.finish(p)
}

func TestBoardThatKeepsKillingWorkersFailsAlone(t *testing.T) {
	f := newFleet(t).startBroker()
	w := f.worker()
	p := f.midBatch()
	for deaths := 1; deaths <= 5; deaths++ {
		w.kill()
		w = f.worker()
		w.logs(takenUp)
		if deaths == 2 {
			eventually(t, "the board is a suspect", func() bool { return f.status().Queue["puzzle.suspect"] == 1 })
			f.awaitHeld(1)
		}
	}
	check(t, p.stdin.Close())
	p.exits(3, `"failed":1,`)
	want, err := undisturbed()
	check(t, err)
	rows := strings.SplitAfter(string(want), "\n")[:1001]
	rows[500] = `{"index":500,"id":"table","kind":"puzzle","status":"failed","error":"5 workers died or fell silent while solving it"}` + "\n"
	sameLines(t, p.stdout.String(), strings.Join(rows, ""))
}

func TestBrokerKilled(t *testing.T) {
	for _, store := range []string{"kept", "lost"} {
		t.Run("store "+store, func(t *testing.T) {
			f := newFleet(t).startBroker()
			f.worker()
			p := f.midBatch()
			f.broker.kill()
			if store == "lost" {
				f.store = t.TempDir()
			}
			p.logs("lost the server")
			f.startBroker().finish(p)
		})
	}
}

// Only the producer is left to know of the chunk.
func TestBrokerStoreAndWorkerLostTogether(t *testing.T) {
	f := newFleet(t).startBroker()
	w := f.worker()
	p := f.midBatch()
	w.kill()
	f.broker.kill()
	f.store = t.TempDir()
	f.startBroker().worker()
	p.logs("sending it again")
	f.finish(p)
}

// A crash can leave the emptied stream behind its consumers' positions.
func TestBrokerKilledWithTheQueueEmpty(t *testing.T) {
	f := newFleet(t).startBroker()
	f.worker()
	f.open()
	p := f.start("solve")
	p.feed(head)
	p.await(&p.stdout, 1001, `\n`)
	f.awaitHeld(0)
	f.broker.kill()
	f.startBroker().finish(p)
}

func TestClusterNodeDies(t *testing.T) {
	f := newFleet(t)
	routes := []string{freeAddress(), freeAddress(), freeAddress()}
	nodes, addresses := map[string]*process{}, []string{}
	for i, route := range routes {
		name, address := fmt.Sprint("node", i), freeAddress()
		nodes[name] = startStock(t, address, fmt.Sprintf(
			"server_name: %s\njetstream {store_dir: %q}\ncluster {name: test, listen: %s, routes: [\"nats://%s\"]}",
			name, t.TempDir(), route, strings.Join(routes, `", "nats://`)))
		addresses = append(addresses, address)
	}
	f.address = strings.Join(addresses, ",")
	f.worker("--replicas", "3")
	p := f.midBatch()
	jobs, err := f.jetStream().Stream(t.Context(), "FEWEST_JOBS")
	check(t, err)
	if replicas := jobs.CachedInfo().Config.Replicas; replicas != 3 {
		t.Fatalf("the queue has %d replicas", replicas)
	}
	nodes[jobs.CachedInfo().Cluster.Leader].kill()
	f.finish(p)
}

func TestNetworkFallsSilent(t *testing.T) {
	f := newFleet(t).startBroker()
	network := newLink(t, f.address, true)
	w := f.worker("--server", network.address)
	p := f.midBatch("--server", network.address)
	network.toggle()
	f.open() // the reply goes into the void
	p.logs("lost the server")
	w.logs("lost the server")
	network.toggle()
	f.finish(p)
}

// By default a client gives up for good after sixty tries.
func TestOutageOutlastsTheDefaultRetries(t *testing.T) {
	f := newFleet(t).startBroker()
	network := newLink(t, f.address, false)
	f.worker("--server", network.address)
	p := f.midBatch()
	network.toggle()
	eventually(t, "the worker has tried 65 times", func() bool { return network.refused.Load() > 65 })
	network.toggle()
	f.finish(p)
}

func TestStreamDeleted(t *testing.T) {
	for _, stream := range []string{"FEWEST_JOBS", "FEWEST_RESULTS", "FEWEST_BATCHES"} {
		t.Run(stream, func(t *testing.T) {
			f := newFleet(t).startBroker()
			f.worker()
			p := f.midBatch()
			check(t, f.jetStream().DeleteStream(t.Context(), stream))
			f.finish(p)
		})
	}
}

// A worker that has no request waiting is not told of the deletion.
func TestConsumersDeletedWhileTheWorkerIsAway(t *testing.T) {
	f := newFleet(t).startBroker()
	w := f.worker()
	p := f.midBatch()
	w.signal(syscall.SIGSTOP)
	for _, name := range []string{"FEWEST_JOBS", "FEWEST_RESULTS"} {
		stream, err := f.jetStream().Stream(t.Context(), name)
		check(t, err)
		consumers := consumerNames(t, stream)
		if len(consumers) == 0 {
			t.Fatalf("%s has no consumer to delete", name)
		}
		for _, consumer := range consumers {
			check(t, stream.DeleteConsumer(t.Context(), consumer))
		}
	}
	w.signal(syscall.SIGCONT)
	f.finish(p)
}

func consumerNames(t *testing.T, stream jetstream.Stream) (names []string) {
	t.Helper()
	for name := range stream.ConsumerNames(t.Context()).Name() {
		names = append(names, name)
	}
	return names
}

// The store is smaller than the batch, which must flow through it.
func TestSmallStore(t *testing.T) {
	f := newFleet(t).startBroker("--max-store", "16MB")
	f.worker("--log-results=false")
	input := writeFile(t, slices.Repeat(tail, 60))
	got := f.run("", "solve", input)
	if got.status != 0 {
		t.Fatalf("exit status %d: %s", got.status, got.stderr)
	}
	sameLines(t, got.stdout, output(t, "", "solve", input))
}

func TestFullStoreEndsClearlyAndResumes(t *testing.T) {
	f := newFleet(t).startBroker("--max-store", "1MB")
	f.open()
	f.worker()
	out := t.TempDir() + "/out.jsonl"
	p := f.start("solve", "-o", out)
	p.feed(head)
	awaitLines(t, out, 1001)

	js := f.fillStore()
	go p.stdin.Write(tail) //nolint:errcheck // the producer may end before it has read all
	p.exits(1, "the server cannot store more")

	check(t, js.DeleteStream(t.Context(), "HOG"))
	if got := f.run(string(head)+string(tail), "solve", "-o", out, "--resume"); got.status != 0 {
		t.Fatalf("exit status %d: %s", got.status, got.stderr)
	}
	matchesUndisturbed(t, readFile(t, out))
}

// After a write error a stream answers no publish, though it still counts the job.
func TestStoreThatCannotWriteEndsClearly(t *testing.T) {
	f := newFleet(t)
	launch(t, exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 64 && exec "$@"`, "sh",
		binary, "broker", "--listen", f.address, "--store", f.store)).logs("broker ready")
	f.start("solve", writeFile(t, tail)).exits(1, "the server cannot store more")
}

// fillStore leaves no room in the server's store but by deleting the stream HOG.
func (f *fleet) fillStore() jetstream.JetStream {
	f.t.Helper()
	js := f.jetStream()
	_, err := js.CreateStream(f.t.Context(), jetstream.StreamConfig{Name: "HOG"})
	check(f.t, err)
	for size := 1 << 16; size > 0; {
		if _, err := js.Publish(f.t.Context(), "HOG", make([]byte, size)); err != nil {
			size /= 2
		}
	}
	return js
}

func TestCancelMakesRoomInAFullStore(t *testing.T) {
	f := newFleet(t).startBroker("--max-store", "1MB")
	id := f.submit(string(head))
	f.fillStore()
	f.start("cancel", id).exits(0, "cancelled")
	kept := writeFile(t, "results of an earlier call")
	f.start("results", id, "-o", kept).exits(1, "the batch was cancelled")
	if readFile(t, kept) != "results of an earlier call" {
		t.Error("the output was overwritten with nothing")
	}
}

func TestWorkerStuckOnItsLogLosesItsChunk(t *testing.T) {
	f := newFleet(t).startBroker()
	unread, log, err := os.Pipe()
	check(t, err)
	defer unread.Close()
	defer log.Close()
	cmd := command(t, "worker", "--server", f.address, "--workers", "1", "--lease", "2s")
	cmd.Stderr = log
	launch(t, cmd)
	p := f.start("solve", writeFile(t, tail))
	eventually(t, "the worker is stuck", func() bool {
		workers := f.status().Workers
		return len(workers) == 1 && workers[0].Busy == 2
	})
	f.worker()
	p.exits(0, `"rows":5000`)
}

func TestProducerFrozenUntilItsWorkIsDropped(t *testing.T) {
	f := newFleet(t).startBroker()
	p := f.start("solve")
	p.feed(head)
	p.logs("no worker serves")
	p.signal(syscall.SIGSTOP)
	eventually(t, "the batch is abandoned", func() bool { return f.status().Batches[0].State == producer.Abandoned })
	f.worker().logs("dropped a batch whose producer is gone")
	p.signal(syscall.SIGCONT)
	f.finish(p)
}
