package simulation

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first schedule's `seed`")
	schedules = flag.Uint64("schedules", 200, "`number` of schedules to run")
)

// A seed fixes the schedule but not the order of goroutines, so a failure may need -count to show again.
func TestSchedules(t *testing.T) {
	// One thread does this work with the least processor time, and in the most repeatable order.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	// The harness collects garbage after each schedule anyway.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(512 << 20))
	for seed := *firstSeed; seed < *firstSeed+*schedules; seed++ {
		s := newSchedule(seed)
		replay := fmt.Sprintf("go test ./e2e/simulation -run Schedules -v -schedules 1 -seed %d\n%v", seed, s)
		watchdog := time.AfterFunc(hang, func() {
			debug.SetTraceback("all")
			panic("virtual time stands still, so a goroutine spins or waits for a mutex, in\n" + replay)
		})
		passed := t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Log(replay)
			simulate(t, func(f *fleet) { newTrial(f, s).run() })
		})
		watchdog.Stop()
		if !passed {
			log.Printf("seed %d failed", seed) // its report comes only after the last schedule
		}
	}
}

// hang is the real time after which a schedule counts as hung. One takes some hundredths of a second.
const hang = 2 * time.Minute

// A trial is one run of a schedule. Only the test's goroutine touches it, but for what a process is given at its start.
type trial struct {
	*fleet
	schedule
	user
	input []inputRow
	want  []outputRow

	workers []*fleettest.Process
	// commands holds the processes that faults have started, each of which must end by itself.
	commands []*fleettest.Process
	// rivals holds the other batches that share the fleet.
	rivals []*run
	// ended holds the processes that a fault has ended.
	ended map[*fleettest.Process]bool
	// outages counts the faults that keep the broker down.
	outages int
	// events lists what is still to happen, in order of time.
	events []event
	// answeredAt is when a producer last wrote every row.
	answeredAt time.Time
}

type event struct {
	at time.Time
	do func()
}

func newTrial(f *fleet, s schedule) *trial {
	tr := &trial{fleet: f, schedule: s, user: user{output: new(output)}, ended: map[*fleettest.Process]bool{}}
	for i, planned := range s.rows {
		row := producer.Row{Instance: planned.board, ID: strconv.AppendInt(nil, int64(i), 10)}
		row.Instance.Analyze = s.analyze
		row.Pause = i+1 < len(s.rows) && s.rows[i+1].at > planned.at
		switch {
		case planned.board.Cells == nil:
			row.Invalid = "no board"
		case planned.splits:
			f.Splits(planned.board)
		default:
			f.Takes(planned.board, planned.takes)
		}
		tr.input = append(tr.input, inputRow{row, time.Now().Add(planned.at)})
	}
	tr.want = f.undisturbed(tr.input)
	for _, fault := range s.faults {
		tr.after(fault.at, func() { tr.strike(fault) })
	}
	return tr
}

func (tr *trial) after(wait time.Duration, do func()) {
	tr.events = append(tr.events, event{time.Now().Add(wait), do})
	slices.SortStableFunc(tr.events, func(a, b event) int { return a.at.Compare(b.at) })
}

func (tr *trial) strike(f fault) {
	if tr.finished {
		return
	}
	tr.Note(f.kind.name)
	if end := f.kind.strike(tr, f.victim); end != nil {
		tr.after(f.length, func() {
			tr.Note("end of: " + f.kind.name)
			end()
		})
	}
}

func (tr *trial) run() {
	tr.openStreams(queue.Settings{InMemory: tr.inMemory, Retention: tr.retention})
	if tr.retention > 0 && tr.delay() > tr.retention/2 { // the user may come for the results too late
		tr.mayLoseBatch()
	}
	for i := range tr.threads {
		tr.workers = append(tr.workers, tr.newWorker(i))
	}
	tr.nextProducer()
	for len(tr.events) > 0 || !tr.finished {
		tr.step()
	}
	tr.checkAftermath()
}

// checkAftermath checks that the fleet is whole and idle once the batch and the faults are over.
func (tr *trial) checkAftermath() {
	if slices.Contains(tr.excused, producer.ErrStoreFull) {
		tr.makeRoom()
	}
	for _, command := range tr.commands {
		if err := command.Wait(); err != nil {
			tr.Note(fmt.Sprintf("%s ended with %v", command.Name, err))
		}
	}
	for _, rival := range tr.rivals {
		if err := rival.Wait(); err == nil {
			tr.equals(rival.output.written(), tr.undisturbed(rival.input))
		} else if !tr.isExcused(err) {
			tr.t.Errorf("%s failed: %v", rival.Name, err)
		}
	}
	tr.Await("no job is left", func() bool { return tr.messages(jobs) == 0 })
	for _, w := range tr.workers {
		if !w.Running() {
			tr.t.Errorf("%s ended by itself: %v", w.Name, w.Wait())
		}
		w.Interrupt()
	}
	for _, w := range tr.workers {
		if err := w.Wait(); err != nil && !errors.Is(err, context.Canceled) { // it may not have connected yet
			tr.t.Errorf("%s ended with %v", w.Name, err)
		}
	}
	for line := range strings.Lines(tr.Logs()) {
		if strings.Contains(line, `"level":"error"`) && !strings.Contains(line, " broker {") {
			tr.t.Errorf("an error was logged: %s", line)
		}
	}
}

// step waits for the next event or for the producer's end, and deals with that.
func (tr *trial) step() {
	next := event{time.Now().Add(fleettest.Patience), func() { tr.t.Fatalf("the batch is stuck after %d rows", len(tr.output.written())) }}
	if len(tr.events) > 0 {
		next = tr.events[0]
	}
	done := tr.producer.Done()
	if tr.settled {
		done = nil
	}
	select {
	case <-done:
		tr.settle(tr.producer.Wait())
	case <-time.After(time.Until(next.at)):
		tr.events = tr.events[min(1, len(tr.events)):]
		next.do()
	}
	if tr.settled && !tr.finished && tr.absences == 0 {
		tr.nextProducer()
	}
}

func (tr *trial) newWorker(i int) *fleettest.Process {
	w := tr.startWorker(worker.Config{Threads: tr.threads[i], Kinds: tr.games})
	w.Link.SetLatency(tr.latencies[1+i])
	return w
}
