package worker

import (
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/solver"
)

// Stats is what a Worker has done since it was made.
type Stats struct {
	Results     map[solver.Status]int64
	Chunks      int64         // taken
	Redelivered int64         // of those, the ones that another worker lost
	HandedBack  int64         // chunks published again for others to take
	Parts       int64         // of long searches, done
	Busy        int           // threads that hold a chunk or a part now
	BusyTime    time.Duration // spent holding finished ones
}

type counters struct {
	results                                                [solver.Failed + 1]atomic.Int64
	chunks, redelivered, handedBack, parts, busy, busyTime atomic.Int64

	held atomic.Int64 // see queue.Presence
}

// Stats may be called while the Worker runs.
func (w *Worker) Stats() Stats {
	c := &w.runner.counters
	stats := Stats{
		Results: map[solver.Status]int64{}, Chunks: c.chunks.Load(), Redelivered: c.redelivered.Load(),
		HandedBack: c.handedBack.Load(), Parts: c.parts.Load(), Busy: int(c.busy.Load()), BusyTime: time.Duration(c.busyTime.Load()),
	}
	for status := solver.Solved; status <= solver.Failed; status++ {
		stats.Results[status] = c.results[status].Load()
	}
	return stats
}
