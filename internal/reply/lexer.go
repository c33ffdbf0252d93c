package reply

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mostTokens bounds the memory of a line. A longer one is read as several.
const mostTokens = 1 << 17

var asciiArrows = strings.NewReplacer("^", "↑", "v", "↓", "<", "←", ">", "→")

// A lexer splits a line into tokens, and drops emphasis and other markup.
type lexer struct {
	rest   string
	tokens tokens
	tight  bool
}

// lex returns the tokens of a line, which are good until the next call, and
// what is left of a very long one.
func (l *lexer) lex(line string) (tokens, string) {
	*l = lexer{rest: line, tokens: l.tokens[:0]}
	// Signs that elsewhere are tags, quotes or powers are arrows if a line ends in nothing else.
	words := strings.TrimRight(line, "^v<> ,`*\r")
	if drawn := line[len(words):]; strings.ContainsAny(drawn, "^v") && (words == "" || strings.HasSuffix(words, ":")) {
		l.rest = words + asciiArrows.Replace(drawn)
	}
	for l.rest != "" && len(l.tokens) < mostTokens {
		switch c, size := utf8.DecodeRuneInString(l.rest); {
		case isDigit(l.rest[0]):
			l.number()
		case unicode.IsLetter(c):
			l.word()
		case unicode.IsSpace(c):
			l.rest, l.tight = l.rest[size:], false
		default:
			l.rest = l.rest[size:]
			l.symbol(c, size)
		}
	}
	return l.tokens, l.rest
}

func (l *lexer) emit(t token) {
	t.tight, l.tight = l.tight, true
	l.tokens = append(l.tokens, t)
}

func (l *lexer) emitWord(text string) { l.emit(token{class: word, text: text, role: roles[text]}) }
func (l *lexer) emitSign(c byte)      { l.emit(token{class: sign, sign: c}) }
func (l *lexer) last() token          { return l.tokens.at(len(l.tokens) - 1) }

func (l *lexer) skip(prefix string) (found bool) {
	l.rest, found = strings.CutPrefix(l.rest, prefix)
	return found
}

func (l *lexer) take(fits func(rune) bool) string {
	rest := strings.TrimLeftFunc(l.rest, fits)
	taken := l.rest[:len(l.rest)-len(rest)]
	l.rest = rest
	return taken
}

func (l *lexer) digits() int32 {
	digits := l.take(func(c rune) bool { return '0' <= c && c <= '9' })
	if len(digits) > 9 {
		return -1
	}
	n, _ := strconv.Atoi(digits) // nine digits always fit
	return int32(n)
}

func (l *lexer) number() {
	afterMove, n := l.tight && l.last().isMove() && l.last().class != arrow, l.digits()
	switch {
	case afterMove:
		l.emit(token{class: multiplier, n: n})
	case strings.HasPrefix(l.rest, ".") && startsWithDigit(l.rest[1:]):
		l.rest = l.rest[1:]
		l.digits()
		l.emitWord("fraction")
	case !startsWithAlphanumeric(l.rest[min(1, len(l.rest)):]) && l.skip("x"), l.skip("×") && !startsWithDigit(l.rest):
		l.emit(token{class: multiplier, n: n})
	case startsWithAlphanumeric(l.rest): // 3x3, 2nd, 2R3U
		l.take(func(c rune) bool { return c < utf8.RuneSelf && startsWithAlphanumeric(string(c)) })
		l.emitWord("alphanumeric")
	default:
		l.emit(token{class: number, n: n})
	}
}

// times reads the number after a sign of multiplication, if one follows a move.
func (l *lexer) times() bool {
	count := strings.TrimLeft(l.rest[:min(len(l.rest), 2)], " {")
	afterMove := l.last().isMove() || l.last().isSign("(") && l.tokens.at(len(l.tokens)-2).isMove()
	if !afterMove || !startsWithDigit(count) {
		return false
	}
	l.rest = strings.TrimLeft(l.rest, " {")
	l.emit(token{class: multiplier, n: l.digits()})
	return true
}

func (l *lexer) word() {
	if l.skip("e.g.") || l.skip("E.g.") {
		l.emitWord("example")
		return
	}
	// A script without spaces ends where Latin letters start.
	first, _ := utf8.DecodeRuneInString(l.rest)
	start := l.rest
	written := l.take(func(c rune) bool { return unicode.IsLetter(c) && (c < 0x250) == (first < 0x250) })
	if last := len(written) - 1; last > 0 && written[last]|' ' == 'x' && startsWithDigit(l.rest) {
		written, l.rest = written[:last], start[last:] // Lx4
	}
	text := strings.ToLower(written)
	t := token{class: word, text: text, role: roles[text], small: text == written}
	switch {
	case l.contraction(text), text == "x" && l.times():
		return
	case text == "cannot":
		l.emitWord("can")
		l.emitWord("not")
		return
	case text == "twice":
		t.class, t.n = multiplier, 2
	case text == "thrice":
		t.class, t.n = multiplier, 3
	case directionWords[text] != 0:
		t.class, t.sign = name, directionWords[text]
	case isLetters(text):
		t.class = letters
	case spelledIn(&compassOf, text) && (len(text) == 1 || written == strings.ToUpper(text)):
		t.class = compass
	}
	l.emit(t)
}

