package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fewest/fewest/producer"
)

// searchLife outlasts the gap between two announcements of a search.
const searchLife = 1200 * time.Millisecond

type searchKey struct {
	batch string
	index int64
}

type heardSearch struct {
	producer.Search
	at time.Time
}

// Searching shows how a long search stands, and reports whether its bound is new.
func (p *Progress) Searching(s producer.Search) (newBound bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.searches == nil {
		p.searches = map[searchKey]heardSearch{}
	}
	key := searchKey{s.Batch, s.Index}
	before, known := p.searches[key]
	if !known {
		maps.DeleteFunc(p.searches, func(_ searchKey, s heardSearch) bool { return time.Since(s.at) > time.Minute })
	}
	p.searches[key] = heardSearch{s, time.Now()}
	return before.LowerBound != s.LowerBound
}

// searchLine describes the long search of the first row, which holds up the output.
func (p *Progress) searchLine() string {
	live := slices.DeleteFunc(slices.Collect(maps.Values(p.searches)), func(s heardSearch) bool { return time.Since(s.at) > searchLife })
	if len(live) == 0 {
		return ""
	}
	first := slices.MinFunc(live, func(a, b heardSearch) int { return cmp.Compare(a.Index, b.Index) })
	threads := "threads"
	if first.Threads == 1 {
		threads = "thread"
	}
	line := fmt.Sprintf("  row %d: bound %d, %.0f%% done, %d %s", first.Index, first.LowerBound, 100*first.Share, first.Threads, threads)
	if len(live) > 1 {
		line += fmt.Sprintf(" (+%d more)", len(live)-1)
	}
	return line
}
