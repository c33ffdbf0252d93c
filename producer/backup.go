package producer

import "github.com/fewest/fewest/solver"

// A Backup keeps the answers that wait behind a harder row, so that they outlive a
// run that is stopped before its Sink has them. Only proofs of boards that are not
// quick to solve are saved and looked for. Find may be called while Save runs.
type Backup interface {
	// Save is called within about a second of an answer, and when the run is interrupted.
	Save(*solver.Instance, solver.Result)
	// Find returns the result that an earlier run saved for this instance and its options.
	Find(*solver.Instance) (solver.Result, bool)
}

// recall answers the rows of a new page that a backup has.
func (pg *page) recall(backup Backup) {
	var in solver.Instance
	for i := range pg.rows {
		if pg.answers[i].status != 0 || pg.rows[i].lane == quick {
			continue
		}
		pg.instance(i, &in)
		if result, found := backup.Find(&in); found {
			_, _ = pg.take(i, &result, &noWorker, false) // a row whose result is refused is searched
		}
	}
}

// backUp saves the workers' answers that have not been written, nor saved before.
func (w *window) backUp(backup Backup) {
	for _, s := range w.unsaved() {
		backup.Save(&s.Instance, s.Result)
	}
}

type solvedInstance struct {
	solver.Instance
	solver.Result
}

func (w *window) unsaved() (all []solvedInstance) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, pg := range w.pages {
		for i := pg.written; i < len(pg.rows); i++ {
			if a := &pg.answers[i]; a.status.Answered() && !a.saved && a.worker != &noWorker && pg.rows[i].lane != quick {
				var in solver.Instance
				pg.instance(i, &in)
				a.saved, all = true, append(all, solvedInstance{in, a.result()})
			}
		}
	}
	return all
}
