package rawjson

import (
	"bytes"
	"strings"

	"github.com/fewest/fewest/internal/lazy"
)

// pythonToken matches a string, or what JSON spells otherwise.
var pythonToken = lazy.Regexp(`'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|\b(True|False|None|nan|inf)\b|(,\s*)?[)\]}]|\(`)

var pythonWords = map[string]string{"True": "true", "False": "false", "None": "null", "nan": "NaN", "inf": "Infinity", "(": "["}

// pythonEscapes spells the inside of a string as JSON does. What stays the same is listed so that it is passed whole.
var pythonEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`, `\x`, `\u00`)

// ParseLoosely is Parse for an object or for a dict as Python prints it.
func (o *Object) ParseLoosely(text []byte, shortcut Shortcut) error {
	err := o.Parse(text, shortcut)
	if err != nil && bytes.HasPrefix(bytes.TrimLeft(text, "{ \r\n"), []byte("'")) && o.Parse(pythonToken().ReplaceAllFunc(text, fromPython), shortcut) == nil {
		return nil
	}
	return err
}

func fromPython(token []byte) []byte {
	switch last := token[len(token)-1]; last {
	case '\'', '"':
		return []byte(`"` + pythonEscapes.Replace(string(token[1:len(token)-1])) + `"`)
	case ')':
		return []byte("]")
	case ']', '}':
		return []byte{last}
	}
	return []byte(pythonWords[string(token)])
}
