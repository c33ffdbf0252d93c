package gen

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Longest is far beyond any length that can be proved on a random board.
const Longest = 10_000

// A Range is the lengths from Min to Max, both included.
type Range struct{ Min, Max int }

// EveryLength is all that can be asked for.
var EveryLength = Range{0, Longest}

// ParseRange reads "N" or "N-M".
func ParseRange(text string) (*Range, error) {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	low, lowErr := strconv.Atoi(first)
	high, highErr := strconv.Atoi(last)
	if lowErr != nil || highErr != nil || low > high || high > Longest {
		return nil, fmt.Errorf("it must be N or N-M, where 0 <= N <= M <= %d", Longest)
	}
	return &Range{low, high}, nil
}

func (r Range) String() string {
	if r.Min == r.Max {
		return strconv.Itoa(r.Min)
	}
	return fmt.Sprintf("%d-%d", r.Min, r.Max)
}

// A quota is the boards wanted of one length, or of any.
type quota struct {
	made, wanted int
	abandoned    string // why no more will be made
	// lacking is how many of those wanted are known not to exist.
	lacking int
}

func (q *quota) missing() int {
	if q.abandoned != "" {
		return 0
	}
	return q.wanted - q.made
}

// quotas shares a count among some lengths. Those between them want no board.
type quotas struct {
	lengths *Range // if nil, one quota takes every length
	each    []quota
	// unsolvable is set if the one quota takes only boards without a solution.
	unsolvable bool
}

func newQuotas(count int, lengths Lengths) quotas {
	if lengths == nil {
		return quotas{each: []quota{{wanted: count}}}
	}
	span := lengths.Span()
	each := make([]quota, span.Max-span.Min+1)
	// Rounding the running total spreads the remainder over the lengths: 2 over 4 go to the first and the third.
	n := len(lengths)
	upTo := func(i int) int { return (2*i*(count%n) + n) / (2 * n) }
	for i, length := range lengths {
		each[length-span.Min].wanted = count/n + upTo(i+1) - upTo(i)
	}
	return quotas{lengths: &span, each: each}
}

// within returns the quotas that take boards of these lengths.
func (q quotas) within(lengths Range) []quota {
	if q.lengths == nil {
		return q.each
	}
	from, to := max(lengths.Min, q.lengths.Min), min(lengths.Max, q.lengths.Max)
	if from > to {
		return nil
	}
	return q.each[from-q.lengths.Min : to-q.lengths.Min+1]
}

func (q quotas) missing(lengths Range) (boards int) {
	for _, one := range q.within(lengths) {
		boards += one.missing()
	}
	return boards
}

// limit notes how many boards exist of some lengths, and describes those that will run out, if any will.
func (q quotas) limit(boards map[int]int) string {
	var short Lengths
	var exist, wanted int64
	for _, length := range slices.Sorted(maps.Keys(boards)) {
		if some := q.within(Range{length, length}); len(some) > 0 && boards[length] < some[0].wanted {
			some[0].lacking = some[0].wanted - boards[length]
			short, exist, wanted = append(short, length), exist+int64(boards[length]), wanted+int64(some[0].wanted)
		}
	}
	if short == nil {
		return ""
	}
	return fmt.Sprintf("length %s will run out: only %s of the %s boards that are wanted there exist",
		short, humanize.Comma(exist), humanize.Comma(wanted))
}

// abandon gives up on the boards still missing of these lengths.
func (q quotas) abandon(lengths Range, reason string) {
	some := q.within(lengths)
	for i := range some {
		if some[i].missing() > 0 {
			some[i].abandoned = reason
		}
	}
}

// shortfalls lists the abandoned quotas, with neighbours that share a reason as one.
func (q quotas) shortfalls() (list []Shortfall) {
	var previous string // the reason of the last quota that wanted any board
	for i, one := range q.each {
		if one.wanted == 0 {
			continue
		}
		if one.abandoned != "" && one.abandoned == previous {
			last := &list[len(list)-1]
			last.Made, last.Wanted, last.Lengths.Max = last.Made+one.made, last.Wanted+one.wanted, q.lengths.Min+i
		} else if one.abandoned != "" {
			list = append(list, Shortfall{Lengths: q.lengthAt(i), Unsolvable: q.unsolvable, Made: one.made, Wanted: one.wanted, Reason: one.abandoned})
		}
		previous = one.abandoned
	}
	return list
}

func (q quotas) lengthAt(i int) *Range {
	if q.lengths == nil {
		return nil
	}
	return &Range{q.lengths.Min + i, q.lengths.Min + i}
}
