package gen

import (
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
