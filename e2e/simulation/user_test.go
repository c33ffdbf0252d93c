package simulation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A user wants a trial's batch solved, and runs producers until it is. Each one
// must write only true rows, and may fail only in a way that a fault explains.
type user struct {
	// producer is the last that was started, and settled says that its end has been judged.
	producer *fleettest.Process
	settled  bool
	started  int
	output   *output
	finished bool

	// batch holds the id once the rows are submitted.
	batch atomic.Pointer[string]
	// needsRetry says that the batch was cancelled or has rows that gave up.
	needsRetry bool
	// absences counts the faults that keep the user from starting the next producer.
	absences int
	// excused lists the errors that faults so far may rightly cause.
	excused []error
}

// mostProducers is more than any schedule needs. It ends a trial in which producers fail in turn.
const mostProducers = 20

// hastyTimeout is shorter than some searches, which then need a retry.
const hastyTimeout = 500 * ms

// nextProducer runs solve --resume, or whichever of submit, retry and results are left to do.
func (tr *trial) nextProducer() {
	if tr.started++; tr.started > mostProducers {
		tr.t.Fatalf("%d producers did not finish the batch", mostProducers)
	}
	config := producer.Config{Window: tr.window, Timeout: producer.NoTimeout}
	if tr.submitted {
		tr.output = new(output)
	} else {
		config.FirstIndex = int64(len(tr.output.written()))
	}
	if tr.hasty && tr.batch.Load() == nil {
		config.Timeout = hastyTimeout
	}
	rows, out, needsRetry := &source{tr.input[config.FirstIndex:]}, tr.output, tr.needsRetry
	tr.producer = tr.startProducer(config, func(ctx context.Context, p *producer.Producer) error {
		if !tr.submitted {
			return p.Run(ctx, rows, out)
		}
		if tr.batch.Load() == nil {
			id, err := p.Submit(ctx, rows, nil)
			if err != nil {
				return err
			}
			tr.batch.Store(&id)
		} else if needsRetry {
			if _, err := p.Retry(ctx, *tr.batch.Load()); err != nil {
				return err
			}
		}
		return p.Results(ctx, *tr.batch.Load(), out)
	})
	tr.producer.Link.SetLatency(tr.latencies[0])
	tr.settled = false
}

// settle judges how the producer has ended.
func (tr *trial) settle(err error) {
	tr.settled = true
	rows := slices.Clone(tr.output.written())
	tr.Note(fmt.Sprintf("%s ended after %d rows: %v", tr.producer.Name, len(rows), err))
	gaveUp := false
	for i := range min(len(rows), len(tr.want)) {
		if got, want := rows[i].result, tr.want[i].result; tr.hasty && tr.rightlyGaveUp(i, got) {
			rows[i].result, gaveUp = want, true
		}
	}
	tr.beginsLike(rows, tr.want)

	switch {
	case err == nil:
		tr.equals(rows, tr.want)
		tr.finished, tr.needsRetry, tr.answeredAt = !gaveUp, gaveUp, time.Now()
	case tr.ended[tr.producer]:
	case errors.Is(err, producer.ErrExpired) && tr.cameTooLate():
		tr.batch.Store(nil)
	case !tr.isExcused(err):
		tr.t.Fatalf("%s failed: %v", tr.producer.Name, err)
	case errors.Is(err, producer.ErrCancelled):
		tr.needsRetry = true
	case errors.Is(err, producer.ErrStoreFull):
		tr.makeRoom()
	default: // the batch is gone
		tr.batch.Store(nil)
	}
}

// cameTooLate reports whether the user may have come back to retry only after the retention.
// Even a brief fault can cost that long, if it swallows a call that must then time out.
func (tr *trial) cameTooLate() bool {
	return tr.retention > 0 && !tr.answeredAt.IsZero() && time.Since(tr.answeredAt) > tr.retention/2
}

// rightlyGaveUp reports whether a result says, with a true bound, that a slow row ran out of time.
func (tr *trial) rightlyGaveUp(row int, got solver.Result) bool {
	slow := tr.Duration(tr.rows[row].board) > hastyTimeout || tr.rows[row].splits
	want := tr.want[row].result
	return slow && got.Status == solver.GaveUp && (want.Status != solver.Solved || got.LowerBound <= want.Length())
}

// excuse lets producers fail with these errors from now on.
func (tr *trial) excuse(errs ...error) { tr.excused = append(tr.excused, errs...) }

func (tr *trial) isExcused(err error) bool {
	return slices.ContainsFunc(tr.excused, func(excused error) bool { return errors.Is(err, excused) })
}

// mayLoseBatch notes that a fault may have deleted the submitted rows.
func (tr *trial) mayLoseBatch() {
	if tr.submitted {
		tr.excuse(producer.ErrUnknownBatch, producer.ErrExpired)
	}
}
