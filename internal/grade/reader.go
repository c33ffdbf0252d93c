package grade

import (
	"bytes"
	"encoding/json"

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
	if bytes.IndexByte(text, '<') >= 0 {
		if text = reply(text); len(bytes.TrimSpace(text)) == 0 {
			return nil, false, false // the thinking never ended, or nothing came of it
		}
	}
	code, onwards, fenced := lastFence(text)
	if !fenced {
		code, onwards = text, text
	}
	if steps, denied, ok = r.readBlock(code); ok {
		return steps, denied, true
	}
	if first, rest, _ := bytes.Cut(code, []byte("\n")); fenced && isLanguageTag(first) {
		if steps, denied, ok = r.readBlock(rest); ok {
			return steps, denied, true
		}
	}
	if passage := r.markedAnswer(onwards); len(passage) > 0 {
		if steps, denied, ok = r.readWhole(passage); ok {
			return steps, denied, true
		}
	}
	denied = deniesSolution(onwards)
	return nil, denied, denied
}

// reply drops a model's thinking, and the token that ends its turn.
func reply(text []byte) []byte {
	const closed = "</think>"
	if end := bytes.LastIndex(text, []byte(closed)); end >= 0 {
		text = text[end+len(closed):]
	}
	for _, end := range [...]string{"<think>", "<|im_end|>", "<|eot_id|>", "<|endoftext|>", "</s>"} {
		text, _, _ = bytes.Cut(text, []byte(end))
	}
	return text
}

// readBlock reads a passage whole or, if it is a JSON object, the answer in it.
func (r *reader) readBlock(passage []byte) (steps []step, denied, ok bool) {
	if !bytes.HasPrefix(bytes.TrimSpace(passage), []byte("{")) || !json.Valid(passage) {
		return r.readWhole(passage)
	}
	if gjson.GetBytes(passage, "solvable").Type == gjson.False {
		return nil, true, true
	}
	for _, name := range [...]string{"moves", "solution", "answer"} {
		if member := gjson.GetBytes(passage, name); member.Exists() {
			if steps, denied, ok = r.readWhole(textOf([]byte(member.Raw))); ok {
				return steps, denied, true
			}
		}
	}
	return r.readWhole(passage)
}

// readWhole reads a passage that holds only moves, or only -1.
func (r *reader) readWhole(passage []byte) (steps []step, denied, ok bool) {
	if steps, ok = r.scanner.scan(passage); ok && len(steps) > 0 {
		return steps, false, true
	}
	switch string(bytes.Trim(passage, " \t\r\n[]\"'`*.")) {
	case "-1", "-1.0", "−1":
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
