package producer

import (
	"fmt"
	"slices"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// Answered rows pile up behind a hard board. When they have filled the window they
// move to a temporary file, so that the workers get more rows in the meantime.

// spoolWindows is the size of that file at most, in windows.
const spoolWindows = 16

// spill moves the last answered page out of memory, and reports whether it could.
// The page's Values stay.
func (w *window) spill() bool {
	for _, pg := range slices.Backward(w.pages[1:]) {
		if pg.missing > 0 || pg.spilled != nil || (w.spool.size+pg.held)/spoolWindows >= w.limit {
			continue
		}
		var results, workers []byte
		for i := range pg.answers {
			results = queue.AppendResult(results, int64(i), new(pg.answers[i].result()))
			workers = queue.AppendText(workers, *pg.answers[i].worker)
		}
		at, err := w.spool.add(queue.AppendText(queue.AppendText(queue.AppendText(nil, pg.encode()), results), workers))
		if err != nil {
			return false // the workers wait, as they would without the file
		}
		pg.spilled, pg.data, pg.rows, pg.answers, pg.earlier = &at, nil, nil, nil, nil
		w.hold(pg, pg.size()-pg.held)
		w.spilled++
		return true
	}
	return false
}

// restore brings a page back that spill has moved.
func (w *window) restore(pg *page) error {
	block, err := w.spool.read(*pg.spilled)
	if err != nil {
		return fmt.Errorf("cannot read answered rows back from their temporary file: %w", err)
	}
	d := queue.NewDecoder(block)
	rows, results, workers := d.Text(), d.Text(), queue.NewDecoder(d.Text())
	read, err := decodePage(pg.first, rows)
	if err != nil {
		return err
	}
	pg.spilled, pg.groups, pg.data, pg.rows, pg.answers = nil, read.groups, read.data, read.rows, read.answers
	w.hold(pg, pg.size()-pg.held)
	if w.spilled--; w.spilled == 0 {
		w.spool.close()
	}
	return queue.EachResult(results, func(i int64, result *solver.Result) {
		pg.answers[i] = newAnswer(result, new(string(workers.Text())))
	})
}
