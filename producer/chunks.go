package producer

import (
	"slices"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// briefWork is the forecast of a shallow puzzle or a small board of a few marbles.
const briefWork = 75 * time.Microsecond

// A row keeps its lane as a position in lanes.
const (
	quick = iota
	brief
	slow
)

var lanes = [...]queue.Lane{quick: queue.Quick, brief: queue.Brief, slow: queue.Slow}

func laneFor(expected time.Duration, bounded bool) uint8 {
	switch {
	case bounded:
		return quick
	case expected <= briefWork:
		return brief
	}
	return slow
}

// A chunkKey is what the rows of one chunk have in common.
type chunkKey struct {
	kind                solver.Kind
	lane                uint8
	details, lengthOnly bool
}

// An openChunk is the last job of a chunkKey, which may have room for more rows.
type openChunk struct {
	key  chunkKey
	job  int // its position among the page's jobs
	work time.Duration
}

// jobs packs the page's missing rows into chunks. The template gives the batch and the terms of its searches.
func (pg *page) jobs(template queue.Job, size chunkSize) (jobs []queue.Job) {
	template.Tag, template.Patience = queue.PageTag(pg.first), size.patience
	var open []openChunk // a page has only a few keys
	for i := range pg.rows {
		if pg.answers[i].status != 0 {
			continue
		}
		info := &pg.rows[i]
		key := info.chunkKey
		key.lengthOnly = key.lengthOnly || template.LengthOnly
		if info.lowerBound > 0 { // a bound is a header, so its row has a job of its own
			job := key.job(template)
			job.LowerBound, job.Chunk = int(info.lowerBound), pg.appendTask(nil, i)
			jobs = append(jobs, job)
			continue
		}
		at := slices.IndexFunc(open, func(c openChunk) bool { return c.key == key })
		first := at < 0
		if first {
			at, open = len(open), append(open, openChunk{key: key})
		}
		c, work := &open[at], time.Duration(info.work)
		if first || c.work+work > size.work || len(jobs[c.job].Chunk)+int(info.taskEnd-info.start) > size.bytes {
			job := key.job(template)
			if key.lane == quick {
				job.Chunk = newChunkBuffer(min(len(pg.data)+2*len(pg.rows), size.bytes+maxTravellingID))
			}
			c.job, c.work, jobs = len(jobs), 0, append(jobs, job)
		}
		c.work += work
		jobs[c.job].Chunk = pg.appendTask(jobs[c.job].Chunk, i)
	}
	return jobs
}

func (k chunkKey) job(template queue.Job) queue.Job {
	template.Route = queue.Route{Kind: k.kind, Lane: lanes[k.lane]}
	template.LengthOnly = k.lengthOnly
	return template
}

// chunkBuffers holds the chunks of quick jobs that the server has stored, as *[]byte.
// They are large and many, and fresh memory costs more than filling it does.
var chunkBuffers sync.Pool

func newChunkBuffer(bytes int) []byte {
	if used, ok := chunkBuffers.Get().(*[]byte); ok && cap(*used) >= bytes {
		return (*used)[:0]
	}
	return slices.Grow([]byte(nil), bytes)
}

// recycle lets another job have the memory of one that has been sent.
func recycle(job queue.Job) {
	if job.Lane == queue.Quick {
		chunkBuffers.Put(&job.Chunk)
	}
}
