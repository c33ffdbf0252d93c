//go:build unix

package e2e

// These tests mix the released binary and this one in a fleet.

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// A program starts one of the two binaries.
type program func(args ...string) *process

// eachBroker runs a test on a server whose streams either binary has made.
func eachBroker(t *testing.T, test func(*fleet, release)) {
	t.Helper()
	t.Parallel()
	for _, maker := range []string{"released", "current"} {
		t.Run(maker+" broker", func(t *testing.T) {
			f, r := newFleet(t), newRelease(t)
			f.open()
			if maker == "released" {
				f.broker = r.broker(f.address, f.store)
			} else {
				f.startBroker()
			}
			test(f, r)
		})
	}
}

// useFleet does all that the release's producers could, and compares with a run without a fleet.
func (f *fleet) useFleet(producer program) {
	f.t.Helper()
	finish := func(args ...string) string {
		p := producer(append(args, "--server", f.address)...)
		if status := p.wait(); status != 0 && status != 3 {
			f.t.Fatalf("%v: exit status %d", args, status)
		}
		return p.stdout.String()
	}
	input := writeFile(f.t, slices.Concat(head, tail))
	matchesUndisturbed(f.t, finish("solve", input))
	for name, args := range releasedCommands {
		sameLines(f.t, finish(strings.Fields(args)...), readFile(f.t, recorded+name))
	}
	id := strings.TrimSpace(finish("submit", input))
	matchesUndisturbed(f.t, finish("results", id))
	if text := finish("status", id); !strings.Contains(text, "finished") || !strings.Contains(text, "6001/6001") {
		f.t.Errorf("the status is\n%s", text)
	}
	finish("cancel", id)
	producer("results", id, "--server", f.address).exits(1, "the batch was cancelled")
}

func (f *fleet) current(args ...string) *process { return start(f.t, args...) }

func TestReleasedWorkersServeThisProducer(t *testing.T) {
	eachBroker(t, func(f *fleet, r release) {
		r.worker(f.address)
		f.useFleet(f.current)
		sameLines(f.t, f.run(oneBoard, "solve", "--length-only").stdout, oneLength)
	})
}

func TestABatchThatReleasedWorkersCannotServeWaitsAndSaysSo(t *testing.T) {
	f, r := newFleet(t).startBroker(), newRelease(t)
	r.worker(f.address)
	p := f.start("solve", writeFile(t, oneBoard), "--namespace", "team")
	p.logs("no worker serves puzzle boards in namespace team")
	f.worker("--namespace", "team")
	p.solvesOneBoard()
}

func TestReleasedProducerIsServedByTheseWorkers(t *testing.T) {
	eachBroker(t, func(f *fleet, r release) {
		f.worker()
		f.useFleet(r.start)
	})
}

func TestAChunkPassesFromAReleasedWorkerToThisOne(t *testing.T) {
	eachBroker(t, func(f *fleet, r release) {
		r.stall()
		old, js := r.worker(f.address), f.jetStream()
		p := f.start("solve")
		p.feed(head)
		p.await(&p.stdout, 500, `\n`)
		eventually(f.t, "the released worker holds the tableBoard", func() bool {
			// It hands a chunk back if its thread is busy at that moment.
			return slices.ContainsFunc([]string{"puzzle-slow", "puzzle-returned"}, func(name string) bool {
				consumer, err := js.Consumer(f.t.Context(), "FEWEST_JOBS", name)
				return err == nil && consumer.CachedInfo().NumAckPending > 0
			})
		})
		old.signal(syscall.SIGTERM)
		old.exits(0, "worker stopped")
		f.worker()
		f.finish(p)
	})
}

func TestThisBrokerOpensAReleasedStore(t *testing.T) {
	f, r := newFleet(t), newRelease(t)
	f.open()
	input := writeFile(t, slices.Concat(head, tail))
	broker, worker := r.broker(f.address, f.store), r.worker(f.address)
	finished := r.submit(f.address, input)
	r.output("results", finished, "--server", f.address)
	worker.kill()
	waiting := r.submit(f.address, input)
	broker.signal(syscall.SIGTERM)
	broker.wait()

	matchesUndisturbed(t, f.startBroker().run("", "results", finished).stdout)
	f.worker()
	matchesUndisturbed(t, f.run("", "results", waiting).stdout)
}

func TestStatusKeepsItsReleasedFields(t *testing.T) {
	f, r := newFleet(t).startBroker(), newRelease(t)
	r.worker(f.address)
	r.output("results", r.submit(f.address, releasedInput, "--notation", "tile"), "--server", f.address)
	type listing struct{ Batches, Workers []map[string]json.RawMessage }
	var was, is listing
	check(t, json.Unmarshal([]byte(r.output("status", "--json", "--server", f.address)), &was))
	check(t, json.Unmarshal([]byte(f.run("", "status", "--json").stdout), &is))
	if len(is.Batches) != 1 || len(is.Workers) != 1 {
		t.Fatalf("the status is %s", is)
	}
	for name, want := range was.Batches[0] {
		if got := is.Batches[0][name]; string(got) != string(want) {
			t.Errorf("the batch's %s is %s, and was %s", name, got, want)
		}
	}
	for name := range was.Workers[0] {
		if is.Workers[0][name] == nil {
			t.Errorf("the worker has no %s", name)
		}
	}
}
