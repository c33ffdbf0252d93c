package proof

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/fewest/fewest/solver/internal/game"
)

// End sorts behind every path.
const End = "Z"

// A Span is the paths from From up to, and not including, To, in alphabetical
// order. {"DL", "DR"} is all that begin with DL, and {"", End} is every path.
type Span struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// After returns the first place behind every path that begins with prefix: DR for DLU.
func After(prefix string) string {
	prefix = strings.TrimRight(prefix, "U")
	if prefix == "" {
		return End
	}
	last := len(prefix) - 1
	return prefix[:last] + string(game.Letters[strings.IndexByte(game.Letters, prefix[last])+1])
}

func (s Span) holds(path string) bool { return s.From <= path && path < s.To }

// valid reports whether the span can be one of paths of this many moves.
func (s Span) valid(bound int) bool {
	return s.From < s.To && isPath(s.From, bound) && (s.To == End || isPath(s.To, bound))
}

func isPath(text string, most int) bool {
	return len(text) <= most && strings.Trim(text, game.Letters) == ""
}

// A Tree is the paths that a blank can take from one cell without turning straight back.
type Tree struct{ Rows, Cols, Blank int }

// Cover yields, in order, the fewest prefixes whose paths make up a span.
// {"DLR", "L"} is DLR and DLU and DR, less any that leave the tree.
func (t Tree) Cover(s Span) iter.Seq[string] {
	return func(yield func(string) bool) { t.cover(s, "", t.Blank, yield) }
}

func (t Tree) cover(s Span, prefix string, blank int, yield func(string) bool) bool {
	switch {
	case prefix >= s.To:
		return true
	case prefix >= s.From && (s.To == End || !strings.HasPrefix(s.To, prefix)):
		return yield(prefix)
	case prefix < s.From && !strings.HasPrefix(s.From, prefix):
		return true
	}
	for d := range game.Direction(4) {
		next, legal := d.Step(blank, t.Rows, t.Cols)
		back := strings.HasSuffix(prefix, game.Letters[d.Opposite():][:1])
		if legal && !back && !t.cover(s, prefix+game.Letters[d:][:1], next, yield) {
			return false
		}
	}
	return true
}

// cut divides a span into at most this many pieces. It cuts before the
// shortest prefixes of its cover, since those have the most paths under them.
func (t Tree) cut(s Span, pieces int) []Span {
	starts := slices.Collect(t.Cover(s))
	if len(starts) == 0 {
		return nil
	}
	cuts := starts[1:]
	slices.SortStableFunc(cuts, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	cuts = cuts[:min(len(cuts), pieces-1)]
	slices.Sort(cuts)
	spans := make([]Span, 0, pieces)
	for _, at := range cuts {
		spans, s.From = append(spans, Span{s.From, at}), at
	}
	return append(spans, s)
}
