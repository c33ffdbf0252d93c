package reply

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// AppendSamples appends the replies in the JSON value of a field, and reports whether it is a list of them.
//
// An array of single moves is one reply, and so is a chat, of which the last
// message counts. Any other array has a reply in each element.
func AppendSamples(replies []string, field string) (_ []string, isList bool) {
	if !strings.HasPrefix(field, "[") && !strings.HasPrefix(field, "{") {
		return append(replies, Text(field)), false
	}
	value := gjson.Parse(field)
	if !value.IsArray() || isChat(value) || isMoves(value) {
		return append(replies, textOf(value)), false
	}
	for _, element := range value.ForEach {
		replies = append(replies, textOf(element))
	}
	return replies, true
}

// AddToList adds the JSON value of a reply, or nil for a missing one, to a list
// that is nil at first. AppendSamples takes it for a reply even if it is a single move.
func AddToList(list, value []byte) []byte {
	text, _ := json.Marshal(textOf(gjson.Parse(cmp.Or(string(value), "null")))) // a string always marshals
	if list == nil {
		return fmt.Appendf(nil, `[{"role":"assistant","content":%s}]`, text)
	}
	return fmt.Appendf(list[:len(list)-1], `,{"role":"assistant","content":%s}]`, text)
}

// Text returns the text of a JSON string, and any other JSON value as it is.
func Text(value string) string {
	switch {
	case len(value) < len(`""`) || value[0] != '"':
		return value
	case !strings.Contains(value, `\`):
		return value[1 : len(value)-1]
	}
	return gjson.Parse(value).Str
}

func textOf(value gjson.Result) string {
	switch {
	case value.Type == gjson.String:
		return value.Str
	case isChat(value):
		messages := value.Array()
		return contentOf(messages[len(messages)-1])
	case value.IsObject() && value.Get("role").Exists():
		return contentOf(value)
	case value.IsArray() && value.Get("0").Type == gjson.String:
		return `{"moves":` + value.Raw + "}"
	}
	return value.Raw
}

func isChat(value gjson.Result) bool {
	if !value.IsArray() || !value.Get("0.role").Exists() {
		return false
	}
	// Several messages that are all the assistant's are samples.
	return value.Get("#").Int() == 1 || value.Get(`#(role!="assistant")`).Exists()
}

// contentOf returns what the assistant says in a message. That of anyone else is no reply.
func contentOf(message gjson.Result) string {
	const noReply = "null"
	content := message.Get("content")
	if content.IsArray() {
		content = content.Get(`#(type=="text")#.text|@reverse|0`)
	}
	if role := message.Get("role").Str; content.Type != gjson.String || role != "assistant" && role != "model" {
		return noReply
	}
	return content.Str
}

// isMoves reports whether each element of an array is one move and nothing more.
func isMoves(array gjson.Result) bool {
	for _, element := range array.ForEach {
		switch {
		case element.Type == gjson.Number:
		case element.IsObject() && len(readStep(element, 1).Steps) == 1 && !element.Get("moves").Exists():
		case element.Type == gjson.String && isOneMove(element.Str):
		default:
			return false
		}
	}
	return true
}

func isOneMove(text string) bool {
	ts, _ := new(lexer).lex(text)
	isReply := ts.has(answerNoun|movesNoun) || ts.last().class == word || ts.last().isSign(".")
	return !isReply && len(readItem(text, 0).Steps) == 1
}
