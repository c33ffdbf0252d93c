package reply

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The texts of tokens that are no words of any language.
const (
	minusOne   = "-1" // by which programs say that there is no solution
	openingTag = "<>" // <answer>
	closingTag = "</>"
)

// signs maps punctuation to the sign that the rules know it by.
var signs = map[rune]byte{
	',': ',', '，': ',', '、': ',', ';': ';', '；': ';', ':': ':', '：': ':', '=': '=', '(': '(', '（': '(', ')': ')', '）': ')',
	'[': '[', '|': '|', '/': '/', '–': '-', '—': '-', '•': '-', '!': '.', '。': '.', '！': '.', '?': '?', '？': '?', '…': ellipsis[0],
}

var asciiArrows = strings.NewReplacer("^", "↑", "v", "↓", "<", "←", ">", "→")

// withArrows redraws "^ > v" as arrows, if a line or its label has nothing else. Elsewhere they are tags, quotes or powers.
func withArrows(line string) string {
	words := strings.TrimRight(line, "^v<> ,`*\r")
	if drawn := line[len(words):]; strings.ContainsAny(drawn, "^v") && (words == "" || strings.HasSuffix(words, ":")) {
		return words + asciiArrows.Replace(drawn)
	}
	return line
}

// symbol reads a character, just passed, that is no letter, digit or space.
func (l *lexer) symbol(c rune) {
	switch {
	case (c == '-' || c == '=') && l.startsWith(">"):
		l.rest = l.rest[1:]
		l.emitSign('>')
	case signs[c] != 0:
		l.emitSign(signs[c])
	case arrows[c] != 0:
		l.emit(arrow).sign = arrows[c]
	case c == ']' && len(l.tokens) > 0:
		l.tokens.last().closes, l.tight = l.tokens.last().closes+1, false
	case c == '-' || c == '−':
		l.dash()
	case c == '.':
		l.dot()
	case c == '*' && l.startsWith("*"): // emphasis
		l.rest, l.tight = strings.TrimLeft(l.rest, "*"), false
	case strings.ContainsRune("*×^", c) && l.multiplies():
		l.multiplier()
	case (c == '*' || c == '+') && len(l.tokens) == 0 && l.startsWith(" "): // a bullet
		l.emitSign('-')
	case c == '_' && !l.tight && !startsWithAlphanumeric(l.rest) && !l.startsWith("_"): // a blank, which is tile 0
		l.emit(number)
	case c == '\\':
		l.latex()
	case c == '<':
		l.tag()
	case c == utf8.RuneError: // what was there is unknown, so it parts the moves around it
		l.emitWord("?")
	default:
		l.tight = false
	}
}

// dash tells a minus sign from the dashes of "2-1-3" and "U - L".
func (l *lexer) dash() {
	if !startsWithDigit(l.rest) || l.tight && l.tokens.last().class != sign {
		l.emitSign('-')
		return
	}
	l.emitWord("-" + l.take(isAlphanumeric))
	l.rest = strings.TrimPrefix(l.rest, ".0")
}

func (l *lexer) dot() {
	switch {
	case l.startsWith("."):
		l.rest = strings.TrimLeft(l.rest, ".")
		l.emitSign(ellipsis[0])
	case startsWithAlphanumeric(l.rest) && l.tokens.last().class != number: // "U.L.D", but not "1.Up"
		l.emitSign('/')
	default:
		l.emitSign('.')
	}
}

// latex reads a command. Most only set type.
func (l *lexer) latex() {
	l.tight = false
	switch command := strings.ToLower(l.take(unicode.IsLetter)); {
	case command == "" && strings.IndexAny(l.rest[:min(len(l.rest), 1)], ",;!()[]") == 0: // a space or a bracket of a formula
		l.rest = l.rest[1:]
	case command == "boxed":
		l.emitWord(command)
		l.emitSign(':')
	case command == "times" && l.multiplies():
		l.multiplier()
	case strings.HasSuffix(command, "dots"):
		l.emitSign(ellipsis[0])
	case lexicon[command].class == arrow:
		l.emitWord(command)
	}
}

// tag reads <answer> as "answer:" and </answer> as a full stop, and drops other tags. <up> is none.
func (l *lexer) tag() {
	const longest = 24
	l.tight = false
	inside, _, closed := strings.Cut(l.rest[:min(len(l.rest), longest)], ">")
	label, closing := strings.CutPrefix(strings.ToLower(inside), "/")
	if !closed || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz_") != "" || isLetters(label) || lexicon[label].class == name {
		return
	}
	l.rest = l.rest[len(inside)+1:]
	lastWord := label[strings.LastIndexByte(label, '_')+1:]
	switch {
	case lexicon[lastWord].role&(answerNoun|movesNoun) == 0:
	case closing:
		l.emitSign('.')
		l.tokens.last().text = closingTag
	default:
		l.emitWord(openingTag).role = answerNoun | finalNoun
		l.emitSign(':')
	}
}
