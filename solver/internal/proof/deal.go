package proof

import "time"

const (
	// A slice is short enough for another batch to get the thread soon, and long
	// enough to be worth its messages.
	shortestSlice = 5 * time.Millisecond
	longestSlice  = 500 * time.Millisecond
	// Each part that is out adds partEach to the least time that a new one should take: with 256 out, that
	// is 51 ms. So a leader deals about 5,000 parts a second, which is half of what it and the server can handle.
	partEach = 200 * time.Microsecond
	// A part should take 1/partsSoFar of the time that each thread has worked so far. When a
	// solution is found, about one part of every thread is wasted, and this keeps that waste small.
	partsSoFar = 24
	// A part may run for overrun times its forecast, so that few come back unfinished. It gets as little
	// as half of that if it is long, or near the end of a pass, where idle threads should share what is left.
	overrun = 3
	// grace is how long after its slice a part is taken to be lost.
	grace = 2 * time.Second
)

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
func (p *Proof) Deal(now time.Time) (Part, bool) {
	if p.done || p.provingMustWait() {
		return Part{}, false
	}
	if p.needsPlan && !p.tuning.isOut(now) {
		// A plan cannot be made in slices. It takes about a second at most.
		p.tuning.due = now.Add(2*longestSlice + grace)
		return p.part(Tune, Span{To: End}), true
	}
	part, dealt := p.dealFrom(&p.pass, p.Forecast.expected(), now)
	if !dealt && p.mayStartEarly() {
		return p.dealEarly(now)
	}
	return part, dealt
}

// dealFrom deals a part of a pass that is likely to take this many nodes in all.
// The earliest span goes first, since a solution makes all later work a waste.
func (p *Proof) dealFrom(from *pass, nodes float64, now time.Time) (Part, bool) {
	at := from.firstWaiting(now)
	if at < 0 {
		return Part{}, false
	}
	out, seconds := p.spansOut(now), p.Forecast.seconds(nodes)
	p.threads = max(p.threads, out+1)
	// Parts shrink as the work that waits runs out, so that all threads end the pass together.
	fair := p.fairShare(from, seconds, now)
	aim := min(p.Spent/time.Duration(partsSoFar*p.threadCount()), fair)
	aim = min(max(aim, shortestSlice, time.Duration(out)*partEach), 2*longestSlice/overrun)
	if p.Reserve == 0 { // a hunt is far shorter than the profile forecasts
		from.split(at, p.profile.cut(from.open[at].Span, aim.Seconds()/seconds))
	}
	part := p.part(p.Mode, from.open[at].Span)
	part.Slice = min(max(fair, overrun*aim/2), overrun*aim)
	from.open[at].due = now.Add(part.Slice + grace)
	return part, true
}

// fairShare forecasts each thread's share of the work that waits in a pass of this many seconds, up to longestSlice.
func (p *Proof) fairShare(of *pass, seconds float64, now time.Time) time.Duration {
	// Each new part is cut off the front of the last span. So unless many
	// other spans are waiting, the last one stands for all the work that is left.
	last := &of.open[len(of.open)-1]
	switch _, waiting := of.countSpans(now); {
	case waiting > p.threadCount()/2+1:
		return longestSlice
	case last.isOut(now):
		return 0
	}
	share := seconds * p.profile.share(last.Span) / float64(p.threadCount())
	return time.Duration(min(share, longestSlice.Seconds()) * float64(time.Second))
}

// spansOut counts the spans that threads have.
func (p *Proof) spansOut(now time.Time) int {
	out, _ := p.countSpans(now)
	if p.early != nil {
		early, _ := p.early.countSpans(now)
		out += early
	}
	return out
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
	switch in, at := p.find(part); {
	case in != nil:
		in.open[at].due = time.Time{}
	case part.Mode == Tune && part.Bound == p.Bound:
		p.tuning = slot{}
	case part.Mode == Shorten:
		p.shortenerSlot = slot{}
	}
}
