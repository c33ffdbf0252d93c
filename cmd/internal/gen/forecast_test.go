package gen

import (
	"math"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheForecastCountsEachLengthAtItsOwnCost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRun(nil, Order{Count: 400, Lengths: Lengths{10, 11, 12, 13}, Excluded: new(Set)}, nil)
		r.Exist(map[int]int{11: 40})
		c := &collector{Run: r, lengths: Range{10, 10}}
		c.startClock()
		time.Sleep(10 * time.Second)
		c.count(c.quotaOf(10), 9)
		check := func(wantSeconds float64, wantAtLeast bool) {
			if seconds, atLeast := c.left(); math.Abs(seconds-wantSeconds) > 1 || atLeast != wantAtLeast {
				t.Errorf("%.0f seconds are left (at least: %t), want %.0f (%t)", seconds, atLeast, wantSeconds, wantAtLeast)
			}
		}
		check(101+40+100+100, true)
		r.clock.costs = []cost{{length: 12, seconds: 100}, {length: 13, seconds: 200}}
		check(101+40*10+100*100+100*200, false)
		r.clock.costs = []cost{{length: 12, seconds: 100, atLeast: true}}
		check(101+40*10+100*100+100*100, true)
	})
}
