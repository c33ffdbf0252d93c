package producer

import (
	"time"

	"github.com/fewest/fewest/internal/queue"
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

// jobs packs the page's missing rows into chunks whose rows share a route and
// terms. The job gives the batch and the terms of its searches.
func (pg *page) jobs(job queue.Job, size chunkSize) (jobs []queue.Job) {
	job.Tag, job.Patience = queue.PageTag(pg.first), size.patience
	type filling struct {
		job  int // in jobs
		work time.Duration
	}
	var open [2][2][1 << 8][len(lanes)]*filling // by LengthOnly, WantsDetails and kind
	all := job.LengthOnly
	for i := range pg.rows {
		if pg.answers[i].status != 0 {
			continue
		}
		info := &pg.rows[i]
		job.LengthOnly, job.WantsDetails = all || info.lengthOnly, info.details
		work, slot := time.Duration(info.work), &open[bit(job.LengthOnly)][bit(info.details)][info.kind][info.lane]
		if job.LowerBound = int(info.lowerBound); job.LowerBound > 0 {
			slot = new(*filling) // the row has a job of its own
		}
		if *slot == nil || (*slot).work+work > size.work || len(jobs[(*slot).job].Chunk)+int(info.taskEnd-info.start) > size.bytes {
			job.Route, job.Chunk = queue.Route{Kind: info.kind, Lane: lanes[info.lane]}, nil
			if info.lane == quick {
				job.Chunk = make([]byte, 0, min(len(pg.data)-int(info.start)+2*len(pg.rows), size.bytes+maxTravellingID))
			}
			*slot, jobs = &filling{job: len(jobs)}, append(jobs, job)
		}
		chunk := &jobs[(*slot).job].Chunk
		*chunk, (*slot).work = pg.appendTask(*chunk, i), (*slot).work+work
	}
	return jobs
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
