package simulation

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/broker"
	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

// Only the producer is left to know of the job.
func TestTheStoreAndTheWorkerAreLostTogether(t *testing.T) {
	simulate(t, func(f *fleet) {
		w := f.startWorker(worker.Config{})
		r := f.midBatch()
		w.Kill()
		f.KillBroker()
		f.WipeStore()
		f.StartBroker(broker.Config{})
		f.startWorker(worker.Config{})
		f.AwaitLog("sending it again")
		r.finish()
	})
}

func TestClientsNoticeASilentNetwork(t *testing.T) {
	simulate(t, func(f *fleet) {
		w := f.startWorker(worker.Config{})
		r := f.midBatch()
		w.Link.Stall()
		r.Link.Stall()
		f.Takes(heldBoard, 0) // the reply goes into the void
		f.within(8*second, "noticing", func() {
			f.AwaitLog(w.Name + ".*lost the server")
			f.AwaitLog(r.Name + ".*lost the server")
		})
		for _, link := range []*fleettest.Link{w.Link, r.Link} {
			link.Reset()
			link.Resume()
		}
		r.finish()
	})
}

// With the defaults of nats.go, a client gives up for good after two minutes.
func TestClientsOutlastALongOutage(t *testing.T) {
	simulate(t, func(f *fleet) {
		f.startWorker(worker.Config{})
		r := f.midBatch()
		f.KillBroker()
		time.Sleep(5 * time.Minute)
		f.StartBroker(broker.Config{})
		r.finish()
	})
}

func TestASlowLinkIsNotTakenForADeadOne(t *testing.T) {
	simulate(t, func(f *fleet) {
		const bytesPerSecond = 60_000
		f.startWorker(worker.Config{}).Link.SetSpeed(bytesPerSecond)
		r := f.solve(producer.Config{}, rowsOf(sample.New(1).Mixed(12_000)...))
		r.Link.SetSpeed(bytesPerSecond)
		r.finish()
		if strings.Contains(f.Logs(), "lost the server") {
			f.t.Error("a client hung up")
		}
	})
}

// hog is a stranger's stream.
const hog = "HOG"

// fillStore leaves no room in a small store but by deleting the hog.
func (f *fleet) fillStore(js jetstream.JetStream) error {
	_, err := js.CreateOrUpdateStream(f.t.Context(), jetstream.StreamConfig{Name: hog})
	for size := 1 << 16; size > 0 && err == nil; {
		if _, full := js.Publish(f.t.Context(), hog, make([]byte, size)); full != nil {
			size /= 2
		}
	}
	return err
}

func TestAFullStoreEndsARunClearly(t *testing.T) {
	simulate(t, func(f *fleet) {
		f.KillBroker()
		f.StartBroker(broker.Config{MaxStore: 1 << 20})
		f.startWorker(worker.Config{})
		f.solve(producer.Config{}, heldRows()).finish()

		f.Operate(f.fillStore)
		f.within(time.Minute, "giving up", func() {
			if err := f.solve(producer.Config{}, heldRows()).Wait(); !errors.Is(err, producer.ErrStoreFull) {
				f.t.Errorf("the run ended with %v", err)
			}
		})
		f.Operate(func(js jetstream.JetStream) error { return js.DeleteStream(f.t.Context(), hog) })
		f.solve(producer.Config{}, heldRows()).finish()
	})
}
