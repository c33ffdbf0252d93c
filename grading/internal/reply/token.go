package reply

import (
	"slices"
	"strings"
)

// A token is a word, a number, a move or a sign.
type token struct {
	text string // in lower case, but for letters
	meaning
	closes uint8 // how many "]" follow it
	tight  bool  // no space comes before it
	small  bool  // it has no capital
}

// A meaning is what a word or a symbol stands for.
type meaning struct {
	role  role
	n     int32 // the value of a number, a multiplier or a spelledNumber; -1 if it is too large to be meant
	class class
	sign  byte // of a sign; the direction of a name, an arrow or a first letter
}

type class uint8

const (
	none       class = iota // beyond either end of a sentence
	word                    // any that is none of the following
	number                  // 12
	multiplier              // x2, 2x, twice, the 2 of R2
	sign                    // one of , ; : = ( ) [ | / - > . ? and ellipsis
	name                    // left, west
	letters                 // L, LDR
	compass                 // W, WSE
	arrow                   // ←
)

// ellipsis is the sign of "...".
const ellipsis = "~"

func (t *token) isMove() bool { return t.class >= name }

// isOneDirection reports whether the token is a name or a single letter.
func (t *token) isOneDirection() bool {
	return t.class == name || t.class == letters && len(t.text) == 1
}

// mayJoin reports whether the token is a "→", which stands between moves as often as for one.
func (t *token) mayJoin() bool { return t.class == arrow && t.sign == 'R' }

func (t *token) has(r role) bool { return t.role&r != 0 }

func (t *token) isSign(signs string) bool {
	return t.class == sign && strings.IndexByte(signs, t.sign) >= 0
}

// is reports whether the token is one of these words.
func (t *token) is(words ...string) bool { return slices.Contains(words, t.text) }

type tokens []token

var noToken token

// at returns token i, or one of class none.
func (ts tokens) at(i int) *token {
	if i < 0 || i >= len(ts) {
		return &noToken
	}
	return &ts[i]
}

func (ts tokens) last() *token { return ts.at(len(ts) - 1) }

// span returns as much of ts[from:to] as there is.
func (ts tokens) span(from, to int) tokens { return ts[min(max(from, 0), len(ts)):min(to, len(ts))] }

func (ts tokens) roles() (all role) {
	for i := range ts {
		all |= ts[i].role
	}
	return all
}

func (ts tokens) has(r role) bool { return ts.roles()&r != 0 }

// index returns the place of the first token that fits, or -1.
func (ts tokens) index(fits func(*token) bool) int {
	for i := range ts {
		if fits(&ts[i]) {
			return i
		}
	}
	return -1
}

func (ts tokens) hasMove() bool { return ts.index((*token).isMove) >= 0 }

func (ts tokens) hasClass(c class) bool {
	return ts.index(func(t *token) bool { return t.class == c }) >= 0
}

func (ts tokens) hasWord(words ...string) bool {
	return ts.index(func(t *token) bool { return t.is(words...) }) >= 0
}

// beforeFirst returns the tokens before the first of these signs, or all.
func (ts tokens) beforeFirst(signs string) tokens {
	if at := ts.index(func(t *token) bool { return t.isSign(signs) }); at >= 0 {
		return ts[:at]
	}
	return ts
}

// afterLast returns the tokens after the last of these signs, or all.
func (ts tokens) afterLast(signs string) tokens {
	from := len(ts)
	for from > 0 && !ts[from-1].isSign(signs) {
		from--
	}
	return ts[from:]
}
