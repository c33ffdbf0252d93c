package producer

import (
	"fmt"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

const (
	// A page is sealed at either limit.
	pageRows  = 4096
	pageBytes = 256 << 10
	// maxTravellingID keeps a huge id from overflowing a message. It is only for logs.
	maxTravellingID = 1 << 10
)

// A page is a run of rows and their results. Rows are kept encoded, so that a
// million of them are a few hundred objects to the collector.
type page struct {
	first, end int64 // the index of its first row, and the one after its last
	groups     []group
	data       []byte // see appendRow
	rows       []rowInfo
	answers    []answer
	values     []Value               // nil unless some row has one
	earlier    map[int]solver.Result // of the rows that are searched again
	work       time.Duration         // expected of the rows that need a search
	largest    int                   // the most cells that a row has
	otherBytes int                   // of the values and the groups

	// The window's lock guards these, and the answers that are not yet written.
	missing int     // rows without an answer
	written int     // rows that the sink has been given
	sending int     // jobs that the server has not confirmed
	share   int64   // of the window's allowance for the queue, for each missing row
	held    int64   // the bytes that the window counts for the page
	spilled *extent // where the rows and answers are, if not in memory
}

type rowInfo struct {
	start, taskEnd uint32 // in the page's data
	work           uint32 // expected, in nanoseconds
	group          uint16 // its position in the page's groups
	kind           solver.Kind
	lane           uint8
}

// An answer is a Result and its worker in a third of the memory. Two
// goroutines pass it between their caches for every row.
type answer struct {
	moves  string
	full   *solver.Result // if it is more than a status and moves
	worker *string
	status solver.Status // zero while the answer is missing
	saved  bool          // in the Backup
}

var noWorker string

func newAnswer(result *solver.Result, worker *string) answer {
	a := answer{moves: result.Moves, worker: worker, status: result.Status}
	if *result != (solver.Result{Status: a.status, Moves: a.moves}) {
		a.full = new(*result)
	}
	return a
}

func (a *answer) copyTo(result *solver.Result) {
	if a.full != nil {
		*result = *a.full
	} else {
		*result = solver.Result{}
		result.Status, result.Moves = a.status, a.moves
	}
}

func (a *answer) result() (result solver.Result) {
	a.copyTo(&result)
	return result
}

var pagePool = sync.Pool{New: func() any { return new(page) }}

func newPage(first int64) *page {
	pg, _ := pagePool.Get().(*page)
	// Clearing brings the memory into this core's cache in one sweep. Otherwise
	// each row waits for its own part of it, when the pager's lock is released.
	clear(pg.data)
	clear(pg.rows)
	clear(pg.answers)
	*pg = page{first: first, end: first, data: pg.data[:0], rows: pg.rows[:0], answers: pg.answers[:0]}
	return pg
}

// grow makes room for this many rows and bytes, which spares a page the copies of growing by steps.
func (pg *page) grow(rows, bytes int) {
	pg.data, pg.rows, pg.answers = slices.Grow(pg.data, bytes), slices.Grow(pg.rows, rows), slices.Grow(pg.answers, rows)
}

func (pg *page) full() bool {
	const otherBytes = 4 * pageBytes // they are in no message, so a page may have more of them
	return len(pg.rows) >= pageRows || len(pg.data) >= pageBytes || pg.otherBytes >= otherBytes
}

// waiting reports whether rows are missing although the server has confirmed their jobs.
func (pg *page) waiting() bool { return pg.missing > 0 && pg.sending == 0 }

// size is the memory that the page holds, but for the replies that answer it.
func (pg *page) size() int64 {
	const perRow = int(unsafe.Sizeof(rowInfo{}) + unsafe.Sizeof(answer{}))
	return int64(cap(pg.data) + cap(pg.rows)*perRow + pg.otherBytes)
}

func (pg *page) add(row *Row) {
	invalid, in, i := row.Invalid, &row.Instance, len(pg.rows)
	if invalid == "" && !row.Checked {
		if err := in.Validate(); err != nil {
			invalid = err.Error()
		}
	}
	// Both are filled in where they lie. A copy would have to wait for each of its fields.
	pg.rows, pg.answers, pg.end = append(pg.rows, rowInfo{}), append(pg.answers, answer{}), pg.end+1
	info, known := &pg.rows[i], &pg.answers[i]
	info.start, info.group = uint32(len(pg.data)), pg.groupOf(in.Options(), row.File)
	switch {
	case invalid != "":
		in, *known = new(solver.Instance), newAnswer(&solver.Result{Status: solver.Invalid, Error: invalid}, &noWorker)
	case row.Known.Status != 0:
		*known = newAnswer(&row.Known, &noWorker)
	default:
		expected, bounded := in.Effort()
		info.kind, info.work, info.lane = in.Kind, uint32(min(expected, time.Second)), laneFor(expected, bounded)
		pg.missing++
		pg.work, pg.largest = pg.work+time.Duration(info.work), max(pg.largest, len(in.Cells))
	}
	pg.appendRow(info, row, in, invalid)

	if row.Value != nil {
		pg.values = append(append(pg.values, make([]Value, i-len(pg.values))...), row.Value)
		pg.otherBytes += row.Value.Size()
	}
	if row.Earlier != nil && known.status == 0 {
		pg.searchAgain(i, *row.Earlier)
	}
}

// searchAgain has row i's search go on from an earlier one.
func (pg *page) searchAgain(i int, earlier solver.Result) {
	if pg.earlier == nil {
		pg.earlier = map[int]solver.Result{}
	}
	pg.earlier[i] = earlier
	// The row has been hard once, whatever the forecast.
	pg.rows[i].lane, pg.rows[i].work = slow, uint32(mostWork)
}

// take answers row i with a worker's result, unless it has an answer: the first
// wins. It is the one way in for such a result, and refuses any that cannot be right.
//
// Retried says that a retry came after the result, so that only a proof answers the row.
func (pg *page) take(i int, result *solver.Result, worker *string, retried bool) (answered bool, err error) {
	if pg.missing == 0 || pg.answers[i].status != 0 {
		return false, nil
	}
	var in solver.Instance
	pg.instance(i, &in)
	if err := in.Verify(result); err != nil {
		return false, fmt.Errorf("row %d: %w", pg.first+int64(i), err)
	}
	if len(pg.earlier) > 0 {
		*result = pg.earlier[i].Improve(*result)
	}
	if retried && !result.Status.Answered() {
		pg.searchAgain(i, *result)
		return false, nil
	}
	if result.Status.Answered() && pg.groups[pg.rows[i].group].Options == (solver.Options{}) { // only an option adds a field to a proof
		pg.answers[i] = answer{moves: result.Moves, worker: worker, status: result.Status}
	} else {
		pg.answers[i] = newAnswer(result, worker)
	}
	pg.missing--
	return true, nil
}

// instance sets in to that of row i, with its options. Its cells are the page's.
func (pg *page) instance(i int, in *solver.Instance) {
	in.SetOptions(pg.groups[pg.rows[i].group].Options)
	d := queue.NewDecoder(pg.data[pg.rows[i].start:])
	d.Text()
	d.Instance(in)
}

// fail answers a missing row that no worker will.
func (pg *page) fail(i int, cause string) {
	_, _ = pg.take(i, &solver.Result{Status: solver.Failed, Error: cause}, &noWorker, false) // any row can fail
}

// failOversized answers each row that no message of this many bytes can carry.
func (pg *page) failOversized(limit int) {
	if 2*pg.largest+2*maxTravellingID < limit {
		return
	}
	var task []byte
	for i := range pg.rows {
		if task = pg.appendTask(task[:0], i); len(task) > limit {
			pg.fail(i, fmt.Sprintf("the board takes %d bytes, and the server's max_payload leaves room for %d", len(task), limit))
		}
	}
}

// appendTask appends row i as an item of a chunk.
func (pg *page) appendTask(chunk []byte, i int) []byte {
	task := pg.data[pg.rows[i].start:pg.rows[i].taskEnd]
	chunk = queue.AppendNumber(chunk, pg.first+int64(i))
	if len(task) > maxTravellingID {
		d := queue.NewDecoder(task)
		if id := d.Text(); len(id) > maxTravellingID {
			return append(queue.AppendText(chunk, ""), d.Rest()...)
		}
	}
	return append(chunk, task...)
}

// write gives the sink the answered rows from one position up to another, in the caller's Answer.
func (pg *page) write(sink Sink, answer *Answer, from, to int) error {
	d, row := queue.NewDecoder(pg.data[pg.rows[from].start:]), &answer.Row
	for i := from; i < to; i++ {
		pg.answers[i].copyTo(&answer.Result)
		readRow(&d, row, pg.groups)
		row.Value = nil
		if i < len(pg.values) {
			row.Value = pg.values[i]
		}
		answer.Index, answer.Worker = pg.first+int64(i), *pg.answers[i].worker
		if err := sink.Write(answer); err != nil {
			return err
		}
	}
	return nil
}
