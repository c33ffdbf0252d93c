//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/sample"
)

var schedules = flag.Uint64("schedules", 1, "`number` of seeded schedules of faults to run")

// A schedule is a fleet in which each client has a link of its own.
type schedule struct {
	*fleet
	random  sample.Source
	clients [3]*process // the producer, then the workers
	links   [3]*link
}

// These schedules need real processes, for SIGKILL and SIGSTOP. The folder simulation runs many more.
// A seed fixes the faults' order, victims and lengths, but not the timing.
func TestSeededSchedulesOfFaults(t *testing.T) {
	t.Parallel()
	for seed := range *schedules {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &schedule{fleet: newFleet(t).startBroker(), random: sample.New(seed)}
			for i := range s.clients {
				s.links[i] = newLink(t, s.address, s.random.IntN(2) == 0)
				s.startClient(i)
			}
			s.run()
		})
	}
}

func (s *schedule) startClient(i int) {
	if server := s.links[i].address; i == 0 {
		s.clients[i] = s.start("solve", "--server", server)
	} else {
		s.clients[i] = s.worker("--server", server, "--log-results=false")
	}
}

// run keeps the tableBoard with some worker through the first faults, and has rows on their way at each.
func (s *schedule) run() {
	const faultsWhileHeld = 3
	faults := []string{"kill", "stop", "freeze", "freeze", "cut", "cut", "kill the broker", "wipe the broker", "freeze the broker"}
	s.random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	p := s.clients[0]
	p.feed(head)
	p.await(&p.stdout, 500, `\n`)
	pieces := slices.Collect(slices.Chunk(tail, len(tail)/len(faults)+1))
	for i, piece := range pieces {
		if i == faultsWhileHeld {
			s.open()
		}
		p.feed(piece)
		s.fault(faults[i], s.random.IntN(3), 1+s.random.IntN(2))
	}
	check(s.t, p.stdin.Close())
	p.exits(0, "summary")
	matchesUndisturbed(s.t, p.stdout.String())
	for _, w := range s.clients[1:] {
		w.signal(syscall.SIGTERM)
		if w.wait() != 0 || strings.Contains(w.stderr.String(), `"level":"error"`) {
			s.t.Errorf("%v met an error", w.cmd.Args)
		}
	}
}

// fault strikes the client or, if it can strike only a worker, the worker.
func (s *schedule) fault(kind string, client, worker int) {
	length := time.Duration([]int{50, 500, 2500}[s.random.IntN(3)]) * time.Millisecond // the last outlasts a lease
	s.t.Logf("%s (client %d, worker %d, %v)", kind, client, worker, length)
	freeze := func(p *process) {
		p.signal(syscall.SIGSTOP)
		time.Sleep(length)
		p.signal(syscall.SIGCONT)
	}
	switch kind {
	case "kill":
		s.clients[worker].kill()
		s.startClient(worker)
	case "stop":
		s.clients[worker].signal(syscall.SIGTERM)
		s.clients[worker].exits(0, "worker stopped")
		s.startClient(worker)
	case "freeze":
		freeze(s.clients[client])
	case "freeze the broker":
		freeze(s.broker)
	case "cut":
		s.links[client].toggle()
		time.Sleep(length)
		s.links[client].toggle()
	case "wipe the broker":
		s.store = s.t.TempDir()
		fallthrough
	default:
		s.broker.kill()
		s.startBroker()
	}
}
