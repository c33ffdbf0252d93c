package grading

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fewest/fewest/grading/internal/reply"
)

// AppendSamples appends the replies in the JSON value of a field, and reports whether it is a list of them.
//
// An array of single moves is one reply, and so is a chat, of which the last
// message counts. Any other array has a reply in each element.
func AppendSamples(replies []string, field string) (_ []string, isList bool) {
	if !strings.HasPrefix(field, "[") {
		return append(replies, ReplyText(field)), false
	}
	value := gjson.Parse(field)
	if isChat(value) || reply.IsMoves(value) {
		return append(replies, textOf(value)), false
	}
	for _, element := range value.ForEach {
		replies = append(replies, textOf(element))
	}
	return replies, true
}

// ReplyText returns the text of the one reply that a JSON value holds: a string, a chat or a list of moves.
func ReplyText(value string) string {
	if len(value) >= len(`""`) && value[0] == '"' && !strings.Contains(value, `\`) {
		return value[1 : len(value)-1]
	}
	return textOf(gjson.Parse(value))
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
