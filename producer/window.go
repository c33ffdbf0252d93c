package producer

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

const (
	// queueBytes bounds the unanswered rows, and so this batch's part of the
	// server's store.
	queueBytes = 12 << 20
	// slowRowBytes is added for a slow row, which may be a message of its own.
	slowRowBytes = 512
	// cheapRowBytes is added for any other, and leaves room for some fifteen
	// chunks. Those feed more workers than one producer can keep busy, and more
	// would only fall out of the processor's cache while they wait.
	cheapRowBytes = 200
	// quickBytesPerCore is enough of quick rows for a server inside the process. There
	// the chunks cross no link, and all copies of them are in this process's memory.
	quickBytesPerCore = 512 << 10
)

// A window holds the pages between the source and the sink, and puts replies in order.
type window struct {
	limit, first int64
	quickWeight  int64               // how many times its bytes a quick row counts, at least
	held         *semaphore.Weighted // bytes of pages that are not yet written
	queued       *semaphore.Weighted // bytes of rows that are not yet answered
	// changed tells the writer that there may be more to write.
	changed chan struct{}
	// confirmed tells the listener that more replies may be of use.
	confirmed chan struct{}

	mu       sync.Mutex
	pages    []*page
	end      int64 // the index after the last page
	closed   bool  // no page follows
	early    earlyReplies
	statuses statusCounts // of every row so far
}

func newWindow(limit, first int64, embedded bool) *window {
	w := &window{
		limit: limit, first: first, held: semaphore.NewWeighted(limit), queued: semaphore.NewWeighted(queueBytes),
		changed: make(chan struct{}, 1), confirmed: make(chan struct{}, 1), end: first,
	}
	if embedded {
		w.quickWeight = queueBytes / quickBytesPerCore / int64(runtime.GOMAXPROCS(0))
	}
	return w
}

// reserve waits until there is room for a page. One that is larger than the
// whole window takes all of it.
func (w *window) reserve(ctx context.Context, pg *page) error {
	if err := w.held.Acquire(ctx, min(pg.size(), w.limit)); err != nil || pg.missing == 0 {
		return err
	}
	var bytes int64
	for _, row := range pg.rows {
		switch task := int64(row.taskEnd - row.start); row.lane {
		case slow:
			bytes += task + slowRowBytes
		case brief:
			bytes += task + cheapRowBytes
		case quick:
			bytes += max(task+cheapRowBytes, task*w.quickWeight)
		}
	}
	pg.share = min(bytes, queueBytes) / int64(pg.missing)
	return w.queued.Acquire(ctx, pg.share*int64(pg.missing))
}

// add appends a reserved page, and returns the early replies that are for it.
func (w *window) add(pg *page) []queue.Reply {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pages, w.end = append(w.pages, pg), pg.end()
	for i := 0; pg.missing < len(pg.rows) && i < len(pg.rows); i++ {
		w.statuses.add(pg.answers[i].status)
	}
	signal(w.changed)
	return w.early.takeBefore(w.end)
}

func (w *window) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	signal(w.changed)
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// fill takes a reply's results. The first for each row wins.
func (w *window) fill(reply queue.Reply) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var pg *page
	var freed int64
	worker := new(reply.Worker)
	err := queue.EachItem(reply.Body, func(index int64, status solver.Status, lowerBound int, text string) {
		if pg == nil || index < pg.first || index >= pg.end() {
			pg = w.find(index)
		}
		if pg != nil && pg.answers[index-pg.first].status == 0 {
			pg.answers[index-pg.first] = answer{text, worker, int32(lowerBound), status}
			pg.missing--
			w.statuses.add(status)
			freed += pg.share
		}
	})
	w.queued.Release(freed)
	signal(w.changed)
	return err
}

func (w *window) find(index int64) *page {
	at, _ := slices.BinarySearchFunc(w.pages, index, func(pg *page, index int64) int { return cmp.Compare(pg.end()-1, index) })
	if at == len(w.pages) || index < w.pages[at].first {
		return nil
	}
	return w.pages[at]
}

// ready hands the writer the answered rows at the front: from and up to these
// positions of a page. Finished is true if no row is left or to come.
func (w *window) ready() (pg *page, from, to int, finished bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pages) > 0 && w.pages[0].written == len(w.pages[0].rows) {
		w.retire()
	}
	if len(w.pages) == 0 {
		return nil, 0, 0, w.closed
	}
	pg = w.pages[0]
	from = pg.written
	if pg.missing == 0 {
		pg.written = len(pg.rows)
	}
	for pg.written < len(pg.rows) && pg.answers[pg.written].status != 0 {
		pg.written++
	}
	return pg, from, pg.written, false
}

func (w *window) retire() {
	pg := w.pages[0]
	w.pages[0], w.pages = nil, w.pages[1:]
	w.held.Release(min(pg.size(), w.limit))
	if pg.sending == 0 && cap(pg.data) <= 2*pageBytes {
		pagePool.Put(pg)
	}
}

// confirm notes that the server holds one more of a page's jobs.
func (w *window) confirm(pg *page) {
	w.mu.Lock()
	defer w.mu.Unlock()
	pg.sending--
	signal(w.confirmed)
}

// progress returns the index after the last row, whether that is final, and the answers so far.
func (w *window) progress() (end int64, closed bool, statuses statusCounts) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.end, w.closed, w.statuses
}

// waiting lists the first index of each page that waits for replies.
func (w *window) waiting() (firsts []int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, pg := range w.pages {
		if pg.waiting() {
			firsts = append(firsts, pg.first)
		}
	}
	return firsts
}

// missingKinds returns the games of the rows that have no answer.
func (w *window) missingKinds() map[solver.Kind]bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	kinds := map[solver.Kind]bool{}
	for _, pg := range w.pages {
		for i, last := 0, solver.Kind(0); pg.missing > 0 && i < len(pg.rows); i++ {
			if kind := pg.rows[i].kind; kind != last && pg.answers[i].status == 0 {
				kinds[kind], last = true, kind
			}
		}
	}
	return kinds
}

// repack returns new jobs for the missing rows of the page that starts at first.
func (w *window) repack(first int64, job queue.Job, size chunkSize) (*page, []queue.Job) {
	w.mu.Lock()
	defer w.mu.Unlock()
	pg := w.find(first)
	if pg == nil || pg.sending > 0 {
		return nil, nil
	}
	jobs := pg.jobs(job, size)
	pg.sending += len(jobs)
	return pg, jobs
}
