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
//
// A row is a task as a chunk has it but for the index, then the Note and
// Invalid, and for an invalid row the File and Line. Submit stores this form.
type page struct {
	first   int64
	data    []byte
	rows    []rowInfo
	answers []answer
	work    time.Duration // expected of the rows that need a search
	details bool          // some row asks for them
	largest int           // the most cells that a row has

	// The window's lock guards these, and the answers that are not yet written.
	missing int   // rows without an answer
	written int   // rows that the sink has been given
	sending int   // jobs that the server has not confirmed
	share   int64 // of the window's queue allowance, for each missing row
}

type rowInfo struct {
	start, taskEnd uint32 // in the page's data
	work           uint32 // expected, in nanoseconds
	chunkKey
	// Neither this nor lengthOnly is stored: without them a row only takes longer.
	lowerBound uint16
}

// An answer is a Result and its worker in half the memory, which two
// goroutines pass between their caches for every row.
type answer struct {
	text       string // see queue.ResultText
	worker     *string
	lowerBound int32
	status     solver.Status // zero while the answer is missing
}

var noWorker string

func newAnswer(result solver.Result, worker *string) answer {
	return answer{queue.ResultText(&result), worker, int32(result.LowerBound), result.Status}
}

func (a *answer) copyTo(to *Answer) {
	to.Worker, to.Result = *a.worker, solver.Result{Status: a.status, LowerBound: int(a.lowerBound)}
	_ = queue.SetResultText(&to.Result, a.text) // it is ResultText's own
}

var pagePool = sync.Pool{New: func() any { return new(page) }}

func newPage(first int64) *page {
	pg, _ := pagePool.Get().(*page)
	// Clearing brings the memory into this core's cache in one sweep. Otherwise
	// each row waits for its own part of it, when the pager's lock is released.
	clear(pg.data)
	clear(pg.rows)
	clear(pg.answers)
	*pg = page{first: first, data: pg.data[:0], rows: pg.rows[:0], answers: pg.answers[:0]}
	return pg
}

// grow makes room for this many rows and bytes, which spares a page the copies of growing by steps.
func (pg *page) grow(rows, bytes int) {
	pg.data, pg.rows, pg.answers = slices.Grow(pg.data, bytes), slices.Grow(pg.rows, rows), slices.Grow(pg.answers, rows)
}

func (pg *page) end() int64 { return pg.first + int64(len(pg.rows)) }
func (pg *page) full() bool { return len(pg.rows) >= pageRows || len(pg.data) >= pageBytes }

// waiting reports whether rows are missing although the server has confirmed their jobs.
func (pg *page) waiting() bool { return pg.missing > 0 && pg.sending == 0 }

// size is the memory that the page holds, allowing for moves that are yet to come.
func (pg *page) size() int64 {
	const perRow = int(unsafe.Sizeof(rowInfo{})+unsafe.Sizeof(answer{})) + 32
	return int64(cap(pg.data) + cap(pg.rows)*perRow)
}

func (pg *page) add(row *Row) {
	invalid, in := row.Invalid, &row.Instance
	if invalid == "" && !row.Checked {
		if err := in.Validate(); err != nil {
			invalid = err.Error()
		}
	}
	info := rowInfo{start: uint32(len(pg.data)), lowerBound: boundOf(in.KnownBound)}
	info.lengthOnly = in.LengthOnly
	var known answer
	switch {
	case invalid != "":
		in, known = new(solver.Instance), newAnswer(solver.Result{Status: solver.Invalid, Error: invalid}, &noWorker)
	case row.Known.Status != 0:
		known = newAnswer(row.Known, &noWorker)
	default:
		expected, bounded := in.Effort()
		info.kind, info.work, info.lane = in.Kind, uint32(min(expected, time.Second)), laneFor(expected, bounded)
		pg.missing++
		pg.work, pg.largest = pg.work+time.Duration(info.work), max(pg.largest, len(in.Cells))
	}
	info.details = queue.WantsDetails(in)
	pg.details = pg.details || info.details
	pg.data = queue.AppendInstance(queue.AppendText(pg.data, row.ID), in)
	info.taskEnd = uint32(len(pg.data))
	pg.data = queue.AppendText(queue.AppendText(pg.data, row.Note), invalid)
	if invalid != "" {
		pg.data = queue.AppendNumber(queue.AppendText(pg.data, row.File), max(row.Line, 0))
	}
	pg.rows, pg.answers = append(pg.rows, info), append(pg.answers, known)
}

func boundOf(moves int) uint16 { return uint16(min(max(moves, 0), queue.MostLowerBound)) }

// decodeRow reads what add wrote.
func decodeRow(d *queue.Decoder, row *Row) {
	row.ID = d.Text()
	d.Instance(&row.Instance)
	row.Note, row.Invalid, row.File, row.Line = d.Text(), "", "", 0
	if invalid := d.Text(); invalid != nil {
		row.Invalid, row.File, row.Line = string(invalid), string(d.Text()), d.Number()
	}
}

// loadPage makes a page of rows that Submit stored.
func loadPage(first int64, data []byte) (*page, error) {
	pg, d := newPage(first), queue.NewDecoder(data)
	for row := new(Row); d.More(); {
		decodeRow(&d, row)
		if d.Err() == nil {
			pg.add(row)
		}
	}
	if d.Err() != nil || len(pg.rows) == 0 {
		return nil, fmt.Errorf("stored rows from %d on: %w", first, queue.ErrMalformed)
	}
	return pg, nil
}

// failOversized answers each row that no message of this many bytes can carry.
func (pg *page) failOversized(limit int) {
	if 2*pg.largest+2*maxTravellingID < limit {
		return
	}
	var task []byte
	for i := range pg.rows {
		task = pg.appendTask(task[:0], i)
		if pg.answers[i].status == 0 && len(task) > limit {
			text := fmt.Sprintf("the board takes %d bytes, and the server's max_payload leaves room for %d", len(task), limit)
			pg.answers[i] = answer{text: text, worker: &noWorker, status: solver.Failed}
			pg.missing--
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
