package proof

import (
	"cmp"
	"slices"
)

// mostEntries bounds a profile.
const mostEntries = 1 << 14

// A profile says where among the paths a pass has had its work. The next
// bound's lies in much the same places, so cuts by it give about equal spans.
// Cuts by the shape of the tree alone give a few huge ones and many tiny.
type profile struct {
	backward bool
	entries  []entry
}

// An entry is the work of the paths from one up to the next entry's.
type entry struct {
	from  string
	nodes float64
	// rest is the share of the pass that this entry and all later ones have, once the profile is merged.
	rest float64
}

// add enters the work of a part. It passes over any of the finding's marks that could not end a span.
func (p *profile) add(part Part, f Finding) {
	if f.Spent == 0 || f.Nodes <= 0 { // most boards end before their clock starts, and need no cuts
		return
	}
	// The search went on for about half a step after its last mark.
	step := float64(f.Nodes) / (float64(len(f.Marks)) + 0.5)
	last := entry{from: part.From}
	for _, path := range f.Marks {
		last.nodes += step
		if last.from < path && path < f.Reached && isPath(path, part.Bound) {
			p.entries, last = append(p.entries, last), entry{from: path}
		}
	}
	last.nodes += step / 2
	if p.entries = append(p.entries, last); len(p.entries) > 2*mostEntries {
		p.merge()
	}
}

// merge puts the entries in order, and joins them until there are no more than mostEntries.
func (p *profile) merge() {
	var total float64
	for _, e := range p.entries {
		total += e.nodes
	}
	slices.SortFunc(p.entries, func(a, b entry) int { return cmp.Compare(a.from, b.from) })
	merged := p.entries[:0]
	for _, e := range p.entries {
		if last := len(merged) - 1; last >= 0 && (merged[last].nodes <= total/mostEntries || merged[last].from == e.from) {
			merged[last].nodes += e.nodes
		} else {
			merged = append(merged, e)
		}
	}
	p.entries = merged
	rest := 0.0
	for i := range slices.Backward(merged) {
		rest += merged[i].nodes / total
		merged[i].rest = rest
	}
}

// ahead returns the entries of a merged profile from the one that holds a path on.
func (p *profile) ahead(path string) []entry {
	at, exact := slices.BinarySearchFunc(p.entries, path, func(e entry, path string) int { return cmp.Compare(e.from, path) })
	if !exact {
		at = max(at-1, 0)
	}
	return p.entries[at:]
}

// share returns a span's likely share of a pass, or 0 if the profile is too coarse to tell.
func (p *profile) share(s Span) float64 {
	if len(p.entries) == 0 {
		return 0
	}
	return p.ahead(s.From)[0].rest - p.ahead(s.To)[0].rest
}

// cut returns where to end a span so that it is likely to have this share of a pass.
func (p *profile) cut(s Span, share float64) string {
	entries := p.ahead(s.From)
	for _, e := range entries {
		if e.from >= s.To {
			break
		}
		if e.from > s.From && entries[0].rest-e.rest >= share {
			return e.from
		}
	}
	return s.To
}
