package producer

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"sync"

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
	// readAhead is all that the window holds while the sink is what the rows wait for.
	// Long records are read faster than they are written, and more would only take memory.
	readAhead = 4 << 20
)

// A window holds the pages between the source and the sink, and puts replies in
// order. It is the one bound on a run's memory: the source waits for room in it.
type window struct {
	limit, first int64
	quickWeight  int64      // how many times its bytes a quick row counts, at least
	retried      queue.Mark // see queue.Manifest
	faults       faults
	// changed tells the writer that there may be more to write.
	changed chan struct{}
	// confirmed tells the listener that more replies may be of use.
	confirmed chan struct{}
	// freed tells the source that there may be room.
	freed chan struct{}

	mu       sync.Mutex
	pages    []*page
	held     int64 // bytes of the pages that are not yet written
	queued   int64 // bytes of the rows that are not yet answered
	end      int64 // the index after the last page
	closed   bool  // no page follows
	early    earlyReplies
	statuses queue.Counts // of every row so far
	spool    spool
	spilled  int // pages that are in the spool
}

func newWindow(limit, first int64, embedded bool) *window {
	w := &window{
		limit: limit, first: first, end: first,
		changed: make(chan struct{}, 1), confirmed: make(chan struct{}, 1), freed: make(chan struct{}, 1),
	}
	if embedded {
		w.quickWeight = queueBytes / quickBytesPerCore / int64(runtime.GOMAXPROCS(0))
	}
	return w
}

// reserve waits until there is room for a page.
func (w *window) reserve(ctx context.Context, pg *page) error {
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
	pg.share = min(bytes, queueBytes) / int64(max(pg.missing, 1))
	for !w.tryReserve(pg) {
		select {
		case <-w.freed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// tryReserve lets any page into an empty window, however large it is.
func (w *window) tryReserve(pg *page) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	size, queued := pg.size(), pg.share*int64(pg.missing)
	switch {
	case len(w.pages) == 0:
	case w.queued+queued > queueBytes:
		return false
	case w.pages[0].missing == 0 && w.held+size > min(w.limit, readAhead):
		return false
	default:
		for w.held+size > w.limit {
			if !w.spill() {
				return false
			}
		}
	}
	w.hold(pg, size)
	w.queued += queued
	return true
}

// hold counts more bytes for a page, or fewer if the number is negative.
func (w *window) hold(pg *page, bytes int64) { pg.held, w.held = pg.held+bytes, w.held+bytes }

// add appends a reserved page, and returns the early replies that are for it.
func (w *window) add(pg *page) []queue.Reply {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pages, w.end = append(w.pages, pg), pg.end
	for i := 0; pg.missing < len(pg.rows) && i < len(pg.rows); i++ {
		w.statuses.Add(pg.answers[i].status)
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

// fill takes a reply's results. A fault in one of them costs only that row its answer.
func (w *window) fill(reply queue.Reply) {
	if fault := w.takeResults(reply); fault != nil {
		w.faults.add(reply, fault)
	}
}

func (w *window) takeResults(reply queue.Reply) (fault error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer signal(w.changed)
	defer signal(w.freed)
	var pg, last *page
	worker, retried := new(reply.Worker), reply.Before(w.retried)
	malformed := queue.EachResult(reply.Body, func(index int64, result *solver.Result) {
		if pg == nil || index < pg.first || index >= pg.end {
			if pg = w.find(index); pg == nil {
				return
			}
		}
		answered, err := pg.take(int(index-pg.first), result, worker, retried)
		if answered {
			w.count(pg, result.Status)
			last = pg
		} else if fault == nil {
			fault = err
		}
	})
	if last != nil { // the answers' moves keep a copy of the body alive
		w.hold(last, int64(len(reply.Body)))
	}
	return cmp.Or(reply.Err, fault, malformed)
}

// count notes that one more row of a page is answered.
func (w *window) count(pg *page, status solver.Status) {
	w.statuses.Add(status)
	w.queued -= pg.share
}

// fail answers the missing rows of the page that starts at first as failed.
func (w *window) fail(first int64, cause string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer signal(w.changed)
	defer signal(w.freed)
	for i, pg := 0, w.find(first); pg != nil && pg.missing > 0; i++ {
		if pg.answers[i].status == 0 {
			pg.fail(i, cause)
			w.count(pg, pg.answers[i].status)
		}
	}
}

func (w *window) find(index int64) *page {
	at, _ := slices.BinarySearchFunc(w.pages, index, func(pg *page, index int64) int { return cmp.Compare(pg.end-1, index) })
	if at == len(w.pages) || index < w.pages[at].first {
		return nil
	}
	return w.pages[at]
}

// ready hands the writer the answered rows at the front: from and up to these
// positions of a page. It returns io.EOF if no row is left or to come.
func (w *window) ready() (pg *page, from, to int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pages) > 0 && w.pages[0].written == len(w.pages[0].rows) {
		w.retire()
	}
	switch {
	case len(w.pages) == 0 && w.closed:
		return nil, 0, 0, io.EOF
	case len(w.pages) == 0:
		return nil, 0, 0, nil
	}
	if pg = w.pages[0]; pg.spilled != nil {
		if err := w.restore(pg); err != nil {
			return nil, 0, 0, err
		}
	}
	from = pg.written
	if pg.missing == 0 {
		pg.written = len(pg.rows)
	}
	for pg.written < len(pg.rows) && pg.answers[pg.written].status != 0 {
		pg.written++
	}
	return pg, from, pg.written, nil
}

func (w *window) retire() {
	pg := w.pages[0]
	w.pages[0], w.pages, w.held = nil, w.pages[1:], w.held-pg.held
	signal(w.freed)
	if pg.values = nil; pg.sending == 0 && cap(pg.data) <= 2*pageBytes {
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
func (w *window) progress() (end int64, closed bool, statuses queue.Counts) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.end, w.closed, w.statuses
}

// A waitingPage is the first index of a page that waits for replies, and the rows that it lacks.
type waitingPage struct {
	first   int64
	missing int
}

func (w *window) waiting() (pages []waitingPage) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, pg := range w.pages {
		if pg.waiting() {
			pages = append(pages, waitingPage{pg.first, pg.missing})
		}
	}
	return pages
}

// missingKinds returns the games of the rows that have no answer.
func (w *window) missingKinds() (kinds []solver.Kind) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, pg := range w.pages {
		for i := 0; pg.missing > 0 && i < len(pg.rows); i++ {
			if kind := pg.rows[i].kind; pg.answers[i].status == 0 && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// repack returns new jobs for the missing rows of the page that starts at first.
func (w *window) repack(first int64, template queue.Job, size chunkSize) []pageJob {
	w.mu.Lock()
	defer w.mu.Unlock()
	pg := w.find(first)
	if pg == nil || pg.sending > 0 {
		return nil
	}
	jobs := pg.jobs(template, size, nil)
	for i := range jobs {
		if jobs[i].Lane == queue.Slow { // at the end of that lane it would hold up every later row
			jobs[i].Lane = queue.Returned
		}
	}
	pg.sending += len(jobs)
	return jobs
}
