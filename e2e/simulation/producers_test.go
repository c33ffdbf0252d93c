package simulation

import (
	"errors"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

func TestAKilledProducerLeavesNoSearchAndNoReplyBehind(t *testing.T) {
	simulate(t, func(f *fleet) {
		f.startWorker(worker.Config{})
		f.midBatch().Kill()
		if f.messages(results) == 0 {
			f.t.Fatal("there is no reply to leave behind")
		}
		f.within(time.Minute, "clearing up", func() {
			f.Await("the store is empty", func() bool { return f.messages(results)+f.messages(jobs) == 0 })
		})
		before := f.Spent(heldBoard)
		time.Sleep(10 * second)
		if more := f.Spent(heldBoard) - before; more > 0 {
			f.t.Errorf("the search went on for %v", more)
		}
	})
}

func TestAProducerThatSleptUntilItsWorkWasDroppedSendsItAgain(t *testing.T) {
	simulate(t, func(f *fleet) {
		r := f.solve(producer.Config{}, heldRows())
		f.AwaitLog("no worker serves")
		r.Freeze()
		f.Await("the batch is abandoned", func() bool { return f.status().Batches[0].State == producer.Abandoned })
		f.startWorker(worker.Config{})
		f.AwaitLog("dropped a batch whose producer is gone")
		r.Thaw()
		r.finish()
	})
}

func TestABatchExpiresOnlyAfterItsEnd(t *testing.T) {
	simulate(t, func(f *fleet) {
		const retention = 20 * second
		f.openStreams(queue.Settings{Retention: retention})
		f.startWorker(worker.Config{})
		f.Takes(heldBoard, 5*retention)
		batch := f.submit(producer.Config{}, heldRows())
		time.Sleep(5*retention + retention/2)
		f.results(batch, heldRows()).finish()
		if spent := f.Spent(heldBoard); spent != 5*retention {
			f.t.Errorf("the search took %v", spent)
		}

		time.Sleep(retention)
		if err := f.results(batch, nil).Wait(); !errors.Is(err, producer.ErrExpired) {
			f.t.Errorf("after its retention the batch gives %v", err)
		}
		f.Await("its replies are removed", func() bool { return f.messages(results) == 0 })
	})
}
