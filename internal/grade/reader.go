package grade

import (
	"bytes"

	"github.com/tidwall/gjson"
)

// textOf returns the text of a JSON string, and any other JSON value as it is.
func textOf(value []byte) []byte {
	if len(value) < 2 || value[0] != '"' {
		return value
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	return []byte(gjson.ParseBytes(value).Str)
}

// A reader finds the answer in a text. It never picks moves out of prose: a
// passage is moves from end to end or not at all, as a guess could turn a right
// answer into a wrong one.
type reader struct{ scanner scanner }

// read returns the steps of the answer, which are good until the next call, or
// reports that it denies there is a solution.
func (r *reader) read(text []byte) (steps []step, denied, ok bool) {
	code, onwards, fenced := lastFence(text)
	if !fenced {
		code, onwards = text, text
	}
	if steps, denied, ok = r.readWhole(code); ok {
		return steps, denied, true
	}
	if first, rest, _ := bytes.Cut(code, []byte("\n")); fenced && isLanguageTag(first) {
		if steps, denied, ok = r.readWhole(rest); ok {
			return steps, denied, true
		}
	}
	if passage, marked := markedAnswer(code); marked {
		if steps, denied, ok = r.readWhole(passage); ok {
			return steps, denied, true
		}
	}
	denied = deniesSolution(onwards)
	return nil, denied, denied
}

// readWhole reads a passage that holds only moves, or only -1.
func (r *reader) readWhole(passage []byte) (steps []step, denied, ok bool) {
	if steps, ok = r.scanner.scan(passage); ok && len(steps) > 0 {
		return steps, false, true
	}
	switch string(bytes.Trim(passage, " \t\r\n[]\"'`*.")) {
	case "-1", "-1.0":
		return nil, true, true
	case "":
		return nil, false, true
	}
	return nil, false, false
}

// isLanguageTag reports whether the rest of a fence's opening line is a name such as "json".
func isLanguageTag(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && isLetter(line[0]) && !bytes.ContainsAny(line, " ,:") && !deniesSolution(line)
}

// lastFence returns what the last code fence holds, and the text from there on.
// A fence that is never closed runs to the end.
func lastFence(text []byte) (code, onwards []byte, found bool) {
	fence := []byte("```")
	for {
		_, opened, ok := bytes.Cut(text, fence)
		if !ok {
			return code, onwards, found
		}
		onwards, found = bytes.TrimLeft(opened, "`"), true
		code, text, _ = bytes.Cut(onwards, fence)
		text = bytes.TrimLeft(text, "`")
	}
}

// answerMarks are the ways in which models are asked to set their answer apart.
var answerMarks = []struct{ open, close string }{
	{"<answer>", "</answer>"},
	{`\boxed{`, "}"},
	{"answer:", "\n\n"},
	{"answer is", "\n\n"},
	{"solution:", "\n\n"},
}

// markedAnswer returns the passage after the last of the answerMarks.
func markedAnswer(text []byte) (passage []byte, found bool) {
	rest, end := bytes.ToLower(text), ""
	for _, mark := range answerMarks {
		for open := []byte(mark.open); bytes.Contains(rest, open); end = mark.close {
			_, rest, _ = bytes.Cut(rest, open)
		}
	}
	passage, _, _ = bytes.Cut(bytes.TrimLeft(rest, ":* \t\r\n"), []byte(end))
	return passage, len(passage) > 0
}
