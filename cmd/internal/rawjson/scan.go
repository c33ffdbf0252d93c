// Package rawjson checks, splits and writes JSON text without building values,
// so that a record costs no allocation and comes back exactly as it was given.
// Like Python's json module, it takes NaN and Infinity for numbers.
package rawjson

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

// MaxDepth is how deep arrays and objects may nest.
const MaxDepth = 64

// The errors of a text that is cut short or nests too deep.
var (
	ErrCut  = errors.New("broken JSON: it ends too early")
	ErrDeep = fmt.Errorf("the record nests more than %d deep", MaxDepth)
)

// A scanner's methods take the offset at which something starts and return the
// offset after it, or the complement of the offset at which the text is broken.
type scanner struct {
	text     []byte
	tooDeep  bool
	shortcut Shortcut
}

// Check says why text is not exactly one value.
func Check(text []byte) error {
	s := scanner{text: text}
	return s.finish(s.value(s.space(0), 0))
}

// finish checks that only space follows a scan that ended at end.
func (s *scanner) finish(end int) error {
	at := ^end
	if end >= 0 {
		at = s.space(end)
	}
	switch {
	case s.tooDeep:
		return ErrDeep
	case at < len(s.text):
		return fmt.Errorf("broken JSON: unexpected %q at byte %d", s.text[at:at+1], at+1)
	case end < 0:
		return ErrCut
	}
	return nil
}

// at returns the byte at offset i, or 0 past the end.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

func (s *scanner) space(i int) int {
	for uint(i) < uint(len(s.text)) && IsSpace(s.text[i]) {
		i++
	}
	return i
}

// IsSpace reports whether c is white space to JSON.
func IsSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

func isDigit(c byte) bool { return c-'0' <= 9 }

func (s *scanner) value(i, depth int) int {
	c := s.at(i)
	switch {
	case c == '"':
		return s.quoted(i)
	case isDigit(c), c == '-' && isDigit(s.at(i+1)):
		return s.number(i)
	case c != '[' && c != '{':
		return s.literal(i)
	case depth == MaxDepth:
		s.tooDeep = true
		return ^i
	}
	return s.container(i, depth+1, nil)
}

// container scans an array or an object. It adds the members to found, unless that is nil.
func (s *scanner) container(i, depth int, found *Object) int {
	closer := byte(']')
	if s.text[i] == '{' {
		closer = '}'
	}
	if i = s.space(i + 1); s.at(i) == closer {
		return i + 1
	}
	for {
		if closer == ']' {
			i = s.value(i, depth)
		} else {
			i = s.member(i, depth, found)
		}
		if i < 0 {
			return i
		}
		switch i = s.space(i); s.at(i) {
		case closer:
			return i + 1
		case ',':
			i = s.space(i + 1)
		default:
			return ^i
		}
	}
}

func (s *scanner) member(i, depth int, found *Object) int {
	if s.at(i) != '"' {
		return ^i
	}
	nameEnd := s.quoted(i)
	if nameEnd < 0 {
		return nameEnd
	}
	colon := s.space(nameEnd)
	if s.at(colon) != ':' {
		return ^colon
	}
	start := s.space(colon + 1)
	if found == nil {
		return s.value(start, depth)
	}
	return s.collect(found, s.text[i:nameEnd], start)
}

func (s *scanner) quoted(i int) int {
	for i++; ; {
		i += plainPrefix(s.text[i:])
		switch s.at(i) {
		case '"':
			return i + 1
		case '\\':
			_, size := escaped(s.text[i:])
			if size == 0 {
				return ^min(i+1, len(s.text))
			}
			i += size
		default:
			return ^i
		}
	}
}

// plainPrefix counts the leading bytes that stand for themselves in a string:
// all but quotes, backslashes and controls. It tests eight at a time: an XOR makes the
// wanted byte 0, and subtracting 1 from 0 sets its top bit: 0x22 ^ '"' - 1 = 0xff. So does
// subtracting ' ' from a control. A borrow can set bits only above the first true one.
func plainPrefix(text []byte) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		special := ((word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones) | (word - ones*' ')) &^ word & tops
		if special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

func (s *scanner) number(i int) int {
	if s.at(i) == '-' {
		i++
	}
	if s.at(i) == '0' {
		i++
	} else {
		i = s.digits(i)
	}
	if s.at(i) == '.' {
		i = s.digits(i + 1)
	}
	if s.at(i)|0x20 != 'e' {
		return i
	}
	i++
	if s.at(i) == '+' || s.at(i) == '-' {
		i++
	}
	return s.digits(i)
}

func (s *scanner) digits(i int) int {
	if !isDigit(s.at(i)) {
		return ^i
	}
	for isDigit(s.at(i)) {
		i++
	}
	return i
}

func (s *scanner) literal(i int) int {
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity", "-Infinity"} {
		if bytes.HasPrefix(s.text[i:], []byte(word)) {
			return i + len(word)
		}
	}
	return ^i
}
