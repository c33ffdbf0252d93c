package reply

import (
	"slices"
	"strings"
)

// A token is a word, a number, a move or a sign.
type token struct {
	text  string // in lower case
	role  role
	n     int32 // the value of a number or multiplier; -1 if it cannot be meant
	class class
	sign  byte // of a sign; the direction of a name or an arrow
	tight bool // no space comes before it
	small bool // it has no capital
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
const ellipsis = '~'

func (t token) isMove() bool { return t.class >= name }

func (t token) has(r role) bool { return t.role&r != 0 }

func (t token) isSign(signs string) bool {
	return t.class == sign && strings.IndexByte(signs, t.sign) >= 0
}

// is reports whether the token is one of these words.
func (t token) is(words ...string) bool { return slices.Contains(words, t.text) }

type tokens []token

// at returns token i, or one of class none.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) roles() (all role) {
	for _, t := range ts {
		all |= t.role
	}
	return all
}

// direction returns that of a name, an arrow or a single letter.
func (t token) direction() byte {
	if t.class == letters {
		return letterOf[t.text[0]]
	}
	return t.sign
}
