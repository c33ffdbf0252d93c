package reply

import (
	"slices"
	"strings"
)

// A reader holds what one reply has said so far.
type reader struct {
	depth  int
	lexer  lexer
	choice choice
	// heading is the lead of a line that announced what comes next.
	heading  lead
	numbered numberedList
	chain    chain
	fenced   bool // inside a code fence
	table    bool // under the header of a table of moves
	offers   int  // how many have been made
	cutOff   bool // the last sentence stops in the middle
}

const fence = "```"

func (r *reader) readLines(text string) {
	// Text before these offsets has been found to be no JSON and no board.
	var notJSON, notBoard int
	for at := 0; at < len(text); {
		rest, size := text[at:], 0
		if at >= notJSON {
			var scanned int
			size, scanned = r.readJSON(rest)
			notJSON = at + scanned
		}
		if size == 0 && at >= notBoard && !r.table {
			var scanned int
			size, scanned = measureBoard(rest)
			if notBoard = at + scanned; size > 0 {
				r.heading.forget()
				r.cutOff = false
			}
		}
		if size == 0 {
			size = r.readLine(rest)
		}
		at += size
	}
}

// readLine reads up to the end of a line or past a fence, and returns how far that was.
func (r *reader) readLine(text string) int {
	size := 0
	for size < len(text) && text[size] != '\n' && !strings.HasPrefix(text[size:], fence) {
		size++
	}
	line, rest := text[:size], text[size:]
	atFence := strings.HasPrefix(rest, fence)
	if strings.TrimSpace(line) == "" && !atFence {
		r.chain.spaced, r.numbered.spaced, r.table = true, true, false
	}
	for indented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t"); line != ""; {
		var ts tokens
		ts, line = r.lexer.lex(line)
		r.readTokens(ts, indented)
	}
	if !atFence {
		return min(size+1, len(text))
	}
	return len(text) - len(r.passFence(strings.TrimLeft(rest, "`")))
}

// passFence enters or leaves a code fence, which labels what it holds, and returns the text after its language tag.
func (r *reader) passFence(text string) string {
	const longestTag = 16
	r.fenced, r.cutOff = !r.fenced, false
	if r.chain.style != loneMoves {
		r.chain.close()
	}
	if !r.fenced {
		r.heading.forget()
		return text
	}
	r.heading.enclosed = true
	tag, _, ended := strings.Cut(text[:min(len(text), longestTag)], "\n")
	if ts, _ := r.lexer.lex(tag); ended && len(ts) == 1 && ts[0].class == word && !ts[0].is(minusOne) && !ts.deniesAt(0) {
		return text[len(tag)+1:]
	}
	return text
}

// readTokens splits a line into sentences and the items of lists.
func (r *reader) readTokens(ts tokens, indented bool) {
	if len(ts) == 0 {
		return
	}
	row := ts[0].isSign("|")
	header := (ts.roles()&motion != 0 || ts.at(1).is("step")) && !slices.ContainsFunc(ts, func(t token) bool { return t.class == number || t.isMove() })
	r.table = row && (r.table || header)
	if !indented && r.numbered.spaced {
		r.numbered.leave()
	}
	r.numbered.spaced = false
	for first := true; len(ts) > 0; first = false {
		s := sentence{startsLine: first, indented: indented}
		ts = ts[r.readMarker(ts, &s):]
		end := 0
		for end < len(ts) && !ts[end].isSign(".?") && (end == 0 || !r.numbered.continuesAt(ts, end)) {
			if end++; ts[end-1].isSign(string(ellipsis)) {
				break
			}
		}
		s.tokens = ts[:end]
		for ts = ts[end:]; ts.at(0).isSign(".?") || s.stop.class != none && ts.at(0).isSign(")"); ts = ts[1:] {
			if s.stop.class == none {
				s.stop = ts[0]
			}
		}
		s.endsLine = len(ts) == 0
		r.readSentence(&s)
	}
}

// measureBoard returns the size of the picture of a board that a text starts
// with, or 0, and how much of the text it has ruled on.
func measureBoard(text string) (size, scanned int) {
	var numbers numberSet
	rows := 0
	for rest := text; rest != ""; rest = text[scanned:] {
		end := strings.IndexFunc(rest, func(c rune) bool { return !isDrawing(c) })
		if end < 0 {
			end = len(rest)
		} else if rest[end] != '\n' {
			break
		}
		line := strings.TrimSpace(rest[:end])
		if scanned == 0 && isMarbleRow(line) {
			return min(end+1, len(text)), 0
		}
		if line == "" || strings.ContainsAny(line, "R") || startsWithDigit(line) && strings.Contains(line[:min(len(line), 4)], ". ") && !strings.Contains(line, " .") {
			break
		}
		cells := strings.FieldsFunc(line, func(c rune) bool { return !strings.ContainsRune("0123456789_xXB.*", c) })
		for _, cell := range cells {
			n := 0
			for i := 0; i < min(len(cell), 4) && isDigit(cell[i]); i++ {
				n = 10*n + int(cell[i]-'0')
			}
			numbers.add(n)
		}
		if len(cells) > 1 {
			rows++
		}
		scanned = min(scanned+end+1, len(text))
	}
	if rows > 1 && numbers.isBoard() {
		return scanned, scanned
	}
	return 0, scanned
}

func isDrawing(c rune) bool {
	return '0' <= c && c <= '9' || '─' <= c && c <= '◿' && arrows[c] == 0 || strings.ContainsRune(" \t\r|,[]_+-.*#xXROB", c)
}

// isMarbleRow tells "#.R.#" from "R." and from the heading "## R".
func isMarbleRow(line string) bool {
	heading := strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " R") && strings.HasSuffix(line, "R")
	return strings.Trim(line, "#.ROB ") == "" && strings.Count(line, "#")+strings.Count(line, ".") > 1 &&
		!heading && !strings.HasPrefix(line, "R. R")
}
