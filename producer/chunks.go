package producer

import (
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// chunkWork is the expected search time of a chunk. It is long against the
// round trips that a chunk costs, and short enough to spread a small batch.
const chunkWork = 50 * time.Millisecond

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

// jobs packs the page's missing rows into chunks whose rows share a route and
// LengthOnly. The job gives the batch and the terms of its searches.
func (pg *page) jobs(job queue.Job, maxBody int) (jobs []queue.Job) {
	job.Tag = queue.PageTag(pg.first)
	type filling struct {
		job  int // in jobs
		work time.Duration
	}
	var open, openLengthOnly [1 << 8][len(lanes)]*filling // by kind
	all := job.LengthOnly
	for i := range pg.rows {
		if pg.answers[i].status != 0 {
			continue
		}
		info := &pg.rows[i]
		work, slot := time.Duration(info.work), &open[info.kind][info.lane]
		if job.LengthOnly = all || info.lengthOnly; job.LengthOnly {
			slot = &openLengthOnly[info.kind][info.lane]
		}
		if *slot == nil || (*slot).work+work > chunkWork || len(jobs[(*slot).job].Chunk) >= maxBody {
			job.Route, job.Chunk = queue.Route{Kind: info.kind, Lane: lanes[info.lane]}, nil
			if info.lane == quick {
				job.Chunk = make([]byte, 0, min(len(pg.data)-int(info.start)+2*len(pg.rows), maxBody+maxTravellingID))
			}
			*slot, jobs = &filling{job: len(jobs)}, append(jobs, job)
		}
		chunk := &jobs[(*slot).job].Chunk
		*chunk, (*slot).work = pg.appendTask(*chunk, i), (*slot).work+work
	}
	return jobs
}
