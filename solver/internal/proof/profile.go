package proof

import (
	"cmp"
	"slices"
)

// mostMarks bounds a profile.
const mostMarks = 1 << 14

// A profile says where among the paths a pass has had its work. The next
// bound's lies in much the same places, so cuts by it give about equal spans.
// Cuts by the shape of the tree alone give a few huge ones and many tiny.
type profile struct {
	backward bool
	marks    []mark
}

// A mark is the work of the paths from one up to the next mark's.
type mark struct {
	from  string
	nodes float64
	// rest is the share of the pass that this mark and all later ones have, once the profile is merged.
	rest float64
}

// add enters the work of a part. It passes over any of the finding's marks that could not end a span.
func (p *profile) add(part Part, f Finding) {
	if f.Spent == 0 || f.Nodes == 0 { // most boards end before their clock starts, and need no cuts
		return
	}
	// The search went on for about half a step after its last mark.
	step := float64(f.Nodes) / (float64(len(f.Marks)) + 0.5)
	last := mark{from: part.From}
	for _, path := range f.Marks {
		last.nodes += step
		if last.from < path && path < f.Reached && isPath(path, part.Bound) {
			p.marks, last = append(p.marks, last), mark{from: path}
		}
	}
	last.nodes += step / 2
	if p.marks = append(p.marks, last); len(p.marks) > 2*mostMarks {
		p.merge()
	}
}

// merge puts the marks in order, and joins them until there are no more than mostMarks.
func (p *profile) merge() {
	var total float64
	for _, m := range p.marks {
		total += m.nodes
	}
	slices.SortFunc(p.marks, func(a, b mark) int { return cmp.Compare(a.from, b.from) })
	merged := p.marks[:0]
	for _, m := range p.marks {
		if last := len(merged) - 1; last >= 0 && (merged[last].nodes <= total/mostMarks || merged[last].from == m.from) {
			merged[last].nodes += m.nodes
		} else {
			merged = append(merged, m)
		}
	}
	p.marks = merged
	rest := 0.0
	for i := range slices.Backward(merged) {
		rest += merged[i].nodes / total
		merged[i].rest = rest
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

// share returns a span's likely share of a pass, or 0 if the profile is too coarse to tell.
func (p *profile) share(s Span) float64 {
	if len(p.marks) == 0 {
		return 0
	}
	return p.ahead(s.From)[0].rest - p.ahead(s.To)[0].rest
}

// cut returns where to end a span so that it is likely to have this share of a pass.
func (p *profile) cut(s Span, share float64) string {
	marks := p.ahead(s.From)
	for _, m := range marks {
		if m.from >= s.To {
			break
		}
		if m.from > s.From && marks[0].rest-m.rest >= share {
			return m.from
		}
	}
	return s.To
}
