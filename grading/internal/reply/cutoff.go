package reply

import "strings"

// A progress is how far a reply has come with its answer. Thinking whose tags are in the
// prompt may be cut off at any full stop, and then only its progress shows that it is not done.
type progress uint8

const (
	stated    progress = iota // the last sentence gave the answer
	working                   // the writer has gone on to check it, or to think again
	confirmed                 // and has found that it holds
)

// noteProgress takes in a sentence, which has offered moves or not.
func (p *parser) noteProgress(s *sentence, offered bool) {
	p.musing = p.musing || p.offers == s.runs && s.startsLine && s.at(0).has(musing)
	announces := s.has(intending) && s.has(review|trial|rethinking|knowing) && !s.has(farewell) && !s.hasWord("you") // "let me check that"
	switch {
	case p.choice.fresh && (!p.musing || p.choice.rank == declared || s.marker != unmarked):
		p.progress = stated
	case announces && !offered, s.span(0, 2).has(musing), s.isQuestion() && s.has(copula) && !s.hasWord("you"): // "is that right?"
		p.progress = working
	case s.has(confirming) && !s.has(supposing|unsure|unfinished|intending) && !s.isQuestion(), s.has(farewell):
		p.progress = confirmed
	case p.musing && (p.progress == stated || p.choice.fresh):
		p.progress = working
	}
	p.choice.titled = p.choice.titled && (offered || !announces && (s.marker != numeral || !p.numbered.titled))
	p.choice.fresh, p.cutOff = false, s.breaksOff(offered, p.choice.rank)
}

// breaksOff reports whether a sentence stops in its middle.
func (s *sentence) breaksOff(offered bool, standing rank) bool {
	const fewestWords = 4 // a shorter line without a stop is a label or a greeting
	last, before := s.last(), s.at(len(s.tokens)-2)
	switch {
	case s.stop.class != none, s.has(farewell):
		return false
	case last.class == none, last.has(dangling), last.isSign(ellipsis + ","): // "3.", "and then"
		return true
	case offered && !s.tokens[s.end:].has(conjunction): // its last clause has the offer
		return standing == tried && s.end < len(s.tokens)
	case last.isSign(":(-"):
		return !s.inTable && s.roles != 0
	case s.marker != unmarked:
		return s.at(0).has(motion) && s.at(1).class != none // a step without its move
	}
	isFigure := last.class == number && (before.isSign(":=") || before.has(copula)) // "the number of moves is 5"
	return !s.indented && (s.lead.words >= fewestWords || s.at(0).has(dangling)) && !isFigure && !last.isSign(")") && last.closes == 0
}

// endsOpen reports whether the last paragraph of a text leaves a bracket or an answer's tag open.
// Brackets between quotation marks do not count, since a JSON string may hold any text.
func endsOpen(text string) bool {
	text = strings.TrimSpace(text)
	depth, outer, quoted, start := 0, 0, false, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(', c == '[', c == '{':
			depth++
		case c == ')', c == ']', c == '}':
			depth = max(depth-1, 0)
		case c == '\n' && text[i-1] == '\n':
			depth, quoted, start = 0, false, i
		case c != '"', i > 0 && text[i-1] == '\\':
		case quoted:
			depth, quoted = outer, false
		default:
			outer, quoted = depth, true
		}
	}
	return depth > 0 || strings.Count(text[start:], "<answer>") > strings.Count(text[start:], "</answer>")
}
