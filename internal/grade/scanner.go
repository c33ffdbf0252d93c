package grade

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A step is n moves in the direction of a letter or, with no letter, one move of tile n.
type step struct {
	letter byte
	n      int32
}

// namesTiles reports whether the steps, which are all of one sort, are tile numbers.
func namesTiles(steps []step) bool { return len(steps) > 0 && steps[0].letter == 0 }

// separators may stand between moves, besides white space.
const separators = ",;:.=|/>-→*_`'\"[](){}"

var directions = []string{"down", "left", "right", "up"}

// letterOf maps either case of a move's letter to the capital.
var letterOf = [256]byte{'D': 'D', 'L': 'L', 'R': 'R', 'U': 'U', 'd': 'D', 'l': 'L', 'r': 'R', 'u': 'U'}

// A scanner splits a passage into steps, and reuses its memory.
type scanner struct {
	rest  []byte
	steps []step
	item  int32 // the number of the last item of a numbered list
}

// scan returns the steps of a passage, or false if anything else is in it.
func (s *scanner) scan(passage []byte) ([]step, bool) {
	*s = scanner{rest: passage, steps: s.steps[:0]}
	for len(s.rest) > 0 {
		if !s.token() {
			return nil, false
		}
	}
	// Lists of lists of numbers are boards or coordinates.
	nested := namesTiles(s.steps) && bytes.Count(passage, []byte("["))+bytes.Count(passage, []byte("(")) > 1
	return s.steps, !nested
}

func (s *scanner) token() bool {
	switch first := s.rest[0]; {
	case isLetter(first):
		return s.word()
	case isDigit(first):
		return s.number()
	case first == '-' && len(s.steps) == 0 && startsWithDigit(s.rest[1:]):
		return false // a minus sign
	}
	r, size := utf8.DecodeRune(s.rest)
	s.rest = s.rest[size:]
	return unicode.IsSpace(r) || strings.ContainsRune(separators, r)
}

// word reads a direction's name, a run of letters, or a word that only joins moves.
func (s *scanner) word() bool {
	size := 0
	for size < len(s.rest) && isLetter(s.rest[size]) && !startsWithTimes(s.rest[size:]) {
		size++
	}
	word := s.rest[:size]
	s.rest = s.rest[size:]
	if size == 0 || namesTiles(s.steps) && !isFiller(word) {
		return false
	}
	switch {
	case allMoves(word):
		for _, letter := range word {
			s.steps = append(s.steps, step{letterOf[letter], 1})
		}
	case isOneOf(word, directions...):
		s.steps = append(s.steps, step{letterOf[word[0]], 1})
	default:
		return isFiller(word) || len(s.steps) == 0 && isOneOf(word, "moves", "answer", "solution")
	}
	return s.runLength()
}

// runLength reads the count in R2, Rx2 or "right × 2", if there is one.
func (s *scanner) runLength() bool {
	if len(s.rest) == 0 {
		return true
	}
	after := bytes.TrimLeft(s.rest, " ")
	if sign, size := utf8.DecodeRune(after); strings.ContainsRune("xX×*", sign) {
		if count := bytes.TrimLeft(after[size:], " "); startsWithDigit(count) {
			s.rest = count
		}
	}
	if !startsWithDigit(s.rest) {
		return true
	}
	times := s.digits()
	s.steps[len(s.steps)-1].n = times
	return times > 0
}

// number reads a tile, or the number of the next item of a list.
func (s *scanner) number() bool {
	n := s.digits()
	if len(s.rest) > 1 && s.rest[0] == '.' && isDigit(s.rest[1]) {
		return false // a fraction
	}
	if n == s.item+1 && (n > 1 || len(s.steps) == 0) && startsItem(s.rest) {
		s.item = n
		return true
	}
	// A number beside directions could be a tile, a count or a position.
	alone := len(s.steps) == 0 || namesTiles(s.steps)
	s.steps = append(s.steps, step{n: n})
	return n > 0 && alone
}

// digits reads a number. It returns 0 for one that is too large to be meant.
func (s *scanner) digits() (n int32) {
	const most = 9
	size := 0
	for ; size < len(s.rest) && isDigit(s.rest[size]); size++ {
		n = 10*n + int32(s.rest[size]-'0')
	}
	if s.rest = s.rest[size:]; size > most {
		return 0
	}
	return n
}

// startsItem reports whether what follows a number makes it that of a list item.
func startsItem(text []byte) bool {
	return len(text) > 0 && strings.IndexByte(".):", text[0]) >= 0 && len(bytes.TrimSpace(text[1:])) > 0
}

func allMoves(word []byte) bool {
	for _, letter := range word {
		if letterOf[letter] == 0 {
			return false
		}
	}
	return true
}

func isFiller(word []byte) bool { return isOneOf(word, "and", "then", "move", "slide", "step", "tilt") }

func isOneOf(word []byte, choices ...string) bool {
	for _, choice := range choices {
		if len(word) == len(choice) && strings.EqualFold(string(word), choice) {
			return true
		}
	}
	return false
}

func startsWithTimes(text []byte) bool { return text[0]|' ' == 'x' && startsWithDigit(text[1:]) }
func startsWithDigit(text []byte) bool { return len(text) > 0 && isDigit(text[0]) }
func isDigit(c byte) bool              { return '0' <= c && c <= '9' }
func isLetter(c byte) bool             { return 'a' <= c|' ' && c|' ' <= 'z' }
