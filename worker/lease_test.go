package worker

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestALeaseIsRenewedUnlessItsHolderIsBlocked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const length = 4 * time.Second
		var renewals atomic.Int64
		l := keepLease(length, func() error {
			renewals.Add(1)
			return errors.New("a failure must not end the renewals")
		})
		time.Sleep(length / 8) // off the ticks
		expect := func(while string, want int64, pass func()) {
			t.Helper()
			before := renewals.Load()
			pass()
			if renewals.Load()-before != want {
				t.Errorf("%d renewals while %s, want %d", renewals.Load()-before, while, want)
			}
		}
		wait := func() { time.Sleep(10 * length) }
		expect("searching", 40, wait)
		expect("blocked", 1, func() { l.mayBlock(wait) })
		expect("logging slowly", 40, func() {
			for range 80 {
				l.mayBlock(func() { time.Sleep(length / 8) })
			}
		})
		l.release()
		expect("released", 0, wait)
	})
}
