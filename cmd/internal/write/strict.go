package write

import "bytes"

// strictWords has the JSON for the words that Python writes for numbers, and that other readers refuse.
// NaN is how pandas writes a missing value.
var strictWords = [...]struct{ word, json string }{{"NaN", "null"}, {"Infinity", `"Infinity"`}, {"-Infinity", `"-Infinity"`}}

// appendStrict appends a part of an input record. Only Parquet has room for those words as they are.
func (e *encoder) appendStrict(b, text []byte) []byte {
	if e.Format == Parquet || !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return append(b, text...)
	}
	for quoted := false; len(text) > 0; {
		n, json := 1, text[:1]
		switch {
		case text[0] == '"':
			quoted = !quoted
		case text[0] == '\\':
			n, json = 2, text[:2]
		case !quoted:
			for _, w := range strictWords {
				if bytes.HasPrefix(text, []byte(w.word)) {
					n, json = len(w.word), []byte(w.json)
				}
			}
		}
		b, text = append(b, json...), text[n:]
	}
	return b
}
