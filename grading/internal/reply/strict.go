package reply

import (
	"slices"
	"strings"
)

// Strict returns the answer that a reply ends with, after any thinking: a last line that
// starts with "Answer:", <answer> tags, \boxed{}, or else the whole reply. That must be
// nothing but moves, "unsolvable" or "none".
func (r *Reader) Strict(text string) Answer { return r.readEnding(splitEnding(withoutThinking(text))) }

func (r *Reader) readEnding(before, answer string) Answer {
	switch {
	case isHedged(before):
		return Answer{}
	case isLetters(answer):
		return Answer{Kind: Moves, Letters: answer}
	case endsOpen(answer):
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
	if moves := ts.readRun(0, false, make([]Step, 0, len(ts))); moves.end == len(ts) && !moves.garbled && !moves.notMoves && !moves.paired {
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
	text = strings.TrimSpace(text)
	bare := strings.TrimRight(text, " \r\n.*$\\])")
	for _, pair := range [][2]string{{"<answer>", "</answer>"}, {`\boxed{`, "}"}} {
		if inside, closed := strings.CutSuffix(bare, pair[1]); closed && strings.Contains(inside, pair[0]) {
			at := strings.LastIndex(inside, pair[0])
			return inside[:at], strings.TrimSpace(inside[at+len(pair[0]):])
		}
	}
	line := strings.LastIndexByte(text, '\n') + 1
	label, answer, labelled := strings.Cut(text[line:], ":")
	if label = strings.Trim(label, " \t*#"); labelled && (strings.EqualFold(label, "answer") || strings.EqualFold(label, "final answer")) {
		return text[:line], strings.TrimSpace(answer)
	}
	return "", text
}
