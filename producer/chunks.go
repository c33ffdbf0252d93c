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
	kind    solver.Kind
	lane    uint8
	options uint16 // the first of the page's groups that has them; a key is compared for every row
	bound   int32  // that of an earlier search
}

// An openChunk is the last job of a chunkKey, which may have room for more rows.
type openChunk struct {
	key  chunkKey
	job  int // its position among the page's jobs
	work time.Duration
}

// jobs packs the page's missing rows into chunks, but for those in skip.
// The template has what all of the batch's jobs have in common.
func (pg *page) jobs(template queue.Job, size chunkSize, skip map[int]bool) (jobs []pageJob) {
	template.Tag, template.Patience = queue.PageTag(pg.first), size.patience
	alike, firstWith := make([]uint16, len(pg.groups)), map[solver.Options]uint16{}
	for i, g := range pg.groups {
		if _, met := firstWith[g.Options]; !met {
			firstWith[g.Options] = uint16(i)
		}
		alike[i] = firstWith[g.Options]
	}
	var open []openChunk // a page has only a few keys
	for i := range pg.rows {
		if pg.answers[i].status != 0 || len(skip) > 0 && skip[i] {
			continue
		}
		info := &pg.rows[i]
		key := chunkKey{kind: info.kind, lane: info.lane, options: alike[info.group]}
		if len(pg.earlier) > 0 {
			key.bound = int32(pg.earlier[i].LowerBound)
		}
		at := slices.IndexFunc(open, func(c openChunk) bool { return c.key == key })
		first := at < 0
		if first {
			at, open = len(open), append(open, openChunk{key: key})
		}
		c, work := &open[at], time.Duration(info.work)
		if first || c.work+work > size.work || len(jobs[c.job].Chunk)+int(info.taskEnd-info.start) > size.bytes {
			job := template
			job.Route = queue.Route{Kind: key.kind, Lane: lanes[key.lane]}
			job.Options = pg.groups[key.options].Options.With(solver.Options{KnownBound: int(key.bound)})
			if key.lane == quick {
				job.Chunk = newChunkBuffer(min(len(pg.data)+2*len(pg.rows), size.bytes+maxTravellingID))
			}
			c.job, c.work, jobs = len(jobs), 0, append(jobs, pageJob{job, pg})
		}
		c.work += work
		jobs[c.job].Chunk = pg.appendTask(jobs[c.job].Chunk, i)
	}
	return jobs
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
