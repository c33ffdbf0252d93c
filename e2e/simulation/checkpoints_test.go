package simulation

import (
	"testing"
	"time"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

func TestALongSearchOutlivesItsProducer(t *testing.T) {
	var undisturbed time.Duration
	search := func(f *fleet, times int, fault func(*run) *run) time.Duration {
		f.Splits(longerPuzzle)
		f.startWorker(worker.Config{})
		r := f.solve(producer.Config{}, rowsOf(longerPuzzle))
		for i := range times {
			f.Await("the search has gone on", func() bool { return f.Spent(longerPuzzle) > undisturbed*time.Duration(i+1)/8 })
			r = fault(r)
		}
		r.finish()
		return f.Spent(longerPuzzle)
	}
	simulate(t, func(f *fleet) { undisturbed = search(f, 0, nil) })
	rerun := func(end func(*fleettest.Process)) func(*run) *run {
		return func(r *run) *run {
			end(r.Process)
			<-r.Done()
			return r.fleet.solve(producer.Config{}, r.input)
		}
	}
	for name, c := range map[string]struct {
		times int
		fault func(*run) *run
	}{
		"interrupted": {5, rerun((*fleettest.Process).Interrupt)},
		"killed":      {5, rerun((*fleettest.Process).Kill)},
		"asleep": {2, func(r *run) *run {
			r.Freeze()
			time.Sleep(time.Minute)
			r.Thaw()
			return r
		}},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(f *fleet) {
				if spent := search(f, c.times, c.fault); spent > undisturbed*115/100 {
					f.t.Errorf("the search took %v, and undisturbed %v", spent, undisturbed)
				}
				f.AwaitLog("going on from a checkpoint")
			})
		})
	}
}

func TestAFinishedSearchIsKeptUntilItsRowIsWritten(t *testing.T) {
	simulate(t, func(f *fleet) {
		f.Takes(heldBoard, fleettest.Forever)
		f.Splits(longerPuzzle)
		f.startWorker(worker.Config{Threads: 2})
		r := f.solve(producer.Config{}, rowsOf(heldBoard, longerPuzzle))
		f.Await("the second row is answered", func() bool { return f.Spent(longerPuzzle) > 0 && f.messages(results) == 1 })
		once := f.Spent(longerPuzzle)
		r.Interrupt()
		<-r.Done()

		f.solve(producer.Config{}, r.input).finish()
		if again := f.Spent(longerPuzzle) - once; again > once/10 {
			f.t.Errorf("a search of %v took %v more", once, again)
		}
		f.Await("only the claim to sweep is left", func() bool { return f.messages(batches) == 1 })
	})
}
