package reply

import (
	"encoding/json"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// mostDepth bounds how far inside JSON an answer is looked for, and so how often a byte is read.
const mostDepth = 4

// readJSON reads the object, or array of objects, that a text starts with. It
// returns its size or 0, and how much of the text it has ruled on.
func (r *reader) readJSON(text string) (size, scanned int) {
	start := strings.TrimLeft(text, " \t")
	indent := len(text) - len(start)
	inside := strings.TrimLeft(strings.TrimPrefix(start, "["), " \t\r\n")
	if !strings.HasPrefix(inside, "{") || r.depth >= mostDepth {
		return 0, len(text) - len(inside)
	}
	decoder := json.NewDecoder(strings.NewReader(start))
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil {
		if syntax, ok := err.(*json.SyntaxError); ok { //nolint:errorlint // Decode does not wrap it
			return 0, indent + int(syntax.Offset)
		}
		return 0, len(text)
	}
	if answer := readValue(gjson.Parse(start[:len(raw)]), r.depth+1); answer.Kind != Nothing {
		r.consider(offer{Answer: answer, rank: declared, labelled: true, rival: r.heading.has(alternative)})
	}
	r.chain.close()
	r.heading.forget()
	r.cutOff = false
	return indent + len(raw), indent + len(raw)
}

func readValue(value gjson.Result, depth int) Answer {
	switch {
	case depth > mostDepth:
		return Answer{}
	case value.IsObject():
		return readObject(value, depth)
	case value.IsArray():
		return readArray(value, depth)
	case value.Type == gjson.String:
		return read(value.Str, depth)
	case value.Type == gjson.Number:
		return read(value.Raw, depth)
	}
	return Answer{}
}

// readObject reads the member whose name best says that it is the answer.
func readObject(object gjson.Result, depth int) Answer {
	if object.Get("solvable").Type == gjson.False || object.Get("is_solvable").Type == gjson.False {
		return Answer{Kind: Denial}
	}
	var best Answer
	bestFit := 0
	for key, value := range object.ForEach {
		fit := fitOf(key.Str, value)
		if fit == 0 || fit < bestFit && len(best.Steps) > 0 {
			continue
		}
		answer := readValue(value, depth+1)
		// An empty list beside "unsolvable" is no answer of its own.
		if answer.Kind == Denial && len(best.Steps) == 0 || len(answer.Steps) > 0 && (fit >= bestFit || best.Kind == Moves) ||
			answer.Kind == Moves && best.Kind == Nothing {
			best, bestFit = answer, fit
		}
	}
	return best
}

// fitOf says how well a member's name fits an answer: the higher, the better, and 0 for not at all.
func fitOf(key string, value gjson.Result) int {
	var named role
	var words strings.Builder
	for i, c := range key {
		if i > 0 && unicode.IsUpper(c) && unicode.IsLower(rune(key[i-1])) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(c))
	}
	for w := range strings.FieldsFuncSeq(words.String(), func(c rune) bool { return !unicode.IsLetter(c) }) {
		named |= roles[w]
	}
	switch {
	case named&(partial|menu|review|trial|alternative) != 0:
		return 0
	case value.Type == gjson.Number: // more likely a length than a tile
		if named&answerNoun != 0 || value.Int() < 0 && named&movesNoun != 0 {
			return 1
		}
	case strings.HasPrefix(words.String(), "final") && named&(answerNoun|movesNoun) != 0:
		return 7
	case key == "moves":
		return 6
	case key == "solution":
		return 5
	case named&answerNoun != 0:
		return 4
	case named&(movesNoun|tileNoun) != 0, key == "move":
		return 3
	case value.IsObject() && named&boardNoun == 0, key == "content", key == "text", key == "response", key == "status":
		return 2
	}
	return 0
}

// readArray reads a list of moves, each a number, a text or an object.
func readArray(array gjson.Result, depth int) Answer {
	answer := Answer{Kind: Moves}
	for _, element := range array.ForEach {
		var part Answer
		switch {
		case element.IsObject():
			part = readStep(element, depth)
		case element.Type == gjson.String && !isLetters(element.Str):
			if part = read("- "+element.Str, depth); part.Kind == Nothing {
				part = read(element.Str, depth)
			}
		case !element.IsArray():
			part = readValue(element, depth)
		}
		if part.Kind != Moves {
			if len(answer.Steps) == 0 && array.Get("#").Int() == 1 {
				return part
			}
			return Answer{}
		}
		answer.Steps = append(answer.Steps, part.Steps...)
	}
	return answer
}

// readStep reads an object such as {"tile": 4, "direction": "down"}.
func readStep(object gjson.Result, depth int) Answer {
	var step Answer
	var tile uint16
	for key, value := range object.ForEach {
		switch name := strings.ToLower(key.Str); {
		case strings.Contains(name, "tile") && value.Type == gjson.Number && value.Int() > 0:
			tile = uint16(min(value.Int(), 1<<16-1))
		case value.Type == gjson.String && step.Kind == Nothing &&
			(strings.Contains(name, "move") || strings.Contains(name, "dir") || roles[name]&(motion|blankNoun) != 0):
			step = read("- "+value.Str, depth)
		}
	}
	switch {
	case tile > 0 && step.Kind == Nothing:
		return Answer{Kind: Moves, Steps: []Step{{Tile: tile, Times: 1}}}
	case tile > 0 && len(step.Steps) == 1 && step.Steps[0].Times == 1:
		step.Steps[0].Tile = tile
	}
	return step
}
