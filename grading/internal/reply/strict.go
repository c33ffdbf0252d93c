package reply

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A pattern is compiled when it is first used, since most commands read no reply.
type pattern func() *regexp.Regexp

func compile(text string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var answerLine = compile(`(?i)^[\s*#]*(?:final )?answer\**:`)

// Strict returns the answer that a reply ends with, after any thinking: a last line that
// starts with "Answer:", <answer> tags, \boxed{}, or else the whole reply. That must be
// nothing but moves, "unsolvable" or "none". Its Steps are good until the next call.
func (r *Reader) Strict(text string) Answer {
	if isLetters(text) || text == minusOne {
		return r.plain(text)
	}
	before, answer := splitEnding(strings.TrimSpace(withoutThinking(text)))
	if isHedged(before) || endsOpen(answer) {
		return Answer{}
	}
	ts, rest := r.lexer.lex(answer)
	if ts.last().isSign(".") {
		ts = ts[:len(ts)-1]
	}
	listed := ts.at(0).isSign("[")
	if listed {
		ts = ts[1:]
	}
	switch {
	case len(ts) == 1 && ts[0].is("unsolvable", minusOne):
		return Answer{Kind: Denial}
	case len(ts) == 1 && ts[0].is("none"), len(ts) == 0 && listed:
		return Answer{Kind: Moves}
	case rest != "", !ts.startsRun(0), slices.ContainsFunc(ts, isProse):
		return Answer{}
	}
	if moves := ts.readRun(0, false); moves.end == len(ts) && !moves.garbled && !moves.notMoves && !moves.paired {
		return Answer{Kind: Moves, Steps: moves.steps}
	}
	return Answer{}
}

// isHedged reports whether a text ends by putting what follows beside another answer.
func isHedged(before string) bool {
	before = strings.TrimRightFunc(before, func(c rune) bool { return !isAlphanumeric(c) })
	last := before[len(strings.TrimRightFunc(before, isAlphanumeric)):]
	return strings.EqualFold(last, "or") || strings.EqualFold(last, "alternatively")
}

func isProse(t token) bool { return t.class == word || t.class == sign && !t.isSign(",>") }

// splitEnding returns what the tags, box or "Answer:" line at the end of a text hold, and
// what comes before them. A text with no such ending is all answer.
func splitEnding(text string) (before, answer string) {
	for _, pair := range [][2]string{{"<answer>", "</answer>"}, {`\boxed{`, "}"}} {
		inside, closed := strings.CutSuffix(strings.TrimRight(text, " \r\n.*$\\])"), pair[1])
		if at := strings.LastIndex(inside, pair[0]); closed && at >= 0 {
			return inside[:at], inside[at+len(pair[0]):]
		}
	}
	line := strings.LastIndexByte(text, '\n') + 1
	if label := answerLine().FindString(text[line:]); label != "" {
		return text[:line], text[line+len(label):]
	}
	return "", text
}
