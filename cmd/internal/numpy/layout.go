package numpy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/fewest/fewest/cmd/internal/rawjson"
)

// A kinds value is a set of the kinds of JSON values.
type kinds uint8

const (
	booleans      kinds = 1 << iota
	smallIntegers       // a float holds them exactly
	largeIntegers
	floats
	texts
	nulls  // within a list
	others // objects, and numbers that no type holds
)

func kindOf(json []byte) kinds {
	switch json[0] {
	case 't', 'f':
		return booleans
	case '"':
		return texts
	case 'n':
		return nulls
	case '{':
		return others
	}
	if bytes.ContainsAny(json, ".eE") {
		if _, err := strconv.ParseFloat(string(json), 64); err == nil {
			return floats
		}
	} else if len(json) <= 15 {
		return smallIntegers
	} else if _, err := strconv.ParseInt(string(json), 10, 64); err == nil {
		return largeIntegers
	}
	return others
}

// An inference finds the type and the shape that hold all the values of a field.
type inference struct {
	role   Role
	wanted bool  // even if no row has a value
	seen   int64 // values

	leaves kinds  // of the values that are no lists
	depths uint64 // at which they lie, as a set of bits
	shape  []int  // the longest list at each depth
	ragged bool   // some list is shorter
	// These count the characters of the longest string, and of the longest value as text.
	longestLeaf, longestText int
	scratch                  []byte
}

func (t *inference) observe(json []byte) {
	t.seen++
	t.longestText = max(t.longestText, utf8.RuneCount(textOf(json, &t.scratch)))
	t.visit(json, 0)
}

// textOf returns a string without its quotes, and any other value as it is.
func textOf(json []byte, scratch *[]byte) []byte {
	if json[0] == '"' {
		return rawjson.Unquote(json, scratch)
	}
	return json
}

func (t *inference) visit(json []byte, depth int) {
	const deepest = 8
	switch {
	case depth > deepest:
		t.leaves |= others
	case json[0] == '[':
		n := 0
		if depth == len(t.shape) {
			t.shape = append(t.shape, -1)
		}
		for element := range rawjson.Elements(json) {
			t.visit(element, depth+1)
			n++
		}
		t.ragged = t.ragged || t.shape[depth] >= 0 && t.shape[depth] != n
		t.shape[depth] = max(t.shape[depth], n)
	case json[0] == '"' && t.role == Boards: // a row of characters
		t.shape = append(t.shape, make([]int, max(depth+1-len(t.shape), 0))...)
		t.shape[depth] = max(t.shape[depth], len(textOf(json, &t.scratch)))
	default:
		t.leaves, t.depths = t.leaves|kindOf(json), t.depths|1<<depth
		if json[0] == '"' {
			t.longestLeaf = max(t.longestLeaf, utf8.RuneCount(textOf(json, &t.scratch)))
		}
	}
}

// A layout is the type and the shape of one row of an array.
type layout struct {
	dtype
	shape   []int
	scratch []byte
}

func (t *inference) layout(rows int64) *layout {
	of := func(kind byte, size int) *layout {
		return &layout{dtype: dtype{kind: kind, size: size}, shape: t.shape}
	}
	asText := &layout{dtype: dtype{kind: 'U', size: 4 * max(t.longestText, 1)}}
	leaves, gaps := t.leaves&^nulls, t.role == Exact && t.seen < rows
	switch {
	case t.role == Boards && t.seen == 0:
		return &layout{dtype: dtype{kind: 'u', size: 1}, shape: []int{0, 0}}
	case t.role == Boards:
		return of('u', 1)
	case t.depths&^(1<<len(t.shape)) != 0: // values lie beside lists
		return asText
	case t.role == Exact && len(t.shape) > 0 && (gaps || t.ragged || t.leaves&nulls != 0):
		return asText
	case leaves == texts:
		return of('U', 4*max(t.longestLeaf, 1))
	case leaves == booleans && !gaps:
		return of('b', 1)
	case leaves == 0 && len(t.shape) == 0:
		return asText
	case leaves&^(smallIntegers|largeIntegers) == 0 && !gaps && t.leaves&nulls == 0:
		return of('i', 8)
	case leaves&^(smallIntegers|floats) == 0:
		return of('f', 8)
	}
	return asText
}

func (l *layout) descr() string {
	switch {
	case l.kind == 'U':
		return fmt.Sprint("<U", l.size/4)
	case l.size == 1:
		return fmt.Sprintf("|%c1", l.kind)
	}
	return fmt.Sprintf("<%c%d", l.kind, l.size)
}

// emptyRow returns the bytes of a row that has no value.
func (l *layout) emptyRow() []byte {
	value := make([]byte, l.size)
	switch l.kind {
	case 'i':
		binary.LittleEndian.PutUint64(value, math.MaxUint64) // -1
	case 'f':
		binary.LittleEndian.PutUint64(value, math.Float64bits(math.NaN()))
	}
	return bytes.Repeat(value, product(l.shape))
}

// put writes a value that the inference has seen over the start of an empty row, or of a part of one.
func (l *layout) put(row, json []byte, depth int) {
	switch {
	case depth < len(l.shape) && json[0] == '[':
		stride := l.size * product(l.shape[depth+1:])
		for element := range rawjson.Elements(json) {
			l.put(row, element, depth+1)
			row = row[stride:]
		}
	case depth < len(l.shape): // a board's row of characters
		copy(row, textOf(json, &l.scratch))
	case string(json) == "null":
	case l.kind == 'U':
		for i, character := range bytes.Runes(textOf(json, &l.scratch)) {
			binary.LittleEndian.PutUint32(row[4*i:], uint32(character))
		}
	case l.kind == 'b':
		if json[0] == 't' {
			row[0] = 1
		}
	case l.kind == 'f':
		f, _ := strconv.ParseFloat(string(json), 64) // kindOf has tried it
		binary.LittleEndian.PutUint64(row, math.Float64bits(f))
	case l.kind == 'i':
		n, _ := strconv.ParseInt(string(json), 10, 64)
		binary.LittleEndian.PutUint64(row, uint64(n))
	default:
		tile, _ := strconv.Atoi(string(json))
		row[0] = byte(tile)
	}
}
