package field

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The names that this program adds to a kept record.
const (
	ResultPrefix = "fewest_"
	// EarlierPrefix moves the fields of an earlier run out of their way.
	EarlierPrefix = "previous_"
	// Rest holds what has no field or column of its own.
	Rest = ResultPrefix + "rest"
)

// IsResult reports whether some run of this program added the field.
func IsResult(name []byte) bool {
	for bytes.HasPrefix(name, []byte(EarlierPrefix)) {
		name = name[len(EarlierPrefix):]
	}
	return bytes.HasPrefix(name, []byte(ResultPrefix))
}

// Key is what counts in a name, so that "Max Moves" and maxMoves are max_moves.
func Key(name string) string { return strings.ToLower(wordGaps.Replace(name)) }

var wordGaps = strings.NewReplacer(" ", "", "_", "", "-", "")

// hasKey is Key(name) == key, without the cost for the many names that differ at once.
func hasKey(name []byte, key string) bool { return mayHaveKey(name, key) && spellsKey(name, key) }

// mayHaveKey is small enough to be inlined.
func mayHaveKey(name []byte, key string) bool {
	return len(name) >= len(key) && key != "" && (name[0]|0x20 == key[0] || name[0]|0x20-'a' > 'z'-'a')
}

func spellsKey(name []byte, key string) bool {
	matched := 0
	for _, c := range name {
		switch {
		case c >= utf8.RuneSelf:
			return Key(string(name)) == key
		case c == ' ' || c == '_' || c == '-':
		case matched < len(key) && byte(unicode.ToLower(rune(c))) == key[matched]:
			matched++
		default:
			return false
		}
	}
	return matched == len(key)
}

// Names are those of a file's fields, in order.
type Names []string

// Column returns the position of the field with this name or number, or -1.
func (n Names) Column(name string) int {
	i := slices.Index(n, name)
	if key := Key(name); i < 0 {
		i = slices.IndexFunc(n, func(have string) bool { return hasKey([]byte(have), key) })
	}
	if number, err := strconv.Atoi(name); i < 0 && err == nil && 1 <= number && number <= len(n) {
		return number - 1
	}
	return i
}

// Select returns the selector for a name, path, column number or range, and
// whether that is among the names.
func (n Names) Select(name string) (sel Selector, found bool) {
	if i := n.Column(name); i >= 0 {
		return Named(n[i]), true
	}
	from, to, _ := strings.Cut(name, "..")
	first, last := n.Column(from), n.Column(to)
	if fromEnd, _ := strconv.Atoi(to); first >= 0 && fromEnd < 0 {
		return Selector{Path: name, First: first, Count: fromEnd}, true
	} else if first < 0 || last < first {
		return Named(name), false
	}
	return Selector{Path: name, First: first, Count: last - first + 1, names: inNumberOrder(n[first : last+1])}, true
}

// rowAndColumn matches the end of a name such as r0c2 or row_1_col_3.
var rowAndColumn = regexp.MustCompile(`(?i)r(ow)?_?\d+_?c(ol)?_?\d+$`)

// inNumberOrder sorts names that differ only in a last number, such as t1, t10, t2,
// or in a row and a column.
func inNumberOrder(names []string) []string {
	stem := func(name string) string {
		return strings.TrimRight(rowAndColumn.ReplaceAllString(name, ""), "0123456789")
	}
	if slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) }) {
		return names
	}
	return slices.SortedFunc(slices.Values(names), CompareNatural)
}

// CompareNatural orders names with their numbers by value: p2 before p10.
func CompareNatural(a, b string) int {
	for x, y := strings.ToLower(a), strings.ToLower(b); x != "" || y != ""; {
		var p, q string
		p, x = cutToken(x)
		q, y = cutToken(y)
		if order := cmp.Or(compareWidths(p, q), strings.Compare(p, q)); order != 0 {
			return order
		}
	}
	return strings.Compare(a, b)
}

// cutToken cuts off one character, or a number less its leading zeros.
func cutToken(name string) (token, rest string) {
	rest = strings.TrimLeft(name, "0123456789")
	if number := name[:len(name)-len(rest)]; number != "" {
		return cmp.Or(strings.TrimLeft(number, "0"), "0"), rest
	}
	n := min(len(name), 1)
	return name[:n], name[n:]
}

// compareWidths orders two numbers by their digit counts, and nothing else.
func compareWidths(p, q string) int {
	if p == "" || q == "" || p[0]-'0' > 9 || q[0]-'0' > 9 {
		return 0
	}
	return cmp.Compare(len(p), len(q))
}
