package field

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fewest/fewest/internal/lazy"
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
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// hasKey is Key(name) == key, without the cost for the many names that differ at once.
func hasKey(name []byte, key string) bool {
	if len(name) < len(key) || key == "" || name[0] < utf8.RuneSelf && unicode.IsLetter(rune(name[0])) && unicode.ToLower(rune(name[0])) != rune(key[0]) {
		return false
	}
	return Key(string(name)) == key
}

// Names are those of a file's fields, in order.
type Names []string

// Column returns the position of the field with this name or number, or -1.
func (n Names) Column(name string) int {
	if i := slices.Index(n, name); i >= 0 || name == "" {
		return i
	}
	key := Key(name)
	if i := slices.IndexFunc(n, func(have string) bool { return hasKey([]byte(have), key) }); i >= 0 || name[0] > '9' {
		return i
	} else if number, _ := strconv.Atoi(name); 1 <= number && number <= len(n) {
		return number - 1
	}
	return -1
}

// Select returns the selector for a name, path, column number or range, and
// whether that is among the names.
func (n Names) Select(name string) (sel Selector, found bool) {
	if i := n.Column(name); i >= 0 {
		return Named(n[i]), true
	}
	from, to, isRange := strings.Cut(name, "..")
	if !isRange {
		return Named(name), false
	}
	first, last := n.Column(from), n.Column(to)
	if fromEnd, _ := strconv.Atoi(to); first >= 0 && fromEnd < 0 {
		return Selector{Path: name, First: first, Count: fromEnd}, true
	} else if first < 0 || last < first {
		return Named(name), false
	}
	return Selector{Path: name, First: first, Count: last - first + 1, names: inNumberOrder(n[first : last+1])}, true
}

// rowAndColumn matches the end of a name such as r0c2 or row_1_col_3.
var rowAndColumn = lazy.Regexp(`(?i)r(ow)?_?\d+_?c(ol)?_?\d+$`)

// inNumberOrder sorts names that differ only in a last number, such as t1, t10, t2,
// or in a row and a column.
func inNumberOrder(names []string) []string {
	stem := func(name string) string {
		return strings.TrimRight(rowAndColumn().ReplaceAllString(name, ""), "0123456789")
	}
	if slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) }) {
		return names
	}
	return SortedNaturally(names, strings.TrimSpace)
}

var digits = lazy.Regexp(`\d+`)

// SortedNaturally orders things by their names, and the numbers in those by value: p2 before p10.
func SortedNaturally[T any](all []T, name func(T) string) []T {
	keys := map[string]string{}
	for _, one := range all {
		padded := digits().ReplaceAllStringFunc(strings.ToLower(name(one)), func(number string) string { return fmt.Sprintf("%030s", number) })
		keys[name(one)] = padded + "\x00" + name(one)
	}
	return slices.SortedFunc(slices.Values(all), func(a, b T) int { return strings.Compare(keys[name(a)], keys[name(b)]) })
}
