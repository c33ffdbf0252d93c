package reply

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mostTokens bounds the memory of a line. A longer one is read as several.
const mostTokens = 1 << 17

// contractions spells them out, so that "isn't" is "is not" and "I'd" has no move.
var contractions = strings.NewReplacer(
	"an't", "an not", "an’t", "an not", "annot", "an not", "n't", " not", "n’t", " not",
	"'s ", " is ", "’s ", " is ", "'d ", " ", "’d ", " ", "'ll ", " ", "’ll ", " ", "e.g.", "example",
)

// A lexer splits a line into tokens, and drops emphasis and other markup.
type lexer struct {
	rest   string
	tokens tokens
	tight  bool // no space has come since the last token
}

// lex returns the tokens of a line, which are good until the next call, and
// what is left of a very long one.
func (l *lexer) lex(line string) (tokens, string) {
	if containsAny(line, "'", "’", "annot", "e.g.") { // which is much quicker to see than to replace
		line = contractions.Replace(line)
	}
	*l = lexer{rest: withArrows(line), tokens: l.tokens[:0]}
	for l.rest != "" && len(l.tokens) < mostTokens {
		switch c, size := utf8.DecodeRuneInString(l.rest); {
		case unicode.IsSpace(c):
			l.rest, l.tight = l.rest[size:], false
		case isDigit(c):
			l.number()
		case unicode.IsLetter(c):
			l.word(c)
		default:
			l.rest = l.rest[size:]
			l.symbol(c)
		}
	}
	return l.tokens, l.rest
}

// emit appends a token of a class, for the caller to fill in.
func (l *lexer) emit(c class) *token {
	l.tokens = append(l.tokens, token{})
	t := &l.tokens[len(l.tokens)-1]
	t.class, t.tight, l.tight = c, l.tight, true
	return t
}

func (l *lexer) emitSign(c byte) { l.emit(sign).sign = c }

func (l *lexer) emitWord(text string) *token {
	t := l.emit(word)
	t.text, t.meaning = text, lexicon[text]
	t.class = cmp.Or(t.class, word)
	return t
}

func (l *lexer) startsWith(prefix string) bool { return strings.HasPrefix(l.rest, prefix) }

func (l *lexer) take(fits func(rune) bool) string {
	taken := l.rest
	l.rest = strings.TrimLeftFunc(l.rest, fits)
	return taken[:len(taken)-len(l.rest)]
}

func (l *lexer) digits() int32 {
	n, err := strconv.Atoi(l.take(isDigit))
	if err != nil || n >= 1e9 {
		return -1
	}
	return int32(n)
}

func (l *lexer) number() {
	before, n := l.tokens.last(), l.digits()
	switch {
	case l.tight && before.isMove() && before.class != arrow: // R2
		l.emit(multiplier).n = n
	case l.startsWith(".") && startsWithDigit(l.rest[1:]):
		l.rest = l.rest[1:]
		l.digits()
		l.emitWord("fraction")
	case l.startsWith("x") && !startsWithAlphanumeric(l.rest[1:]), l.startsWith("×") && !startsWithDigit(l.rest[len("×"):]): // 2x
		_, size := utf8.DecodeRuneInString(l.rest)
		l.rest = l.rest[size:]
		l.emit(multiplier).n = n
	case startsWithAlphanumeric(l.rest), l.startsWith("×"): // 3x3, 2nd, 2R3U
		l.take(func(c rune) bool { return isAlphanumeric(c) || c == '×' })
		l.emitWord("alphanumeric")
	default:
		l.emit(number).n = n
	}
}

// multiplies reports whether the sign just passed stands between a move and its count: "up x 2", "up (x2)", "U^{2}".
func (l *lexer) multiplies() bool {
	move := len(l.tokens) - 1
	if l.tokens.last().isSign("(") {
		move--
	}
	return l.tokens.at(move).isMove() && startsWithDigit(strings.TrimLeft(l.rest[:min(len(l.rest), 2)], " {"))
}

func (l *lexer) multiplier() {
	l.rest = strings.TrimLeft(l.rest, " {")
	l.emit(multiplier).n = l.digits()
}

func (l *lexer) word(first rune) {
	const latinEnd = 0x250 // a script without spaces ends where Latin letters start
	start := l.rest
	written := l.take(func(c rune) bool { return unicode.IsLetter(c) && (c < latinEnd) == (first < latinEnd) })
	if last := len(written) - 1; last > 0 && startsWithDigit(l.rest) && strings.EqualFold(written[last:], "x") {
		written, l.rest = written[:last], start[last:] // Lx4
	}
	if isLetters(written) {
		t := l.emit(letters)
		t.text, t.small, t.sign = written, !strings.ContainsAny(written, "DLRU"), letterOf[written[0]]
		return
	}
	switch text, before := strings.ToLower(written), l.tokens.last(); {
	case before.has(startsIdiom) && lexicon[before.text+"_"+text].role != 0:
		before.text += "_" + text
		before.role, l.tight = lexicon[before.text].role, true
	case text == "x" && l.multiplies():
		l.multiplier()
	default:
		t := l.emitWord(text)
		t.small = text == written
		if letterOf[written[0]] != 0 && (len(written) == 1 || !t.small && strings.Trim(written, "NESW") == "") { // "NEW", but not "new"
			t.class = compass
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func isDigit(c rune) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c rune) bool { return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func startsWithDigit(text string) bool        { return text != "" && isDigit(rune(text[0])) }
func startsWithAlphanumeric(text string) bool { return text != "" && isAlphanumeric(rune(text[0])) }
