package run

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fewest/fewest/producer"
)

// endless is a source of rows with one note, and a sink that drops them.
type endless struct{ note []byte }

func (e endless) Read(row *producer.Row) error {
	row.Note = e.note
	return nil
}

func (endless) Write(*producer.Answer) error { return nil }
func (endless) Flush() error                 { return nil }

func TestLongRecordsWaitForASinkOnlyWhileItTakesRows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		ends := endless{make([]byte, maxLead+1)}
		p, row := newPacer(ctx, ends, ends), new(producer.Row)
		expectWait := func(want time.Duration) {
			t.Helper()
			start := time.Now()
			if err := p.Read(row); err != nil || time.Since(start) != want {
				t.Fatalf("it read after %v (%v), want %v", time.Since(start), err, want)
			}
		}
		write := func() {
			if err := p.Write(&producer.Answer{Row: producer.Row{Note: ends.note}}); err != nil {
				t.Error(err)
			}
		}
		expectWait(0)
		time.AfterFunc(stallAfter/2, write)
		expectWait(stallAfter / 2)
		expectWait(stallAfter) // as behind a hard board
		expectWait(0)
		write()
		cancel()
		if err := p.Read(row); !errors.Is(err, context.Canceled) {
			t.Errorf("after the run it gave %v", err)
		}
	})
}
