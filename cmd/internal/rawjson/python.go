package rawjson

import (
	"bytes"
	"regexp"
)

// pythonToken matches a string, or what JSON spells otherwise.
var pythonToken = regexp.MustCompile(`'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|\b(True|False|None|nan|inf)\b|(,\s*)?[)\]}]|\(`)

var pythonWords = map[string]string{"True": "true", "False": "false", "None": "null", "nan": "NaN", "inf": "Infinity", "(": "["}

// ParseLoosely is Parse for an object or for a dict as Python prints it.
func (o *Object) ParseLoosely(text []byte, shortcut Shortcut) error {
	err := o.Parse(text, shortcut)
	if err != nil && bytes.HasPrefix(bytes.TrimLeft(text, "{ \r\n"), []byte("'")) && o.Parse(pythonToken.ReplaceAllFunc(text, fromPython), shortcut) == nil {
		return nil
	}
	return err
}

func fromPython(token []byte) []byte {
	switch last := token[len(token)-1]; last {
	case '\'', '"':
		return fromPythonString(token[1 : len(token)-1])
	case ')':
		return []byte("]")
	case ']', '}':
		return []byte{last}
	}
	return []byte(pythonWords[string(token)])
}

func fromPythonString(text []byte) []byte {
	json := []byte{'"'}
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '"':
			json = append(json, `\"`...)
		case text[i] != '\\':
			json = append(json, text[i])
		case text[i+1] == '\'':
		case text[i+1] == 'x':
			json, i = append(json, `\u00`...), i+1
		default:
			json, i = append(json, text[i:i+2]...), i+1
		}
	}
	return append(json, '"')
}
