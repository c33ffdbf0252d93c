package worker

import (
	"errors"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// fetcher returns a fetcher of puzzles that polls these lanes, and the jobs that it declines.
func (r *rig) fetcher(used ...queue.Lane) (*fetcher, <-chan *queue.Delivery) {
	declined := make(chan *queue.Delivery, 16)
	f := newFetcher(r.queue, queue.Routes([]solver.Kind{solver.Puzzle}), time.Hour, func(d *queue.Delivery) { declined <- d })
	for _, lane := range used {
		f.sources[puzzles(lane)].used.Store(true)
	}
	r.t.Cleanup(f.polling.Wait)
	return f, declined
}

var everyClass = [classes]bool{true, true, true}

func TestAFetcherTakesOnlyFromTheRouteThatIsAsked(t *testing.T) {
	r := newRig(t)
	f, _ := r.fetcher()
	r.publish("a", queue.Slow, 2)
	if _, err := f.take(t.Context(), puzzles(queue.Quick), 0); !errors.Is(err, queue.ErrNoJob) {
		t.Errorf("an empty route gave %v", err)
	}
	if d, err := f.take(t.Context(), puzzles(queue.Slow), 0); err != nil || d.Batch != "a" || d.Behind != 1 || d.Lease != time.Hour {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestAJobThatNoThreadTakesIsDeclined(t *testing.T) {
	r := newRig(t)
	f, declined := r.fetcher(queue.Slow)
	f.listen(t.Context(), everyClass)
	r.publish("a", queue.Slow, 1)
	if d := receive(t, declined); d.Batch != "a" {
		t.Errorf("got %+v", d)
	}
}

func TestPollsEndOnceNoJobIsWanted(t *testing.T) {
	r := newRig(t)
	f, _ := r.fetcher(queue.Slow)
	f.listen(t.Context(), everyClass)
	f.sources[puzzles(queue.Slow)].wanted = time.Now().Add(-pollLinger)
	f.listen(t.Context(), [classes]bool{cheap: true})
	f.polling.Wait()
	r.publish("a", queue.Slow, 1)
	if d := r.take(queue.Slow); d.Losses != 0 {
		t.Errorf("the job had %d holders before", d.Losses)
	}
}

func TestAFetcherMakesADeletedConsumerAgain(t *testing.T) {
	r := newRig(t)
	f, _ := r.fetcher(queue.Suspect)
	asked := r.watch("$JS.API.CONSUMER.MSG.NEXT.*.puzzle-suspect")
	f.listen(t.Context(), everyClass)
	_, err := asked.NextMsg(patience)
	check(t, err)
	check(t, asked.Unsubscribe())
	check(t, r.js.DeleteConsumer(t.Context(), "FEWEST_JOBS", "puzzle-suspect"))
	r.publish("a", queue.Suspect, 1)
	if d := receive(t, f.offers[suspect]); d.Batch != "a" {
		t.Errorf("got %+v", d)
	}
}
