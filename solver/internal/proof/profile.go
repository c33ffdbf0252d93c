package proof

import (
	"cmp"
	"slices"
	"time"
)

// mostMarks bounds a profile, and the spans that a pass starts with.
const mostMarks = 1024

// A profile says where among the paths a pass has spent its time. The next
// bound's lies in much the same places, so cuts by it give about equal spans.
// Cuts by the shape of the tree alone give a few huge ones and many tiny.
type profile struct {
	backward bool
	marks    []mark
}

// A mark is the time of the paths from one up to the next mark's.
type mark struct {
	from  string
	spent time.Duration
}

func (p *profile) add(from string, spent time.Duration) {
	p.marks = append(p.marks, mark{from, spent})
	if len(p.marks) > 4*mostMarks {
		p.merge(0)
	}
}

// merge puts the marks in order, and joins them until each has this much time and there are no more than mostMarks.
func (p *profile) merge(least time.Duration) {
	var total time.Duration
	for _, m := range p.marks {
		total += m.spent
	}
	least = max(least, total/mostMarks+1)
	slices.SortFunc(p.marks, func(a, b mark) int { return cmp.Compare(a.from, b.from) })
	merged := p.marks[:0]
	for _, m := range p.marks {
		if last := len(merged) - 1; last >= 0 && (merged[last].spent < least || merged[last].from == m.from) {
			merged[last].spent += m.spent
		} else {
			merged = append(merged, m)
		}
	}
	p.marks = merged
}

// cut appends the paths from one on, as spans that are likely to take a slice each at the next bound.
func (p *profile) cut(open []slot, from string, slice time.Duration) []slot {
	p.merge(slice / Growth)
	for _, m := range p.marks {
		if m.from > from {
			open, from = append(open, slot{Span: Span{from, m.from}}), m.from
		}
	}
	return append(open, slot{Span: Span{from, End}})
}