// contraction spells out the word before an apostrophe, so that "isn't" is "is not" and "I'd" has no move.
func (l *lexer) contraction(stem string) bool {
	for _, apostrophe := range [...]string{"'", "’"} {
		if after, found := strings.CutPrefix(l.rest, apostrophe); found && startsWithAlphanumeric(after) {
			l.rest = after
			switch strings.ToLower(l.take(unicode.IsLetter)) {
			case "t":
				if stem != "can" {
					stem = strings.TrimSuffix(stem, "n")
				}
				l.emitWord(stem)
				l.emitWord("not")
			case "s":
				l.emitWord(stem)
				l.emitWord("is")
			default:
				l.emitWord(stem)
			}
			return true
		}
	}
	return false
}

// signs maps punctuation to the sign that the rules know it by.
var signs = map[rune]byte{
	',': ',', '，': ',', '、': ',', ';': ';', '；': ';', ':': ':', '：': ':', '=': '=', '(': '(', '（': '(', ')': ')', '）': ')',
	'[': '[', '|': '|', '/': '/', '–': '-', '—': '-', '•': '-', '!': '.', '。': '.', '！': '.', '?': '?', '？': '?', '…': ellipsis,
}

func (l *lexer) symbol(c rune, size int) {
	switch {
	case arrows[c] != 0:
		l.emit(token{class: arrow, sign: arrows[c]})
	case (c == '-' || c == '=') && l.skip(">"):
		l.emitSign('>')
	case c == '-' || c == '−':
		l.dash()
	case c == '.':
		l.dot()
	case c == '*' && strings.HasPrefix(l.rest, "*"):
		l.take(func(c rune) bool { return c == '*' })
		l.tight = false
	case (c == '*' || c == '×' || c == '^') && l.times():
	case (c == '*' || c == '+') && len(l.tokens) == 0 && strings.HasPrefix(l.rest, " "):
		l.emitSign('-')
	case c == '_' && !l.tight && !startsWithAlphanumeric(l.rest) && !strings.HasPrefix(l.rest, "_"):
		l.emit(token{class: number}) // a blank
	case c == '\\':
		l.command()
	case c == '<':
		l.tag()
	case c == utf8.RuneError && size == 1:
		l.emitWord("?")
	case signs[c] != 0:
		l.emitSign(signs[c])
	default:
		l.tight = false
	}
}

func (l *lexer) dash() {
	if last := l.last(); !startsWithDigit(l.rest) || l.tight && last.class != sign {
		l.emitSign('-')
		return
	}
	n := l.digits()
	l.skip(".0")
	if n == 1 && !startsWithAlphanumeric(l.rest) {
		l.emitWord(minusOne)
	} else {
		l.emitWord("negative")
	}
}

// minusOne is the word by which programs say that there is no solution.
const minusOne = "-1"

func (l *lexer) dot() {
	switch {
	case l.take(func(c rune) bool { return c == '.' }) != "":
		l.emitSign(ellipsis)
	case startsWithAlphanumeric(l.rest) && l.last().class != number:
		l.emitSign('/') // U.L.D
	default:
		l.emitSign('.')
	}
}

// command reads one of LaTeX. Most only set type.
func (l *lexer) command() {
	l.tight = false
	switch command := strings.ToLower(l.take(unicode.IsLetter)); {
	case command == "":
		_ = l.skip(",") || l.skip(";") || l.skip("!") || l.skip("(") || l.skip(")") || l.skip("[")
	case command == "boxed":
		l.emitWord(command)
		l.emitSign(':')
	case command == "times":
		l.times()
	case command == "dots", command == "ldots", command == "cdots":
		l.emitSign(ellipsis)
	case latexArrows[command] != 0:
		l.emit(token{class: arrow, sign: latexArrows[command]})
	}
}

// tag reads <answer> as "answer:" and </answer> as a full stop, and drops other tags.
func (l *lexer) tag() {
	const longest = 24
	l.tight = false
	inside, _, closed := strings.Cut(l.rest[:min(len(l.rest), longest)], ">")
	label, closing := strings.CutPrefix(strings.ToLower(inside), "/")
	if !closed || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz_") != "" || isLetters(label) || directionWords[label] != 0 {
		return
	}
	l.rest = l.rest[len(inside)+1:]
	switch isLabel := roles[label[strings.LastIndexByte(label, '_')+1:]]&(answerNoun|movesNoun) != 0; {
	case isLabel && closing:
		l.emit(token{class: sign, sign: '.', text: closingTag})
	case isLabel:
		l.emit(token{class: word, text: openingTag, role: answerNoun})
		l.emitSign(':')
	}
}

// The texts of the tokens that the tags around an answer become.
const (
	openingTag = "<>"
	closingTag = "</>"
)

func isDigit(c byte) bool              { return '0' <= c && c <= '9' }
func startsWithDigit(text string) bool { return text != "" && isDigit(text[0]) }

func startsWithAlphanumeric(text string) bool {
	return text != "" && (isDigit(text[0]) || 'a' <= text[0]|' ' && text[0]|' ' <= 'z')
}
