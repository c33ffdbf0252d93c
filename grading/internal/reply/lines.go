package reply

import "strings"

// A parser holds what one reply has said so far.
type parser struct {
	*Reader
	choice choice
	offers int // how many have been made
	// heading is the lead of a line that announced what comes next.
	heading  lead
	numbered numberedList
	chain    chain
	inFence  bool
	inTable  bool // under the header of a table of moves
	progress progress
	musing   bool // the reply was thinking aloud before it made any offer
	cutOff   bool // the last sentence stops in the middle
}

const fence = "```"

func (p *parser) consider(o offer) {
	p.offers++
	p.choice.consider(o)
}

func (p *parser) readLines(text string) {
	// Text before these offsets has been found to be no JSON and no board.
	var notJSON, notBoard int
	for at := 0; at < len(text); {
		var size, scanned int
		offers := p.offers
		if at >= notJSON {
			size, scanned = p.readJSON(text[at:])
			notJSON = at + scanned
		}
		if size == 0 && at >= notBoard && !p.inTable {
			size, scanned = measureBoard(text[at:])
			notBoard = at + scanned
		}
		if size > 0 { // it is whole, and is what a heading announced
			if p.offers == offers && p.heading.has(finalNoun) && !p.choice.labelled {
				p.choice = choice{} // a board is no answer, and neither are the steps before it
			}
			p.heading, p.cutOff, p.progress = lead{}, false, confirmed
		} else {
			size = p.readLine(text[at:])
		}
		at += size
	}
}

// readLine reads up to the end of a line or past a fence, and returns how far that was.
func (p *parser) readLine(text string) int {
	size := 0
	for size < len(text) && text[size] != '\n' && (text[size] != fence[0] || !strings.HasPrefix(text[size:], fence)) {
		size++
	}
	line, rest := text[:size], text[size:]
	atFence := strings.HasPrefix(rest, fence)
	if strings.TrimSpace(line) == "" && !atFence {
		p.chain.spaced, p.numbered.spaced, p.inTable = true, true, false
	}
	indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
	for line != "" {
		var ts tokens
		ts, line = p.lexer.lex(line)
		p.readTokens(ts, indented)
	}
	if !atFence {
		return min(size+1, len(text))
	}
	return len(text) - len(p.passFence(strings.TrimLeft(rest, "`")))
}

// passFence enters or leaves a code fence, which labels what it holds, and returns the text after its language tag.
func (p *parser) passFence(text string) string {
	const longestTag = 16
	p.inFence, p.cutOff = !p.inFence, false
	if p.chain.style != loneMoves { // between which fences hold boards
		p.chain.close()
	}
	if !p.inFence {
		p.heading = lead{}
		return text
	}
	p.heading.enclosed = true
	tag, _, ended := strings.Cut(text[:min(len(text), longestTag)], "\n")
	if ts, _ := p.lexer.lex(tag); ended && len(ts) == 1 && ts[0].class == word && ts.denial() < 0 {
		return text[len(tag)+1:]
	}
	return text
}

// readTokens splits a line into sentences and the items of lists.
func (p *parser) readTokens(ts tokens, indented bool) {
	if len(ts) == 0 {
		return
	}
	p.inTable = ts[0].isSign("|") && (p.inTable || ts.isTableHeader())
	if p.numbered.spaced && !indented && p.numbered.filled { // an item that waits for its move goes on
		p.numbered.inItem = false
	}
	p.numbered.spaced = false
	for first := true; len(ts) > 0; first = false {
		s := sentence{startsLine: first, indented: indented, stop: &noToken}
		ts = ts[p.readMarker(ts, &s):]
		end := p.sentenceEnd(ts)
		s.tokens, ts = ts[:end], ts[end:]
		if ts.at(0).isSign(".?") {
			s.stop = &ts[0]
			for ts.at(0).isSign(".?)") {
				ts = ts[1:]
			}
		}
		s.roles, s.endsLine = s.tokens.roles(), len(ts) == 0
		p.readSentence(&s)
	}
}

// isTableHeader reports whether a row names a column of moves: "| Step | Move |".
func (ts tokens) isTableHeader() bool {
	return (ts.has(motion) || ts.at(1).has(itemNoun)) && !ts.hasClass(number) && !ts.hasMove()
}

// sentenceEnd returns how many tokens come before a stop or the next item of a list, or up to an ellipsis.
func (p *parser) sentenceEnd(ts tokens) int {
	for i := range ts {
		switch {
		case ts[i].isSign(ellipsis):
			return i + 1
		case ts[i].isSign(".?"), i > 0 && p.numbered.inItem && p.numbered.continuesAt(ts, i):
			return i
		}
	}
	return len(ts)
}
