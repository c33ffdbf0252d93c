package rawjson

import (
	"bytes"
	"errors"
	"iter"
	"slices"
)

// maxMembers bounds the memory of an Object: the densest record of 16 MiB
// would otherwise take ten times its size.
const maxMembers = 1 << 16

var (
	errNotObject = errors.New("the record is not a JSON object")
	errTooWide   = errors.New("the record has more than 65536 fields")
)

// A Member is a name, with its escapes resolved, and the text of its value.
type Member struct{ Name, Value []byte }

// An Object lists members in their order.
type Object []Member

// A Shortcut saves passing over a value twice.
type Shortcut interface {
	// Take may read a member's value from the start of rest. It vouches for the
	// value and returns its length, or 0.
	Take(name, rest []byte) int
}

// Parse checks text and replaces the members with its own, which point into it.
// The shortcut may be nil.
func (o *Object) Parse(text []byte, shortcut Shortcut) error {
	*o = (*o)[:0]
	s := scanner{text: text, shortcut: shortcut}
	start := s.space(0)
	if s.at(start) != '{' {
		return errNotObject
	}
	err := s.finish(s.container(start, 1, o))
	if err != nil && len(*o) == maxMembers {
		return errTooWide
	}
	return err
}

// collect scans the value of a member and adds both to found.
func (s *scanner) collect(found *Object, quotedName []byte, start int) int {
	if len(*found) == maxMembers {
		return ^start
	}
	var scratch []byte
	name, end := Unquote(quotedName, &scratch), start
	if s.shortcut != nil {
		end += s.shortcut.Take(name, s.text[start:])
	}
	if end == start {
		end = s.value(start, 1)
	}
	if end >= 0 {
		*found = append(*found, Member{name, s.text[start:end]})
	}
	return end
}

// Index returns the position of the member with this name, or -1. The last of
// equal names counts, as in most parsers; another letter case is second best.
func (o Object) Index(name string) int {
	for i, member := range slices.Backward(o) {
		if string(member.Name) == name {
			return i
		}
	}
	return slices.IndexFunc(o, func(member Member) bool { return bytes.EqualFold(member.Name, []byte(name)) })
}

// Elements yields the elements of a valid array.
func Elements(array []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		s := scanner{text: array}
		for i := s.space(1); i < len(array)-1; {
			end := s.value(i, 0)
			if end < 0 || !yield(array[i:end]) {
				return
			}
			i = s.space(s.space(end) + 1)
		}
	}
}

// AppendCompact appends a valid value without the space between its tokens.
func AppendCompact(dst, value []byte) []byte {
	if value[0] != '[' && value[0] != '{' {
		return append(dst, value...)
	}
	s := scanner{text: value}
	start := 0
	for i := 0; i < len(value); i++ {
		if value[i] == '"' {
			i = s.quoted(i) - 1
		} else if value[i] <= ' ' {
			dst = append(dst, value[start:i]...)
			start = i + 1
		}
	}
	return append(dst, value[start:]...)
}
