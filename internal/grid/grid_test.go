package grid

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/fewest/fewest/solver"
)

// FuzzShortcuts holds each shortcut to what the full scan makes of a text.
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
		if board, err := new(Parser).Parse(text, flat); err == nil && (solver.Instance{Board: board}).Validate() != nil {
			t.Errorf("Parse gave %+v", board)
		}
		if quick, n := new(Parser).Native(text); n > 0 {
			if full, err := new(Parser).parse(text[:n], flat); err != nil || !reflect.DeepEqual(quick, full) || !json.Valid(text[:n]) {
				t.Errorf("Native gave %+v, and parse %+v, %v", quick, full, err)
			}
		}
		if quick, ok := new(Parser).nineDigits(text, flat); ok {
			if full, err := new(Parser).parse(text, flat); err != nil || !reflect.DeepEqual(quick, full) {
				t.Errorf("nineDigits gave %+v, and parse %+v, %v", quick, full, err)
			}
		}
		var quick, full Scan
		text = bytes.TrimSpace(text)
		if len(text) > 0 && quick.readPlain(text) && quick.Words > 1 {
			full.readAs(numbers, text, "")
			if !bytes.Equal(quick.Cells, full.Cells) || !slices.Equal(quick.ends, full.ends) {
				t.Errorf("readPlain gave %+v, and readAs %+v", quick, full)
			}
		}
	})
}
