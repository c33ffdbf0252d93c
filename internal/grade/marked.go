package grade

import (
	"bytes"
	"regexp"
	"slices"
)

const boxed = `\boxed{`

// answerMarks are the ways in which models are asked to set their answer apart.
var answerMarks = []string{"<answer>", "<solution>", "<moves>", boxed, "answer:", "answer**:", "answer is", "solution:", "solution is:"}

var (
	// trimmings are LaTeX's markup, and a note of the length.
	trimmings = regexp.MustCompile(`\\(text(tt|bf)?|math(rm|tt|bf)|to|rightarrow|quad)\b|\\[ ,;]|\(\d+ (move|step)s?\)`)
	listItem  = regexp.MustCompile(`^\W*(step |move )?\d+[.):]\D|^\s*- `)
)

// markedAnswer returns the passage after the last of the answerMarks, if there is one.
func (r *reader) markedAnswer(text []byte) []byte {
	rest, last := bytes.ToLower(text), ""
	for _, mark := range answerMarks {
		if at := bytes.LastIndex(rest, []byte(mark)); at >= 0 {
			rest, last = rest[at+len(mark):], mark
		}
	}
	if last == "" {
		return nil
	}
	rest = trimmings.ReplaceAll(bytes.TrimLeft(rest, ":* \t\r\n"), []byte(" "))
	if last == boxed {
		return insideBraces(rest)
	}
	rest, _, _ = bytes.Cut(rest, []byte("</"))
	if rest, _, _ = bytes.Cut(rest, []byte("```")); last[0] == '<' {
		return rest
	}
	return r.leadingLines(rest)
}

// insideBraces returns the text up to the brace that closes an open one.
func insideBraces(text []byte) []byte {
	depth := 1
	for i, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return text[:i]
			}
		}
	}
	return text
}

// leadingLines finds the end of an answer that no mark closes: that of its
// paragraph or list, or a line of prose. It returns nil if the moves may go on there.
func (r *reader) leadingLines(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\r"), nil)
	end, gap := 0, false
	isList := listItem.Match(text)
	for line := range bytes.Lines(text) {
		empty := len(bytes.TrimSpace(line)) == 0
		if gap && !empty && (!isList || !listItem.Match(line)) {
			break
		}
		end, gap = end+len(line), empty
	}
	text = text[:end]
	if _, ok := r.scanner.scan(text); ok {
		return text
	}
	prose := bytes.LastIndexByte(text[:end-len(r.scanner.rest)], '\n')
	if prose < 0 {
		first, _, _ := bytes.Cut(text, []byte("\n")) // it may be -1
		return first
	}
	isMove := func(word string) bool { return allMoves([]byte(word)) || slices.Contains(directions, word) }
	if slices.ContainsFunc(wordsOf(string(text[prose:])), isMove) || namesTiles(r.scanner.steps) && bytes.ContainsAny(text[prose:], "123456789") {
		return nil
	}
	return text[:prose]
}
