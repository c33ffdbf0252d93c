package numpy

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/x448/float16"

	"github.com/fewest/fewest/cmd/internal/rawjson"
)

// A speller spells one row of an array, or a whole array, in JSON.
type speller struct {
	dtype
	shape, strides []int // the strides are in bytes
	// mayBeCharacters is set for boards, whose bytes are characters unless the game's cells are numbers.
	mayBeCharacters bool
	text            []byte
}

func newSpeller(t dtype, shape []int, fortran bool) *speller {
	s := &speller{dtype: t, shape: slices.Clone(shape)}
	for i := range shape {
		if fortran {
			s.strides = append(s.strides, t.size*product(shape[:i]))
		} else {
			s.strides = append(s.strides, t.size*product(shape[i+1:]))
		}
	}
	return s
}

// expectBoards drops the channel of boards that are kept as images, such as 1x4x4 or 4x4x1.
func (s *speller) expectBoards() {
	for i := slices.Index(s.shape, 1); len(s.shape) > 2 && i >= 0; i = slices.Index(s.shape, 1) {
		s.shape, s.strides = slices.Delete(s.shape, i, i+1), slices.Delete(s.strides, i, i+1)
	}
	s.mayBeCharacters = s.size == 1 && !s.isText() && len(s.shape) == 2
}

func (s *speller) append(b, data []byte) []byte {
	// Every puzzle has a tile under 32, and no other game has a cell outside printable ASCII.
	characters := s.mayBeCharacters && len(data) > 0 && slices.Min(data) >= ' ' && slices.Max(data) <= '~'
	return s.appendFrom(b, data, 0, characters)
}

func (s *speller) appendFrom(b, data []byte, axis int, characters bool) []byte {
	switch {
	case axis == len(s.shape):
		return s.appendValue(b, data[:s.size])
	case len(data) == 0 && s.size > 0:
		return append(b, "[]"...)
	case characters && axis == 1:
		s.text = s.text[:0]
		for i := range s.shape[axis] {
			s.text = append(s.text, data[i*s.strides[axis]])
		}
		return rawjson.AppendString(b, s.text)
	}
	b = append(b, '[')
	for i := range s.shape[axis] {
		if i > 0 {
			b = append(b, ',')
		}
		b = s.appendFrom(b, data[i*s.strides[axis]:], axis+1, characters)
	}
	return append(b, ']')
}

func (s *speller) appendValue(b, value []byte) []byte {
	switch s.kind {
	case 'b':
		return strconv.AppendBool(b, value[0] != 0)
	case 'u':
		return rawjson.AppendUint(b, s.bits(value))
	case 'i':
		unused := 64 - 8*s.size
		return strconv.AppendInt(b, int64(s.bits(value)<<unused)>>unused, 10)
	case 'f':
		return appendFloat(b, s.bits(value), s.size)
	case 'S':
		return rawjson.AppendString(b, bytes.ToValidUTF8(bytes.TrimRight(value, "\x00"), []byte("\uFFFD")))
	}
	s.text = s.text[:0]
	for character := range slices.Chunk(value, 4) {
		s.text = utf8.AppendRune(s.text, rune(s.order.Uint32(character)))
	}
	return rawjson.AppendString(b, bytes.TrimRight(s.text, "\x00"))
}

func (t dtype) bits(value []byte) uint64 {
	switch t.size {
	case 1:
		return uint64(value[0])
	case 2:
		return uint64(t.order.Uint16(value))
	case 4:
		return uint64(t.order.Uint32(value))
	}
	return t.order.Uint64(value)
}

// appendFloat spells a whole number without a point, and NaN, which stands for a missing value, as null.
func appendFloat(b []byte, bits uint64, size int) []byte {
	f, precision := math.Float64frombits(bits), 64
	switch size {
	case 2:
		f, precision = float64(float16.Frombits(uint16(bits)).Float32()), 32
	case 4:
		f, precision = float64(math.Float32frombits(uint32(bits))), 32
	}
	switch {
	case math.IsNaN(f):
		return append(b, "null"...)
	case math.IsInf(f, 1):
		return append(b, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(b, `"-Infinity"`...)
	case f == math.Trunc(f) && math.Abs(f) < 1<<63:
		return strconv.AppendInt(b, int64(f), 10)
	}
	return strconv.AppendFloat(b, f, 'g', -1, precision)
}
