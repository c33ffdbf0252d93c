package proof

import (
	"cmp"
	"slices"
	"time"
)

// mostMarks bounds a profile.
const mostMarks = 1 << 14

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
	// rest is the time of this mark and all later ones, once the profile is merged.
	rest time.Duration
}

func (p *profile) add(from string, spent time.Duration) {
	p.marks = append(p.marks, mark{from: from, spent: spent})
	if len(p.marks) > 2*mostMarks {
		p.merge()
	}
}

// merge puts the marks in order, and joins them until there are no more than mostMarks.
func (p *profile) merge() {
	var total time.Duration
	for _, m := range p.marks {
		total += m.spent
	}
	slices.SortFunc(p.marks, func(a, b mark) int { return cmp.Compare(a.from, b.from) })
	merged := p.marks[:0]
	for _, m := range p.marks {
		if last := len(merged) - 1; last >= 0 && (merged[last].spent <= total/mostMarks || merged[last].from == m.from) {
			merged[last].spent += m.spent
		} else {
			merged = append(merged, m)
		}
	}
	p.marks = merged
	for i := range merged {
		merged[i].rest, total = total, total-merged[i].spent
	}
}

// ahead returns the marks of a merged profile from the one that holds a path on.
func (p *profile) ahead(path string) []mark {
	at, exact := slices.BinarySearchFunc(p.marks, path, func(m mark, path string) int { return cmp.Compare(m.from, path) })
	if !exact {
		at = max(at-1, 0)
	}
	return p.marks[at:]
}

// forecast returns a span's likely time at the next bound, or 0 if the profile is too coarse to tell.
func (p *profile) forecast(s Span) time.Duration {
	if len(p.marks) == 0 {
		return 0
	}
	return Growth * (p.ahead(s.From)[0].rest - p.ahead(s.To)[0].rest)
}

// cut returns where to end a span so that it is likely to take this long at the next bound.
func (p *profile) cut(s Span, length time.Duration) string {
	for _, m := range p.ahead(s.From) {
		if m.from >= s.To {
			break
		}
		if length -= Growth * m.spent; length < 0 && m.from > s.From {
			return m.from
		}
	}
	return s.To
}
