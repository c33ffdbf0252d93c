package columnar

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

// A scalar spells the values of a column in JSON, and restores them.
type scalar interface {
	appendJSON(dst []byte, v parquet.Value) []byte
	// parse may return a value that points into json.
	parse(json []byte) (v parquet.Value, ok bool)
}

func scalarOf(t parquet.Type) scalar {
	if isAnnotated[*format.NullType](t) {
		return null{}
	}
	if m, ok := momentOf(t); ok {
		return m
	}
	switch logical := annotation(t).(type) {
	case *format.StringType, *format.EnumType:
		return text{}
	case *format.JsonType:
		return embedded{}
	case *format.UUIDType:
		return uuid{}
	case *format.Float16Type:
		return half{}
	case *format.DecimalType:
		if 0 <= logical.Scale && logical.Scale <= maxScale {
			return decimal{int(logical.Scale), t.Kind(), t.Length()}
		}
	case *format.IntType:
		return integer{bits: int(logical.BitWidth), unsigned: !logical.IsSigned}
	}
	return physicalScalar(t)
}

func physicalScalar(t parquet.Type) scalar {
	switch t.Kind() {
	case parquet.Boolean:
		return boolean{}
	case parquet.Int32:
		return integer{bits: 32}
	case parquet.Int64:
		return integer{bits: 64}
	case parquet.Int96:
		return julian{}
	case parquet.Float:
		return float{32}
	case parquet.Double:
		return float{64}
	default:
		return blob{t.Length()}
	}
}

// unquote returns the text of a JSON string.
func unquote(json []byte) (text []byte, ok bool) {
	if json[0] != '"' {
		return nil, false
	}
	var fresh []byte
	return rawjson.Unquote(json, &fresh), true
}

type null struct{}

func (null) appendJSON(dst []byte, _ parquet.Value) []byte { return append(dst, "null"...) }
func (null) parse([]byte) (parquet.Value, bool)            { return parquet.Value{}, false }

type boolean struct{}

func (boolean) appendJSON(dst []byte, v parquet.Value) []byte {
	return strconv.AppendBool(dst, v.Boolean())
}

func (boolean) parse(json []byte) (parquet.Value, bool) {
	return parquet.BooleanValue(json[0] == 't'), json[0] == 't' || json[0] == 'f'
}

type integer struct {
	bits     int
	unsigned bool
}

func (t integer) number(v parquet.Value) int64 {
	switch {
	case t.bits == 64:
		return v.Int64()
	case t.unsigned:
		return int64(v.Uint32())
	}
	return int64(v.Int32())
}

func (t integer) value(n int64) parquet.Value {
	if t.bits == 64 {
		return parquet.Int64Value(n)
	}
	return parquet.Int32Value(int32(n))
}

func (t integer) appendJSON(dst []byte, v parquet.Value) []byte {
	if n := t.number(v); n < 0 && !t.unsigned {
		return strconv.AppendInt(dst, n, 10)
	}
	return rawjson.AppendUint(dst, uint64(t.number(v)))
}

func (t integer) parse(json []byte) (parquet.Value, bool) {
	if t.unsigned {
		n, err := strconv.ParseUint(string(json), 10, t.bits)
		return t.value(int64(n)), err == nil
	}
	n, err := strconv.ParseInt(string(json), 10, t.bits)
	return t.value(n), err == nil
}

// A float that JSON has no number for is a string, and a whole one ends in .0.
type float struct{ bits int }

func (t float) appendJSON(dst []byte, v parquet.Value) []byte {
	f := v.Double()
	if t.bits == 32 {
		f = float64(v.Float())
	}
	switch size := math.Abs(f); {
	case math.IsNaN(f), math.IsInf(f, 0):
		return append(strconv.AppendFloat(append(dst, '"'), f, 'g', -1, t.bits), '"')
	case size >= 1e16, 0 < size && size < 1e-4:
		return strconv.AppendFloat(dst, f, 'e', -1, t.bits)
	case f == math.Trunc(f):
		return strconv.AppendFloat(dst, f, 'f', 1, t.bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, t.bits)
}

func (t float) parse(json []byte) (parquet.Value, bool) {
	f, err := strconv.ParseFloat(string(bytes.Trim(json, `"`)), t.bits)
	if t.bits == 32 {
		return parquet.FloatValue(float32(f)), err == nil
	}
	return parquet.DoubleValue(f), err == nil
}

// A half is a float of 16 bits, which one of 32 holds exactly.
type half struct{}

func (half) appendJSON(dst []byte, v parquet.Value) []byte {
	f := float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray()))
	return float{32}.appendJSON(dst, parquet.FloatValue(f.Float32()))
}

func (half) parse(json []byte) (parquet.Value, bool) {
	v, ok := float{32}.parse(json)
	return parquet.FixedLenByteArrayValue(binary.LittleEndian.AppendUint16(nil, float16.Fromfloat32(v.Float()).Bits())), ok
}

type text struct{}

func (text) appendJSON(dst []byte, v parquet.Value) []byte {
	return rawjson.AppendString(dst, stream.UTF8(v.ByteArray()))
}

func (text) parse(json []byte) (parquet.Value, bool) {
	data, ok := unquote(json)
	return parquet.ByteArrayValue(data), ok
}

// An embedded value is JSON already.
type embedded struct{}

func (embedded) appendJSON(dst []byte, v parquet.Value) []byte {
	if data := bytes.Trim(v.ByteArray(), " \t\r\n"); utf8.Valid(data) && rawjson.Check(data) == nil {
		return rawjson.AppendCompact(dst, data)
	}
	return text{}.appendJSON(dst, v)
}

func (embedded) parse(json []byte) (parquet.Value, bool) { return parquet.ByteArrayValue(json), true }

// A blob is text if it can be, since older writers mark no strings.
type blob struct {
	length int // 0 for any
}

const base64Mark = "base64:"

func (blob) appendJSON(dst []byte, v parquet.Value) []byte {
	data := v.ByteArray()
	if utf8.Valid(data) && !bytes.HasPrefix(data, []byte(base64Mark)) {
		return rawjson.AppendString(dst, data)
	}
	return append(base64.StdEncoding.AppendEncode(append(dst, `"`+base64Mark...), data), '"')
}

func (t blob) parse(json []byte) (parquet.Value, bool) {
	data, ok := unquote(json)
	if encoded, marked := bytes.CutPrefix(data, []byte(base64Mark)); marked {
		var err error
		data, err = base64.StdEncoding.AppendDecode(nil, encoded)
		ok = err == nil
	}
	if t.length == 0 {
		return parquet.ByteArrayValue(data), ok
	}
	return parquet.FixedLenByteArrayValue(data), ok && len(data) == t.length
}

type uuid struct{}

func (uuid) appendJSON(dst []byte, v parquet.Value) []byte {
	data := v.ByteArray()
	dst = append(dst, '"')
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, data = append(hex.AppendEncode(dst, data[:size]), '-'), data[size:]
	}
	return append(hex.AppendEncode(dst, data), '"')
}

func (uuid) parse(json []byte) (parquet.Value, bool) {
	digits, ok := unquote(json)
	data, err := hex.AppendDecode(nil, bytes.ReplaceAll(digits, []byte("-"), nil))
	return parquet.FixedLenByteArrayValue(data), ok && err == nil && len(data) == 16
}
