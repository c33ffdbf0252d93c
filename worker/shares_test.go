package worker

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// A model is threads that serve endless batches by their shares, on a clock of its own.
type model struct {
	shares
	now     time.Time
	batches map[string]modelBatch
	threads []modelThread
}

type modelBatch struct {
	priority queue.Priority
	chunk    time.Duration
}

type modelThread struct {
	turn *turn
	ends time.Time
}

// step gives the next thread to come free a chunk, and returns whose it is.
func (m *model) step() string {
	slices.SortFunc(m.threads, func(a, b modelThread) int { return a.ends.Compare(b.ends) })
	if first := m.threads[0]; first.turn != nil {
		m.now = first.ends
		first.turn.end(m.now)
	}
	next := ""
	for _, batch := range slices.Sorted(maps.Keys(m.batches)) {
		if next == "" || m.before(batch, next, m.now) {
			next = batch
		}
	}
	m.advance(next, m.now)
	m.threads[0] = modelThread{m.begin(next, m.batches[next].priority, m.now), m.now.Add(m.batches[next].chunk)}
	return next
}

// run returns the seconds of search that each batch gets in a time.
func (m *model) run(length time.Duration) map[string]float64 {
	got := map[string]float64{}
	for end := m.now.Add(length); m.now.Before(end); {
		batch := m.step()
		got[batch] += m.batches[batch].chunk.Seconds()
	}
	return got
}

func TestSearchTimeFollowsPrioritiesAndNotChunks(t *testing.T) {
	priorities := []queue.Priority{queue.Low, queue.Normal, queue.High}
	for _, threads := range []int{1, 2, 16} {
		for i, first := range priorities {
			for j, second := range priorities {
				m := model{threads: make([]modelThread, threads), batches: map[string]modelBatch{
					"a": {first, 50 * time.Millisecond}, "b": {second, time.Second},
				}}
				got, want := m.run(min(10*time.Minute, 30*time.Minute/time.Duration(threads))), math.Pow(4, float64(i-j))
				if ratio := got["a"] / got["b"]; math.Abs(ratio/want-1) > 0.05 {
					t.Errorf("%d threads, %v against %v: %.3f to 1, want %.3f", threads, first, second, ratio, want)
				}
			}
		}
	}
}

func TestANewBatchGetsTheNextThreadAndNoArrears(t *testing.T) {
	m := model{threads: make([]modelThread, 1), batches: map[string]modelBatch{"old": {chunk: time.Second}}}
	m.run(time.Hour)
	m.batches["new"] = modelBatch{chunk: time.Second}
	if next := m.step(); next != "new" {
		t.Errorf("the next thread went to the %s batch", next)
	}
	if got := m.run(20 * time.Second); math.Abs(got["new"]-got["old"]) > 2 {
		t.Errorf("the seconds of search are %v", got)
	}
}

func TestABatchSavesNothingWhileItHasNoWork(t *testing.T) {
	even := modelBatch{chunk: time.Second}
	m := model{threads: make([]modelThread, 1), batches: map[string]modelBatch{"steady": even, "fitful": even}}
	m.run(time.Minute)
	delete(m.batches, "fitful")
	m.run(time.Hour)
	m.batches["fitful"] = even
	if got := m.run(20 * time.Second); math.Abs(got["steady"]-got["fitful"]) > 2 {
		t.Errorf("the seconds of search are %v", got)
	}
}

func TestSharesForgetBatchesThatHaveEnded(t *testing.T) {
	var s shares
	now := time.Now()
	s.begin("running", queue.Normal, now)
	s.begin("queued", queue.Normal, now).end(now)
	s.begin("ended", queue.Normal, now).end(now)
	s.keep(map[string]bool{"queued": true})
	if got := slices.Sorted(maps.Keys(s.accounts)); !slices.Equal(got, []string{"queued", "running"}) {
		t.Errorf("the accounts are %v", got)
	}
}
