// Package output is where a command's answers go: to a file or a stream, the summary and the log.
package output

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
	"github.com/fewest/fewest/solver"
)

// A Sink writes each answer as a row, and counts and logs it.
type Sink struct {
	File    *outfile.File
	Writer  *write.Writer // on File
	Summary *report.Summary
	// ResultLog, if set, gets an event for each row.
	ResultLog *zerolog.Logger
	// Next is the index of the next row.
	Next int64

	sparing bool // see Spare
}

// Spare returns the records to solve, given the rows that the file has in a notation. See outfile.File.Spare.
func (s *Sink) Spare(records producer.Source, notation string) producer.Source {
	s.sparing = true
	return s.File.Spare(records, notation)
}

// Write implements producer.Sink. It drops an answer whose row a resumed file already has.
func (s *Sink) Write(answer *producer.Answer) error {
	if answer.Index < s.Next {
		return nil
	}
	row, result := &answer.Row, &answer.Result
	s.File.Note(row, result.Status)
	if err := s.Writer.Write(answer); err != nil {
		return writeFailed(err)
	}
	s.Summary.Add(&row.Instance, result)
	if stays := s.sparing && result.Status == solver.Unsearched; s.ResultLog != nil && !stays {
		resultlog.Event{
			Batch: answer.Batch, Index: answer.Index, ID: row.ID,
			Kind: row.Instance.Kind, Result: *result, Worker: answer.Worker,
		}.Log(s.ResultLog)
	}
	s.Next = answer.Index + 1
	return nil
}

// Flush implements producer.Sink.
func (s *Sink) Flush() error { return writeFailed(s.Writer.Flush()) }

// Finish completes the output after a run that ended with err, and returns the
// first error. An unfinished file keeps the rows that it has and can be resumed.
func (s *Sink) Finish(err error) error {
	defer func() { s.Summary.Correct(s.File.Counts()) }()
	if err == nil {
		err = writeFailed(s.Writer.Close())
	} else if s.Summary.Rows() > 0 { // a header alone is no reason to empty the file
		_ = s.Writer.Flush()
	}
	if err != nil {
		s.File.Abandon()
		return err
	}
	return cmp.Or(writeFailed(s.File.Commit()), s.File.Unconfirmed())
}

func writeFailed(err error) error {
	if _, refused := errors.AsType[outfile.RefusalError](err); refused || err == nil {
		return err
	}
	return fmt.Errorf("cannot write the results: %w", err)
}
