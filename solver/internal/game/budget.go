package game

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrTimedOut means that a search has used its Timeout.
var ErrTimedOut = errors.New("timed out")

// TimedOut returns the ErrTimedOut of this Timeout.
func TimedOut(timeout time.Duration) error { return fmt.Errorf("%w after %v", ErrTimedOut, timeout) }

// ErrSliceOver means that a search has used its Slice, and may go on in another.
var ErrSliceOver = errors.New("the slice of time is over")

// A Budget is the time and memory that one search may use.
//
// The clock starts at the first Check. Searches check only once they have
// done some work, so the millions that end in a microsecond never read it.
type Budget struct {
	Context context.Context
	Timeout time.Duration // zero means none
	Memory  int64         // bytes; ask through Allows or MemoryLimit
	// Share, if set, may lower Memory while other processes search too.
	Share Share

	// Slice, if not zero, is how long the thread is the search's, waiting included.
	Slice time.Duration

	spent             time.Duration
	checked, sliceEnd time.Time
}

// A Share is a search's part of memory that other processes use too. It changes as they come and go.
type Share interface {
	Limit() int64
	// Allows is cheaper than Limit while the search is small.
	Allows(bytes int64) bool
}

// Allows reports whether the search may grow to this many bytes.
func (b *Budget) Allows(bytes int64) bool {
	return bytes <= b.Memory && (b.Share == nil || b.Share.Allows(bytes))
}

// MemoryLimit returns the bytes that the search may take, for one that plans ahead.
func (b *Budget) MemoryLimit() int64 {
	if b.Share == nil {
		return b.Memory
	}
	return min(b.Memory, b.Share.Limit())
}

// Charge counts search time that was spent elsewhere.
func (b *Budget) Charge(spent time.Duration) { b.spent += spent }

// SliceEnd returns a channel that delivers at the end of the Slice, or nil if there is none.
func (b *Budget) SliceEnd() <-chan time.Time {
	if b.sliceEnd.IsZero() {
		return nil
	}
	return time.After(time.Until(b.sliceEnd))
}

// Check returns why the search must stop, or nil.
func (b *Budget) Check() error {
	if err := b.Context.Err(); err != nil {
		return err
	}
	now := b.count()
	if b.Timeout > 0 && b.spent >= b.Timeout {
		return TimedOut(b.Timeout)
	}
	switch {
	case b.Slice <= 0:
	case b.sliceEnd.IsZero():
		b.sliceEnd = now.Add(b.Slice)
	case now.After(b.sliceEnd):
		return ErrSliceOver
	}
	return nil
}

// count adds the time since the last look at the clock, and returns the time now.
func (b *Budget) count() time.Time {
	now := time.Now()
	if !b.checked.IsZero() {
		b.spent += min(now.Sub(b.checked), b.longestGap())
	}
	b.checked = now
	return now
}

// Stop returns the search time up to now, for a search that has ended.
func (b *Budget) Stop() time.Duration {
	b.count()
	return b.spent
}

// longestGap is the most that counts between two checks. Searches check many
// times a millisecond, so a longer gap means that the process was frozen.
func (b *Budget) longestGap() time.Duration {
	const least, most = time.Millisecond, 250 * time.Millisecond
	if b.Timeout <= 0 {
		return most
	}
	return min(max(b.Timeout/10, least), most)
}

// Spent returns the search time up to the last Check.
func (b *Budget) Spent() time.Duration { return b.spent }

// Pause stops the clock until the next Check, for time that goes on something other than the search.
func (b *Budget) Pause() { b.checked = time.Time{} }
