package producer

import (
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// chunkWork is the expected search time of a chunk. It is long against the
// round trips that a chunk costs, and short enough to spread a small batch.
const chunkWork = 50 * time.Millisecond

// jobs packs the page's missing rows into chunks of one route each. The job
// gives the batch and the timeout.
func (pg *page) jobs(job queue.Job, maxBody int) (jobs []queue.Job) {
	job.Tag = queue.PageTag(pg.first)
	type filling struct {
		job  int // in jobs
		work time.Duration
	}
	var open [1 << 9]*filling // by kind and lane
	for i := range pg.rows {
		if pg.answers[i].result.Status != 0 {
			continue
		}
		info := &pg.rows[i]
		work, slot, lane := time.Duration(info.work), &open[2*int(info.kind)], queue.Slow
		if info.quick {
			slot, lane = &open[2*int(info.kind)+1], queue.Quick
		}
		if *slot == nil || (*slot).work+work > chunkWork || len(jobs[(*slot).job].Chunk) >= maxBody {
			job.Route, job.Chunk = queue.Route{Kind: info.kind, Lane: lane}, nil
			if info.quick {
				job.Chunk = make([]byte, 0, min(len(pg.data)-int(info.start)+2*len(pg.rows), maxBody+maxTravellingID))
			}
			*slot, jobs = &filling{job: len(jobs)}, append(jobs, job)
		}
		chunk := &jobs[(*slot).job].Chunk
		*chunk, (*slot).work = pg.appendTask(*chunk, i), (*slot).work+work
	}
	return jobs
}
