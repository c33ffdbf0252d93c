package gen

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/fewest/fewest/producer"
)

// A clock has what a run has learnt of its own speed. Nothing that is written depends on it.
//
// The rate so far says little of a run that makes one length after another, since a board
// can cost a million times as much at the last as at the first. So a long run
// stops now and then to time a few of the later lengths, with boards that it throws away.
type clock struct {
	start, told, nextTrial time.Time
	// costs has what a board took at each length that was timed, the shortest first.
	costs []cost
	// started, if set, is called when the first candidate is due.
	started func()
}

type cost struct {
	length  int
	seconds float64
	atLeast bool // no board came in the time
}

func (c *collector) startClock() {
	c.began, c.earlier = time.Now(), slices.Clone(c.quotas.within(c.lengths))
	if c.clock.started != nil {
		c.clock.started()
	}
}

// forecast tells how long the rest will take, unless it has just done so.
func (c *collector) forecast() {
	const every = 200 * time.Millisecond
	if now := time.Now(); c.Order.Forecast != nil && now.Sub(c.clock.told) >= every {
		c.clock.told = now
		seconds, atLeast := c.left()
		const century = 100 * 365 * 24 * 3600
		c.Order.Forecast(time.Duration(min(seconds, century)*float64(time.Second)), atLeast)
	}
}

// left forecasts the seconds of the rest. The lengths at hand share their candidates,
// so they take as long as the slowest. The later ones follow one another.
func (c *collector) left() (seconds float64, atLeast bool) {
	elapsed := time.Since(c.began).Seconds()
	for i, q := range c.quotas.within(c.lengths) {
		if made := q.made - c.earlier[i].made; made > 0 {
			seconds = max(seconds, elapsed*float64(q.reachable())/float64(made))
		} else if q.reachable() > 0 {
			atLeast = true
		}
	}
	from := cost{length: c.lengths.Max, seconds: elapsed / float64(c.Kept+1)}
	for _, length := range c.laterLengths() {
		each := c.clock.costAt(length, from)
		seconds += each.seconds * float64(c.quotas.within(Range{length, length})[0].reachable())
		atLeast = atLeast || each.atLeast
	}
	return seconds, atLeast
}

// reachable returns the missing boards that may exist.
func (q *quota) reachable() int { return max(q.missing()-q.lacking, 0) }

// laterLengths lists those that are still wanted after the ones at hand.
func (c *collector) laterLengths() Lengths {
	return slices.DeleteFunc(slices.Clone(c.Lengths), func(length int) bool {
		return length <= c.lengths.Max || c.quotas.within(Range{length, length})[0].reachable() == 0
	})
}

// costAt takes the cost to grow by one factor for each move between two lengths that were timed.
func (c *clock) costAt(length int, from cost) cost {
	for _, to := range c.costs {
		if to.length >= length {
			way := float64(length-from.length) / float64(to.length-from.length)
			return cost{length, from.seconds * math.Pow(to.seconds/from.seconds, way), to.atLeast}
		} else if to.length > from.length {
			from = to
		}
	}
	return cost{length, from.seconds, true}
}

// tryLaterLengths times some of them if the run is long enough to spare that, and again each time that it has lasted four times as long.
func (c *collector) tryLaterLengths(ctx context.Context) {
	const (
		trials                 = 6
		leastElapsed, leastRun = time.Second, 15 * time.Second
		leastTrial             = 500 * time.Millisecond
	)
	elapsed := time.Since(c.clock.start)
	if c.Order.Forecast == nil || elapsed < leastElapsed || time.Now().Before(c.clock.nextTrial) {
		return
	}
	later := c.laterLengths()
	if seconds, _ := c.left(); len(later) == 0 || seconds < leastRun.Seconds() {
		return
	}
	paused := time.Now()
	c.clock.costs = nil
	for i, steps := 1, min(trials, len(later)); i <= steps; i++ {
		each := c.timeLength(ctx, later[i*len(later)/steps-1], max(leastTrial, elapsed/(10*trials)))
		if c.clock.costs = append(c.clock.costs, each); each.atLeast {
			break
		}
	}
	c.began = c.began.Add(time.Since(paused))
	c.clock.nextTrial, c.clock.told = c.clock.start.Add(4*time.Since(c.clock.start)), time.Time{}
	c.forecast()
}

// timeLength makes boards of one length for a while.
func (r *Run) timeLength(ctx context.Context, length int, while time.Duration) cost {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	order := r.Order
	order.Lengths, order.Count, order.Excluded = Lengths{length}, r.Wanted(Range{length, length}), new(Set)
	order.Earlier, order.Warn, order.Forecast, order.EachState = nil, nil, nil, false
	var watch stopwatch
	trial := newRun(r.producer, order, &watch)
	trial.clock.started = func() {
		watch.start = time.Now()
		time.AfterFunc(while, cancel)
	}
	err := trial.generate(ctx) // a real fault will stop the run itself
	const enough = 16          // to leave out the wait for the first
	if err != nil && watch.boards >= enough {
		return cost{length: length, seconds: time.Since(watch.first).Seconds() / float64(watch.boards)}
	}
	return cost{length, time.Since(watch.start).Seconds() / float64(max(watch.boards, 1)), watch.boards == 0}
}

// A stopwatch counts boards and throws them away.
type stopwatch struct {
	start, first time.Time
	boards       int
}

func (s *stopwatch) Write(*producer.Answer) error {
	if s.boards++; s.boards == 1 {
		s.first = time.Now()
	}
	return nil
}

func (*stopwatch) Flush() error { return nil }
