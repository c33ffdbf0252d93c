package proof

import (
	"slices"
	"time"
)

const (
	// mostPieces is how many spans one that has outlasted a slice is cut into at most.
	mostPieces = 8
	// mostOpen bounds the spans of a pass, and so the memory and the checkpoint.
	mostOpen = 4096
)

// A pass is one search of a bound in one mode.
type pass struct {
	// open is what is left of it, in order.
	open []slot
	// work is the profile of what is done.
	work profile
}

// A slot is a span that is not searched yet.
type slot struct {
	Span
	due time.Time // when its part is taken to be lost; zero if none is out
}

func (s *slot) isOut(now time.Time) bool { return s.due.After(now) }

// countSpans counts those that a thread has, and those that wait for one.
func (p *pass) countSpans(now time.Time) (out, waiting int) {
	for i := range p.open {
		if p.open[i].isOut(now) {
			out++
		}
	}
	return out, len(p.open) - out
}

// firstWaiting returns the position of the earliest span that no thread has, or -1.
func (p *pass) firstWaiting(now time.Time) int {
	return slices.IndexFunc(p.open, func(s slot) bool { return !s.isOut(now) })
}

// split ends a span at a path, and leaves what follows as a span of its own.
func (p *pass) split(at int, path string) {
	if span := p.open[at].Span; path != span.To && len(p.open) < mostOpen {
		p.open = slices.Replace(p.open, at, at+1, slot{Span: Span{span.From, path}}, slot{Span: Span{path, span.To}})
	}
}

// advance drops the paths of a span that lie before reached. It cuts up what is
// left only near the front of the pass, which is where the threads should be.
func (p *pass) advance(at int, reached string, tree Tree, threads int) {
	var slots []slot
	switch rest := (Span{reached, p.open[at].To}); {
	case rest.From == rest.To:
	case rest.From == p.open[at].From || at >= threads || len(p.open)+mostPieces > mostOpen:
		slots = []slot{{Span: rest}}
	default:
		// Many pieces turn out to be empty, and cost a message for nothing. So
		// there are more than two only while the threads outnumber the spans.
		for _, piece := range tree.cut(rest, min(max(2*threads/len(p.open), 2), mostPieces)) {
			slots = append(slots, slot{Span: piece})
		}
	}
	p.open = slices.Replace(p.open, at, at+1, slots...)
}
