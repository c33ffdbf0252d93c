//go:build unix

package e2e

import (
	"slices"
	"syscall"
	"testing"
)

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
