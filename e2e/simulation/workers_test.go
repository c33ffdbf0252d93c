package simulation

import (
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

func TestAKilledWorkersJobMovesWhenItsLeaseEnds(t *testing.T) {
	simulate(t, func(f *fleet) {
		victim := f.startWorker(worker.Config{})
		r := f.midBatch()
		victim.Kill()
		f.within(worker.DefaultLease+2*second, "the takeover", func() { f.awaitSearcher(f.startWorker(worker.Config{})) })
		r.finish()
	})
}

func TestASearchThatOutlastsManyLeasesIsStartedOnce(t *testing.T) {
	simulate(t, func(f *fleet) {
		f.startWorker(worker.Config{})
		f.startWorker(worker.Config{})
		f.Takes(heldBoard, time.Minute)
		r := f.solve(producer.Config{}, heldRows())
		f.Check(r.Wait())
		r.finish()
		if spent := f.Spent(heldBoard); spent != time.Minute {
			f.t.Errorf("a search of a minute took %v", spent)
		}
	})
}

func TestRollingRestartsFailNothing(t *testing.T) {
	simulate(t, func(f *fleet) {
		config := worker.Config{Lease: time.Hour} // so only handing back can move the job
		w := f.startWorker(config)
		r := f.midBatch()
		for range 7 { // five deaths would fail the row
			w.Interrupt()
			f.Check(w.Wait())
			w = f.startWorker(config)
			f.awaitSearcher(w)
		}
		r.finish()
	})
}

func TestABoardThatKeepsKillingWorkersFailsAlone(t *testing.T) {
	simulate(t, func(f *fleet) {
		w := f.startWorker(worker.Config{})
		r := f.midBatch()
		for range 5 {
			f.awaitSearcher(w)
			w.Kill()
			w = f.startWorker(worker.Config{})
		}
		f.Check(r.Wait())
		want := f.undisturbed(r.input)
		want[heldRow].result = solver.Result{Status: solver.Failed, Error: "5 workers died or fell silent while solving it"}
		f.equals(r.output.written(), want)
	})
}

// longerPuzzle takes about two minutes of a thread.
var longerPuzzle = sample.New(10).Walk(6, 6, 150)

// leader returns the worker that last logged a new bound, which only a search's leader does.
func (f *fleet) leader(among ...*fleettest.Process) *fleettest.Process {
	f.t.Helper()
	f.AwaitLog("no solution is shorter")
	logs := f.Logs()
	line := logs[:strings.LastIndex(logs, "no solution is shorter")]
	line = line[strings.LastIndex(line, "\n")+1:]
	for _, w := range among {
		if strings.Contains(line, " "+w.Name+" ") {
			return w
		}
	}
	f.t.Fatalf("no worker logged %s", line)
	return nil
}

// The worker that is left is busy with row 1, and the jobs that wait are of later rows still.
func TestAJobThatAWorkerLeavesPassesALaterEndlessSearch(t *testing.T) {
	for name, end := range map[string]func(*fleettest.Process){"killed": (*fleettest.Process).Kill, "stopped": (*fleettest.Process).Interrupt} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(f *fleet) {
				random := sample.New(1)
				boards := []solver.Instance{heldBoard, random.Solvable(6, 6), random.Solvable(6, 6), random.Solvable(6, 6)}
				f.Takes(heldBoard, fleettest.Forever)
				for _, endless := range boards[1:] {
					f.Splits(endless)
				}
				victim := f.startWorker(worker.Config{})
				r := f.solve(producer.Config{}, rowsOf(boards...))
				f.awaitSearcher(victim)
				survivor := f.startWorker(worker.Config{})
				f.AwaitLog("no solution is shorter")
				f.Operate(func(js jetstream.JetStream) error { // as if a chunk had been shared out earlier
					q, err := queue.Open(f.t.Context(), js.Conn(), queue.Config{})
					f.Check(err)
					later, err := q.Peek(f.t.Context(), queue.Flow{Route: queue.Route{Kind: solver.Puzzle, Lane: queue.Slow}}, f.messages(jobs))
					f.Check(err)
					later.Lane = queue.Returned
					return q.PublishJob(f.t.Context(), later.Job)
				})
				end(victim)
				f.within(time.Minute, "the takeover", func() { f.awaitSearcher(survivor) })
				f.Takes(heldBoard, 0)
				f.Await("the first row is written", func() bool { return len(r.output.written()) == 1 })
			})
		})
	}
}

func TestALongSearchLosesLittleWithItsLeader(t *testing.T) {
	var undisturbed time.Duration
	search := func(f *fleet, fault func(*fleettest.Process)) time.Duration {
		f.Splits(longerPuzzle)
		workers := []*fleettest.Process{f.startWorker(worker.Config{}), f.startWorker(worker.Config{})}
		r := f.solve(producer.Config{}, rowsOf(longerPuzzle))
		f.Await("the search is half done", func() bool { return f.Spent(longerPuzzle) > undisturbed/2 })
		fault(f.leader(workers...))
		r.finish()
		return f.Spent(longerPuzzle)
	}
	simulate(t, func(f *fleet) { undisturbed = search(f, func(*fleettest.Process) {}) })
	for name, fault := range map[string]func(*fleettest.Process){
		"killed": (*fleettest.Process).Kill, "stopped": (*fleettest.Process).Interrupt,
		"frozen": func(w *fleettest.Process) {
			w.Freeze()
			time.Sleep(worker.DefaultLease + 3*second)
			w.Thaw()
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(f *fleet) {
				if spent := search(f, fault); spent > undisturbed*13/10 { // starting again would take half as much more
					f.t.Errorf("the search took %v, and undisturbed %v", spent, undisturbed)
				}
				f.AwaitLog("going on from a checkpoint")
			})
		})
	}
}
