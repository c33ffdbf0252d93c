package reply

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// mostDepth bounds how far inside JSON an answer is looked for, and so how often a byte is read.
const mostDepth = 4

// readJSON reads the object, or array of objects, that a text starts with. It
// returns its size or 0, and how much of the text it has ruled on.
func (p *parser) readJSON(text string) (size, scanned int) {
	start := strings.TrimLeft(text, " \t")
	indent := len(text) - len(start)
	inside := strings.TrimLeft(strings.TrimPrefix(start, "["), " \t\r\n")
	if !strings.HasPrefix(inside, "{") || p.depth >= mostDepth {
		return 0, len(text) - len(inside)
	}
	var raw json.RawMessage
	if err := json.NewDecoder(strings.NewReader(start)).Decode(&raw); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return 0, indent + int(syntax.Offset)
		}
		return 0, len(text) // it never ends
	}
	if answer := readValue(gjson.Parse(start[:len(raw)]), p.depth+1); answer.Kind != Nothing {
		p.consider(offer{Answer: answer, rank: declared, labelled: true, titled: true, rival: p.heading.has(alternative)})
	}
	p.chain.close()
	return indent + len(raw), indent + len(raw)
}

// read reads a text that lies inside depth JSON values. Its moves are in Steps.
func read(text string, depth int) Answer {
	answer := (&Reader{depth: depth}).Flexible(text)
	answer.Steps, answer.Letters = appendLetters(answer.Steps, answer.Letters), ""
	return answer
}

func readValue(value gjson.Result, depth int) Answer {
	switch {
	case depth > mostDepth:
		return Answer{}
	case value.IsObject():
		return readObject(value, depth)
	case value.IsArray():
		return readArray(value, depth)
	case value.Type == gjson.String, value.Type == gjson.Number:
		return read(value.String(), depth)
	}
	return Answer{}
}

// readObject reads the last of the members whose names best say that they are the answer.
func readObject(object gjson.Result, depth int) (best Answer) {
	if object.Get("solvable").Type == gjson.False || object.Get("is_solvable").Type == gjson.False {
		return Answer{Kind: Denial}
	}
	bestFit := 0
	for key, value := range object.ForEach {
		fit := fitOf(strings.ToLower(key.Str), value)
		if fit < bestFit {
			continue
		}
		switch answer := readValue(value, depth+1); {
		case answer.Kind == Denial, len(answer.Steps) > 0:
			best, bestFit = answer, fit
		case best.Kind == Nothing: // an empty list yields to any other member, such as "unsolvable"
			best = answer
		}
	}
	return best
}

// answerNames matches the names of members that may hold the answer, the least likely first.
var answerNames = []pattern{
	compile(`^(content|text|response|status)$`),
	compile(`moves|^move$|sequence|path|route|steps|directions|tilts|plan|actions|order|slides|result|tile`),
	compile(`answer|solution|output|^ans$`),
	compile(`^solution$`),
	compile(`^moves$`),
	compile(`^final.*(answer|solution|output|moves|sequence|path)`),
}

// otherNames matches the names of members that hold something else: "total_moves", "first_attempt", "board".
var otherNames = compile(`first|last|next|initial|current|total|count|length|possible|valid|legal|check|verif|expla|attempt|example|alternat|board|state|goal`)

// fitOf says how well a member suits the answer, or returns -1 if it does not.
func fitOf(key string, value gjson.Result) int {
	if otherNames().MatchString(key) || value.Type == gjson.Number && value.Int() >= 0 && key != "answer" { // a number is a length
		return -1
	}
	for fit, names := range slices.Backward(answerNames) {
		if names().MatchString(key) && value.Type != gjson.Number {
			return fit
		}
	}
	if value.IsObject() || value.Type == gjson.Number {
		return 0
	}
	return -1
}

// readArray reads a list of moves, each a number, a text or an object.
func readArray(array gjson.Result, depth int) Answer {
	answer := Answer{Kind: Moves}
	for _, element := range array.ForEach {
		part := readElement(element, depth)
		if part.Kind == Denial && array.Get("#").Int() == 1 { // ["unsolvable"]
			return part
		} else if part.Kind != Moves {
			return Answer{}
		}
		answer.Steps = append(answer.Steps, part.Steps...)
	}
	return answer
}

// readElement reads one of a list, where "move the blank up" is a move, and so is {"tile": 4, "direction": "down"}.
func readElement(element gjson.Result, depth int) (step Answer) {
	switch {
	case element.Type == gjson.Number, isLetters(element.Str):
		return readValue(element, depth)
	case !element.IsObject():
		return read("- "+element.Str, depth)
	}
	var tile uint16
	for key, value := range element.ForEach {
		switch name := strings.ToLower(key.Str); {
		case strings.Contains(name, "tile") && value.Type == gjson.Number && value.Int() > 0:
			tile = uint16(min(value.Int(), math.MaxUint16))
		case value.Type == gjson.String && step.Kind == Nothing && (containsAny(name, "move", "dir") || lexicon[name].role&(motion|blankNoun) != 0):
			step = readElement(value, depth)
		}
	}
	if tile > 0 && step.Kind == Nothing {
		return Answer{Kind: Moves, Steps: []Step{{Tile: tile, Times: 1}}}
	} else if tile > 0 && len(step.Steps) == 1 && step.Steps[0].Times == 1 {
		step.Steps[0].Tile = tile
	}
	return step
}

// IsMoves reports whether each element of a JSON array is one move and nothing more.
func IsMoves(array gjson.Result) bool {
	for _, element := range array.ForEach {
		ts, _ := new(lexer).lex(element.Str)
		isReply := ts.has(answerNoun|movesNoun) || ts.last().class == word || ts.last().isSign(".") || element.IsObject() && element.Get("moves").Exists()
		if isReply || element.Type != gjson.Number && len(readElement(element, 1).Steps) != 1 {
			return false
		}
	}
	return true
}
