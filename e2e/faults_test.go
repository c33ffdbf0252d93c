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
)

const takenUp = "taking up a chunk that was lost"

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
	f.worker()
	p := f.midBatch()
	jobs, err := f.jetStream().Stream(t.Context(), "FEWEST_JOBS")
	check(t, err)
	if replicas := jobs.CachedInfo().Config.Replicas; replicas != 3 {
		t.Fatalf("the queue has %d replicas", replicas)
	}
	nodes[jobs.CachedInfo().Cluster.Leader].kill()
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
