package grid

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

// FuzzShortcuts holds each shortcut to what the full parser makes of a text.
func FuzzShortcuts(f *testing.F) {
	for _, text := range []string{
		"[[1,0,3],[4,2,5],[7,8,6]]", "[[4, 1], [2, 3]]", `["#R#","O.B"]`, "[1, 0, 3, 2]", "(1,0,3,2)", "103425786", "13425786",
		"1 0 3\n4 2 5", "1,0,3,4,2,5,7,8,6", "#R#/O.B", "R.\n.O", "* G\nO .", "2\n1 0\n3 2", "array([1., 0., 3., 2.])", "103/425/786",
	} {
		f.Add([]byte(text), uint8(0), uint8(0))
	}
	f.Add([]byte("1 0 3 4 2 5"), uint8(2), uint8(3))
	f.Fuzz(func(t *testing.T, text []byte, rows, cols uint8) {
		flat := Shape{int(rows), int(cols)}
		var p Parser
		if board, err := p.Parse(text, flat); err == nil && (board.Rows*board.Cols != len(board.Cells) || len(board.Cells) == 0) || p.Proved() && !IsValid(board) {
			t.Errorf("Parse gave %+v", board)
		}
		if quick, ok := new(Parser).plain(text, flat); ok {
			if full, err := new(Parser).parse(text, flat); err != nil || !reflect.DeepEqual(quick, full) {
				t.Errorf("plain gave %+v, and parse %+v, %v", quick, full, err)
			}
		}
		if quick, n := new(Parser).Native(text); n > 0 {
			if full, err := new(Parser).parse(text[:n], flat); err != nil || !reflect.DeepEqual(quick, full) || !json.Valid(text[:n]) {
				t.Errorf("Native gave %+v, and parse %+v, %v", quick, full, err)
			}
		}
		quick := Classify(bytes.TrimSpace(text))
		if quick.Tidy = false; quick != classifyWords(bytes.TrimSpace(text)) {
			t.Errorf("Classify gave %+v, and classifyWords %+v", quick, classifyWords(bytes.TrimSpace(text)))
		}
	})
}
