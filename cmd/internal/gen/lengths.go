package gen

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// Lengths lists different lengths in rising order.
type Lengths []int

// ParseLengths reads ranges with commas between them, such as "5,10,20-22".
func ParseLengths(text string) (Lengths, error) {
	var wanted [Longest + 1]bool
	for part := range strings.SplitSeq(text, ",") {
		r, err := ParseRange(strings.TrimSpace(part))
		if err != nil {
			return nil, err
		}
		for length := r.Min; length <= r.Max; length++ {
			wanted[length] = true
		}
	}
	var lengths Lengths
	for length := range wanted {
		if wanted[length] {
			lengths = append(lengths, length)
		}
	}
	return slices.Clip(lengths), nil
}

// Span returns the range from the least to the greatest.
func (l Lengths) Span() Range { return Range{l[0], l[len(l)-1]} }

// String is the reverse of ParseLengths.
func (l Lengths) String() string {
	var ranges []string
	for len(l) > 0 {
		n := 1
		for n < len(l) && l[n] == l[0]+n {
			n++
		}
		ranges, l = append(ranges, l[:n].Span().String()), l[n:]
	}
	return strings.Join(ranges, ",")
}

// Pick returns one of the lengths, or false if there is none.
func (l Lengths) Pick(random *rand.Rand) (length int, ok bool) {
	if len(l) == 0 {
		return 0, false
	}
	return l[random.IntN(len(l))], true
}
