package simulation

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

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
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := newSchedule(seed)
			t.Logf("go test ./e2e/simulation -run Schedules -v -schedules 1 -seed %d\n%v", seed, s)
			simulate(t, func(f *fleet) { newTrial(f, s).run() })
		})
	}
}

// A trial is one run of a schedule. It plays the faults, and the user who wants the batch solved.
// Only the test's goroutine touches it, but for what a producer is given at its start.
type trial struct {
	*fleet
	schedule
	input []inputRow
	want  []outputRow

	workers []*fleettest.Process
	// producer is the last that was started, and settled says that its end has been dealt with.
	producer *fleettest.Process
	settled  bool
	output   *output
	batch    string // once it is submitted
	finished bool

	// events lists what is still to happen, in order of time.
	events []event
	// ended holds the processes that a fault has ended.
	ended map[*fleettest.Process]bool
	// outages and absences count the faults that keep the broker down and the user away.
	outages, absences int
	// batchAtRisk says that a fault may have deleted the submitted rows.
	batchAtRisk bool
}

type event struct {
	at time.Time
	do func()
}

func newTrial(f *fleet, s schedule) *trial {
	tr := &trial{fleet: f, schedule: s, output: new(output), ended: map[*fleettest.Process]bool{}}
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
	if tr.inMemory {
		tr.Operate(func(js jetstream.JetStream) error {
			_, err := queue.Open(tr.t.Context(), js.Conn(), queue.Config{Settings: queue.Settings{InMemory: true}})
			return err
		})
	}
	for i := range tr.threads {
		tr.workers = append(tr.workers, tr.newWorker(i))
	}
	tr.newProducer()
	for len(tr.events) > 0 || !tr.finished {
		tr.step()
	}
	tr.equals(tr.output.written(), tr.want)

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
		tr.newProducer()
	}
}

// settle judges how the producer has ended. Whatever it has written must be right.
func (tr *trial) settle(err error) {
	tr.settled = true
	tr.Note(fmt.Sprintf("%s ended after %d rows: %v", tr.producer.Name, len(tr.output.written()), err))
	tr.beginsLike(tr.output.written(), tr.want)
	switch lost := errors.Is(err, producer.ErrUnknownBatch) || errors.Is(err, producer.ErrExpired); {
	case err == nil:
		tr.finished = true
	case tr.ended[tr.producer]:
	case lost && tr.batchAtRisk:
		tr.batch, tr.batchAtRisk = "", false
	default:
		tr.t.Fatalf("%s failed: %v", tr.producer.Name, err)
	}
}

func (tr *trial) newWorker(i int) *fleettest.Process {
	w := tr.startWorker(worker.Config{Threads: tr.threads[i], Kinds: tr.games})
	w.Link.SetLatency(tr.latencies[1+i])
	return w
}

// newProducer does what a user would: solve --resume, or submit unless that is done, and then results.
func (tr *trial) newProducer() {
	config := producer.Config{Window: tr.window, Timeout: producer.NoTimeout}
	if tr.submitted {
		tr.output = new(output)
	} else {
		config.FirstIndex = int64(len(tr.output.written()))
	}
	rows, out := &source{tr.input[config.FirstIndex:]}, tr.output
	tr.producer = tr.startProducer(config, func(ctx context.Context, p *producer.Producer) (err error) {
		if !tr.submitted {
			return p.Run(ctx, rows, out)
		}
		if tr.batch == "" {
			if tr.batch, err = p.Submit(ctx, rows, nil); err != nil {
				return err
			}
		}
		return p.Results(ctx, tr.batch, out)
	})
	tr.producer.Link.SetLatency(tr.latencies[0])
	tr.settled = false
}
