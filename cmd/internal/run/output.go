package run

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/report"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/internal/resultlog"
	"github.com/fewest/fewest/producer"
)

// An Output writes each outcome as a row, and counts and logs it.
type Output struct {
	File    *outfile.File
	Writer  *write.Writer // on File
	Summary *report.Summary
	// ResultLog, if set, gets an event for each row.
	ResultLog *zerolog.Logger
	// Next is the index of the next row.
	Next int64
}

// Write implements Outcomes.
func (o *Output) Write(outcome *Outcome) error {
	record := &outcome.Record
	o.File.Note(record, outcome.Result.Status, outcome.Incomplete)
	if err := o.Writer.Write(o.Next, record, outcome.Result, outcome.Extra); err != nil {
		return writeFailed(err)
	}
	o.Summary.Add(&record.Instance, &outcome.Result)
	if o.ResultLog != nil && !outcome.Spared {
		resultlog.Event{
			Batch: outcome.Batch, Index: o.Next, ID: record.ID,
			Kind: record.Instance.Kind, Result: outcome.Result, Worker: outcome.Worker,
		}.Log(o.ResultLog)
	}
	o.Next++
	return nil
}

// Flush implements Outcomes.
func (o *Output) Flush() error { return writeFailed(o.Writer.Flush()) }

// Finish completes the output after a run that ended with err, and returns the
// first error. An unfinished file keeps the rows that it has and can be resumed.
func (o *Output) Finish(err error) error {
	defer func() { o.Summary.Correct(o.File.Overruled(), o.File.Incomplete()) }()
	if err == nil {
		err = writeFailed(o.Writer.Close())
	} else if o.Summary.Rows() > 0 { // a header alone is no reason to empty the file
		_ = o.Writer.Flush()
	}
	if err != nil {
		o.File.Abandon()
		return err
	}
	return cmp.Or(writeFailed(o.File.Commit()), o.File.Unconfirmed())
}

func writeFailed(err error) error {
	if _, refused := errors.AsType[outfile.RefusalError](err); refused || err == nil {
		return err
	}
	return fmt.Errorf("cannot write the results: %w", err)
}

// StoredSink writes a submitted batch's answers under their own indices. It
// drops those that a resumed file already has.
func (o *Output) StoredSink() producer.Sink { return storedSink{Sink(o), o} }

type storedSink struct {
	producer.Sink
	out *Output
}

func (s storedSink) Write(answer *producer.Answer) error {
	if answer.Index < s.out.Next {
		return nil
	}
	s.out.Next = answer.Index
	return s.Sink.Write(answer)
}
