package proof

import (
	"slices"
	"time"
)

const (
	// A slice is short enough for another batch to get the thread soon, and long
	// enough to be worth its messages.
	shortestSlice = 10 * time.Millisecond
	longestSlice  = 500 * time.Millisecond
	// slicesSoFar makes a slice this fraction of each thread's time so far. The end
	// of a pass wastes a few slices of every thread, and so stays a small share.
	slicesSoFar = 32
	// grace is how long after its slice a part is taken to be lost.
	grace = 2 * time.Second
	// pieces is how many spans one that has outlasted a slice is cut into.
	pieces = 4
	// mostOpen bounds the spans, and so the memory and the checkpoint.
	mostOpen = 4096
)

// A slot is a span that is not searched yet.
type slot struct {
	Span
	due time.Time // when its part is taken to be lost; zero if none is out
}

func (s *slot) isOut(now time.Time) bool { return s.due.After(now) }

// countSpans counts those that a thread has, and those that wait for one.
func (p *Proof) countSpans(now time.Time) (out, waiting int) {
	for i := range p.open {
		if p.open[i].isOut(now) {
			out++
		}
	}
	return out, len(p.open) - out
}

// Next returns the part to do next for a thread that works alone.
func (p *Proof) Next() Part {
	switch {
	case p.shorteningIsDue():
		return p.shortening()
	case p.needsPlan:
		return p.part(Tune, Span{To: End})
	}
	part := p.part(p.Mode, p.open[0].Span)
	if p.task.BestEffort {
		part.Slice = p.turn()
	}
	return part
}

func (p *Proof) part(mode Mode, span Span) Part {
	part := Part{Mode: mode, Bound: p.Bound, Span: span, Spent: p.Spent, Timeout: p.timeout}
	if mode != Tune {
		part.Advice = p.Plan.advice(mode)
	}
	part.Advice.Nodes = p.Forecast.expected()
	return part
}

// Deal gives one of several threads a part, or returns false if all are out.
// The earliest span goes first, since a solution makes all later work a waste.
func (p *Proof) Deal(now time.Time) (Part, bool) {
	if p.done || p.provingMustWait() {
		return Part{}, false
	}
	if p.needsPlan && !p.tuning.isOut(now) {
		// A plan cannot be made in slices. It takes about a second at most.
		p.tuning.due = now.Add(2*longestSlice + grace)
		return p.part(Tune, Span{To: End}), true
	}
	out, waiting := p.countSpans(now)
	if waiting == 0 {
		return Part{}, false
	}
	p.threads = max(p.threads, out+1)
	at := slices.IndexFunc(p.open, func(s slot) bool { return !s.isOut(now) })
	next := &p.open[at]
	part := p.part(p.Mode, next.Span)
	part.Slice = p.sliceAt(at, waiting)
	next.due = now.Add(part.Slice + grace)
	return part, true
}

// sliceAt returns the time for the span at this position. A part comes back soon,
// so that it can be cut, if threads may lack spans or most have had to go past it.
func (p *Proof) sliceAt(at, waiting int) time.Duration {
	threads := p.threadCount()
	if waiting <= threads/2 {
		return shortestSlice
	}
	return max(p.slice()*time.Duration(min(at+1, threads))/time.Duration(threads), shortestSlice)
}

// slice returns the most time that a part gets.
func (p *Proof) slice() time.Duration {
	return min(max(p.Spent/time.Duration(slicesSoFar*p.threadCount()), shortestSlice), longestSlice)
}

// threadCount is about how many threads work on the search.
func (p *Proof) threadCount() int { return max(p.threads, p.lastThreads, 1) }

// Release lets another thread have a part that one could not do.
func (p *Proof) Release(part Part) {
	switch at := p.find(part); {
	case at >= 0:
		p.open[at].due = time.Time{}
	case part.Mode == Tune && part.Bound == p.Bound:
		p.tuning = slot{}
	case part.Mode == Shorten:
		p.shortenerSlot = slot{}
	}
}

// replace puts what is left of a span in its place. It cuts only those at the
// front, which is where the threads should be.
func (p *Proof) replace(at int, rest Span) {
	var slots []slot
	switch {
	case rest.From == rest.To:
	case rest.From == p.open[at].From || at >= p.threadCount() || len(p.open)+pieces > mostOpen:
		slots = []slot{{Span: rest}}
	default:
		for _, piece := range p.Mode.Tree(p.task).cut(rest, pieces) {
			slots = append(slots, slot{Span: piece})
		}
	}
	p.open = slices.Replace(p.open, at, at+1, slots...)
}
