package game

import (
	"context"
	"fmt"
	"time"
)

// A Budget is the time and memory that one search may use.
//
// The clock starts at the first Check. Searches check only once they have
// done some work, so the millions that end in a microsecond never read it.
type Budget struct {
	Context context.Context
	Timeout time.Duration // zero means none
	Memory  int64         // bytes

	deadline time.Time
}

// Check returns why the search must stop, or nil.
func (b *Budget) Check() error {
	if err := b.Context.Err(); err != nil || b.Timeout <= 0 {
		return err
	}
	now := time.Now()
	if b.deadline.IsZero() {
		b.deadline = now.Add(b.Timeout)
	}
	if now.After(b.deadline) {
		return fmt.Errorf("timed out after %v", b.Timeout)
	}
	return nil
}

// Refund gives back time that went on something other than the search.
func (b *Budget) Refund(spent time.Duration) {
	if !b.deadline.IsZero() {
		b.deadline = b.deadline.Add(spent)
	}
}
