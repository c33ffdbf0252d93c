package proof

import (
	"slices"
	"time"
)

const (
	// A slice is short enough for another batch to get the thread soon, and long
	// enough to be worth its messages.
	shortestSlice = 5 * time.Millisecond
	longestSlice  = 500 * time.Millisecond
	// A slice lasts at least sliceEach times the number of parts that are out. So a leader deals
	// about 5,000 full slices a second at most, which is half of what it and the server can handle.
	sliceEach = 200 * time.Microsecond
	// slicesSoFar makes a slice this fraction of each thread's time so far. A
	// solution wastes about a slice of every thread, which so stays a small share.
	slicesSoFar = 8
	// grace is how long after its slice a part is taken to be lost.
	grace = 2 * time.Second
	// mostPieces is how many spans one that has outlasted a slice is cut into at most.
	mostPieces = 8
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
	if p.task.BestEffort || p.Reserve > 0 {
		part.Slice = p.turn()
	}
	return part
}

func (p *Proof) part(mode Mode, span Span) Part {
	part := Part{Mode: mode, Bound: p.Bound, Span: span, Spent: p.Spent, Timeout: p.timeout}
	if mode != Tune {
		part.Advice, part.Reserve = p.Plan.advice(mode), p.Reserve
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
	slice := min(max(p.slice(now, waiting), shortestSlice, time.Duration(out)*sliceEach), longestSlice)
	// A span that is cut to fit its slice seldom has to be dealt again. A hunt is far shorter than the profile forecasts.
	span := p.open[at].Span
	if cut := p.profile.cut(span, slice); cut != span.To && p.Reserve == 0 && len(p.open) < mostOpen {
		p.open = slices.Replace(p.open, at, at+1, slot{Span: Span{span.From, cut}}, slot{Span: Span{cut, span.To}})
	}
	part := p.part(p.Mode, p.open[at].Span)
	part.Slice, p.open[at].due = slice, now.Add(slice+grace)
	return part, true
}

// slice returns the time that suits the next part. It shrinks as the work that waits runs
// out, so that parts come back to be cut, and all threads end the pass together.
func (p *Proof) slice(now time.Time, waiting int) time.Duration {
	threads := time.Duration(p.threadCount())
	slice := p.Spent / (slicesSoFar * threads)
	switch last := &p.open[len(p.open)-1]; {
	case waiting > p.threadCount()/2+1:
	case last.isOut(now):
		slice = 0
	default:
		slice = min(slice, p.profile.forecast(last.Span)/threads)
	}
	return slice
}

// WorthSharing reports whether the bound at hand is likely to take one thread longer than this.
func (p *Proof) WorthSharing(alone time.Duration) bool {
	const settled = 16 // the first moments say little of the speed
	return !p.done && p.Spent >= alone/settled && p.Forecast.seconds(p.Forecast.expected()-p.Forecast.Nodes) > alone.Seconds()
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
	case rest.From == p.open[at].From || at >= p.threadCount() || len(p.open)+mostPieces > mostOpen:
		slots = []slot{{Span: rest}}
	default:
		// Many pieces turn out to be empty, and cost a message for nothing. So
		// there are more than two only while the threads outnumber the spans.
		pieces := min(max(2*p.threadCount()/len(p.open), 2), mostPieces)
		for _, piece := range p.Mode.Tree(p.task).cut(rest, pieces) {
			slots = append(slots, slot{Span: piece})
		}
	}
	p.open = slices.Replace(p.open, at, at+1, slots...)
}
