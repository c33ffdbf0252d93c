package rawjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/fewest/fewest/cmd/internal/rawjson"
)

// FuzzAgainstEncodingJSON holds the package to the standard library.
func FuzzAgainstEncodingJSON(f *testing.F) {
	for _, text := range []string{
		` {"a": [1, -2.5e+3, true, null], "\u00e9": {"b": ""}, "a": 0} `, `"\ud83d\ude00 \ud83d \n\/ long enough for a word"`,
		`[[], {}, "]"]`, `01`, `1.`, `[1,]`, `{"a" 1}`, `"\x"`, "\"\t\"", `-`, ``,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		err := rawjson.Check(text)
		if !utf8.Valid(text) || errors.Is(err, rawjson.ErrDeep) || bytes.ContainsAny(text, "NI") {
			return
		}
		if (err == nil) != json.Valid(text) {
			t.Fatalf("Check gave %v", err)
		}
		var back string
		if json.Unmarshal(rawjson.AppendString(nil, text), &back) != nil || back != string(text) {
			t.Errorf("AppendString wrote %q", back)
		}
		if err == nil {
			checkValue(t, bytes.TrimSpace(text))
		}
	})
}

func checkValue(t *testing.T, value []byte) {
	t.Helper()
	var compact bytes.Buffer
	_ = json.Compact(&compact, value)
	if got := rawjson.AppendCompact(nil, value); !bytes.Equal(got, compact.Bytes()) {
		t.Errorf("AppendCompact wrote %s", got)
	}
	switch value[0] {
	case '"':
		var want string
		if got := rawjson.Unquote(value, new([]byte)); json.Unmarshal(value, &want) != nil || string(got) != want {
			t.Errorf("Unquote gave %q, want %q", got, want)
		}
	case '[':
		var want []json.RawMessage
		_ = json.Unmarshal(value, &want)
		for element := range rawjson.Elements(value) {
			if !bytes.Equal(element, want[0]) {
				t.Errorf("Elements gave %s, want %s", element, want[0])
			}
			want = want[1:]
		}
		if len(want) > 0 {
			t.Errorf("Elements left out %s", want)
		}
	case '{':
		var want map[string]json.RawMessage
		var got rawjson.Object
		if err := errors.Join(json.Unmarshal(value, &want), got.Parse(value, nil)); err != nil {
			t.Fatal(err)
		}
		for name, member := range want {
			if i := got.Index(name); i < 0 || !bytes.Equal(got[i].Value, member) {
				t.Errorf("%q is member %d of %s", name, i, got)
			}
		}
	}
}
