package game

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlySearchTimeCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := Budget{Context: t.Context(), Timeout: time.Second}
		search := func(d time.Duration) (err error) {
			for err = b.Check(); d > 0 && err == nil; d -= time.Millisecond {
				time.Sleep(time.Millisecond)
				err = b.Check()
			}
			return err
		}
		_ = search(400 * time.Millisecond)
		b.Pause()
		time.Sleep(90 * time.Millisecond)
		if err := search(0); err != nil || b.Spent() != 400*time.Millisecond {
			t.Errorf("after a pause: %v spent, %v", b.Spent(), err)
		}
		time.Sleep(time.Hour)
		if err := search(490 * time.Millisecond); err != nil {
			t.Errorf("after being frozen: %v", err)
		}
		if err := search(20 * time.Millisecond); !errors.Is(err, ErrTimedOut) {
			t.Errorf("after %v: %v", b.Spent(), err)
		}
	})
}
