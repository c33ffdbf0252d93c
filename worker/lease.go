package worker

import (
	"sync/atomic"
	"time"
)

// A lease keeps a job this worker's. It waits on nothing else, so neither a
// search nor a slow server can make it late.
type lease struct {
	// blocks counts the entries to and exits from calls that may never return. So it
	// is odd during one, and 7 at two ticks in a row means that the fourth is stuck.
	blocks atomic.Uint64
	done   chan struct{}
}

// keepLease calls renew four times in each length until release, which allows
// for some being lost.
func keepLease(length time.Duration, renew func() error) *lease {
	l := &lease{done: make(chan struct{})}
	go func() {
		tick := time.NewTicker(max(length/4, time.Millisecond))
		defer tick.Stop()
		for before := uint64(0); ; {
			select {
			case <-tick.C:
				now := l.blocks.Load()
				if now != before || now%2 == 0 {
					_ = renew() // the next one covers for it
				}
				before = now
			case <-l.done:
				return
			}
		}
	}()
	return l
}

// mayBlock runs a call that may block for good, as a write to a log that nobody
// reads does. If it does, the lease runs out and the job goes to another worker.
func (l *lease) mayBlock(call func()) {
	l.blocks.Add(1)
	defer l.blocks.Add(1)
	call()
}

func (l *lease) release() { close(l.done) }
