package columnar

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// A scalar spells the values of a column in JSON, and restores them.
type scalar interface {
	spell(dst []byte, v parquet.Value) []byte
	// parse undoes spell, and its value may point into json. It needs no errors:
	// other text gives null or a value with another spelling, which shows that it does not fit.
	parse(json []byte) parquet.Value
}

func scalarOf(t parquet.Type) scalar {
	var physical scalar = blob{t.Length()}
	switch t.Kind() {
	case parquet.Boolean:
		physical = boolean{}
	case parquet.Int32, parquet.Int64:
		physical = integer{bits: t.Length()}
	case parquet.Float, parquet.Double:
		physical = float{t.Length()}
	case parquet.Int96:
		physical = julian{}
	}
	count, _ := physical.(integer)
	switch logical := annotation(t).(type) {
	case *format.NullType:
		return null{}
	case *format.StringType, *format.EnumType:
		return text{}
	case *format.JsonType:
		return embedded{}
	case *format.UUIDType:
		return guid{}
	case *format.Float16Type:
		return float{16}
	case *format.IntType:
		return integer{int(logical.BitWidth), !logical.IsSigned}
	case *format.DateType:
		return moment{count, day, time.DateOnly}
	case *format.TimeType:
		return moment{count, logical.Unit.Value.Duration(), clockLayout}
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return moment{count, logical.Unit.Value.Duration(), timestampLayout + "Z"}
		}
		return moment{count, logical.Unit.Value.Duration(), timestampLayout}
	case *format.DecimalType:
		if 0 <= logical.Scale && logical.Scale <= maxDecimal {
			return decimal{physical, int(logical.Scale)}
		}
	}
	return physical
}

// unquote returns the text of a JSON string, and other JSON as it is.
func unquote(json []byte) []byte {
	if json[0] != '"' {
		return json
	}
	return rawjson.Unquote(json, new([]byte))
}

type null struct{}

func (null) spell(dst []byte, _ parquet.Value) []byte { return append(dst, "null"...) }
func (null) parse([]byte) parquet.Value               { return parquet.NullValue() }

type boolean struct{}

func (boolean) spell(dst []byte, v parquet.Value) []byte { return strconv.AppendBool(dst, v.Boolean()) }

func (boolean) parse(json []byte) parquet.Value { return parquet.BooleanValue(json[0] == 't') }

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

func (t integer) spell(dst []byte, v parquet.Value) []byte {
	if n := t.number(v); n < 0 && !t.unsigned {
		return strconv.AppendInt(dst, n, 10)
	}
	return rawjson.AppendUint(dst, uint64(t.number(v)))
}

func (t integer) parse(json []byte) parquet.Value {
	if t.unsigned {
		n, _ := strconv.ParseUint(string(json), 10, t.bits)
		return t.value(int64(n))
	}
	n, _ := strconv.ParseInt(string(json), 10, t.bits)
	return t.value(n)
}

// A float that JSON has no number for is a string, and a whole one ends in .0.
// One of 16 bits is spelled as the one of 32 that equals it.
type float struct{ bits int }

func (t float) spell(dst []byte, v parquet.Value) []byte {
	f, bits := v.Double(), max(t.bits, 32)
	switch t.bits {
	case 16:
		f = float64(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32())
	case 32:
		f = float64(v.Float())
	}
	switch size := math.Abs(f); {
	case math.IsNaN(f), math.IsInf(f, 0):
		return append(strconv.AppendFloat(append(dst, '"'), f, 'g', -1, bits), '"')
	case size >= 1e16, 0 < size && size < 1e-4:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	case f == math.Trunc(f):
		return strconv.AppendFloat(dst, f, 'f', 1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

func (t float) parse(json []byte) parquet.Value {
	f, _ := strconv.ParseFloat(string(unquote(json)), max(t.bits, 32))
	switch t.bits {
	case 16:
		return parquet.FixedLenByteArrayValue(binary.LittleEndian.AppendUint16(nil, float16.Fromfloat32(float32(f)).Bits()))
	case 32:
		return parquet.FloatValue(float32(f))
	}
	return parquet.DoubleValue(f)
}

type text struct{}

func (text) spell(dst []byte, v parquet.Value) []byte {
	return rawjson.AppendString(dst, stream.UTF8(v.ByteArray()))
}

func (text) parse(json []byte) parquet.Value { return parquet.ByteArrayValue(unquote(json)) }

// An embedded value is JSON already.
type embedded struct{}

func (embedded) spell(dst []byte, v parquet.Value) []byte {
	if data := bytes.Trim(v.ByteArray(), " \t\r\n"); utf8.Valid(data) && rawjson.Check(data) == nil {
		return rawjson.AppendCompact(dst, data)
	}
	return text{}.spell(dst, v)
}

func (embedded) parse(json []byte) parquet.Value { return parquet.ByteArrayValue(json) }

// A blob is text if it can be, since older writers mark no strings.
type blob struct {
	length int // 0 for any
}

const base64Mark = "base64:"

func (blob) spell(dst []byte, v parquet.Value) []byte {
	data := v.ByteArray()
	if utf8.Valid(data) && !bytes.HasPrefix(data, []byte(base64Mark)) {
		return rawjson.AppendString(dst, data)
	}
	return append(base64.StdEncoding.AppendEncode(append(dst, `"`+base64Mark...), data), '"')
}

func (t blob) parse(json []byte) parquet.Value {
	data, marked := bytes.CutPrefix(unquote(json), []byte(base64Mark))
	if marked {
		data, _ = base64.StdEncoding.AppendDecode(nil, data)
	}
	switch t.length {
	case 0:
		return parquet.ByteArrayValue(data)
	case len(data):
		return parquet.FixedLenByteArrayValue(data)
	}
	return parquet.NullValue()
}

type guid struct{}

func (guid) spell(dst []byte, v parquet.Value) []byte {
	return strconv.AppendQuote(dst, uuid.UUID(v.ByteArray()).String())
}

func (guid) parse(json []byte) parquet.Value {
	id, _ := uuid.ParseBytes(unquote(json))
	return parquet.FixedLenByteArrayValue(id[:])
}

// maxDecimal bounds a decimal's scale and its bytes. It is far beyond the widest
// in use, which has 76 digits, and keeps the arithmetic quick.
const maxDecimal = 1000

// A decimal is a whole number of units of 10^-scale. That is stored as an integer,
// or as a blob in big-endian two's complement: 0xff is 255 less 1<<8, or -1.
type decimal struct {
	stored scalar
	scale  int
}

func (t decimal) spell(dst []byte, v parquet.Value) []byte {
	units := new(big.Int)
	if stored, ok := t.stored.(integer); ok {
		units.SetInt64(stored.number(v))
	} else if data := v.ByteArray(); len(data) > maxDecimal {
		return t.stored.spell(dst, v)
	} else if len(data) > 0 && data[0] >= 0x80 { // two's complement
		units.SetBytes(data).Sub(units, power(2, 8*len(data)))
	} else {
		units.SetBytes(data)
	}
	return append(dst, new(big.Rat).SetFrac(units, power(10, t.scale)).FloatString(t.scale)...)
}

func (t decimal) parse(json []byte) parquet.Value {
	digits := strings.Replace(string(json[:min(len(json), 3*maxDecimal)]), ".", "", 1)
	stored, isBlob := t.stored.(blob)
	units, ok := new(big.Int).SetString(digits, 10)
	if !ok || !isBlob {
		return t.stored.parse([]byte(digits))
	}
	if stored.length == 0 {
		return parquet.ByteArrayValue(twosComplement(units, units.BitLen()/8+1))
	}
	return parquet.FixedLenByteArrayValue(twosComplement(units, stored.length))
}

func twosComplement(n *big.Int, size int) []byte {
	return n.Mod(n, power(2, 8*size)).FillBytes(make([]byte, size))
}

func power(base int64, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil)
}

const (
	day           = 24 * time.Hour
	secondsPerDay = int64(day / time.Second)

	clockLayout     = "15:04:05.999999999"
	timestampLayout = time.DateOnly + "T" + clockLayout
)

// A moment counts units since 1970 or since midnight. It is spelled as in
// ISO 8601 or, if it is out of that range, as the count.
type moment struct {
	count  integer
	unit   time.Duration
	layout string
}

func (m moment) spell(dst []byte, v parquet.Value) []byte {
	n := m.count.number(v)
	t := time.Unix(n*secondsPerDay, 0).UTC()
	if m.unit != day {
		perSecond := int64(time.Second / m.unit)
		t = time.Unix(n/perSecond, n%perSecond*int64(m.unit)).UTC()
	}
	if t.Year() < 0 || t.Year() > 9999 || m.layout == clockLayout && (n < 0 || t.Unix() >= secondsPerDay) {
		return m.count.spell(dst, v)
	}
	return append(t.AppendFormat(append(dst, '"'), m.layout), '"')
}

func (m moment) parse(json []byte) parquet.Value {
	t, err := time.Parse(m.layout, string(unquote(json)))
	switch {
	case err != nil:
		return m.count.parse(json)
	case m.unit == day:
		return m.count.value(t.Unix() / secondsPerDay)
	case m.layout == clockLayout:
		t = t.AddDate(1970, 0, 0)
	}
	return m.count.value(t.Unix()*int64(time.Second/m.unit) + int64(t.Nanosecond())/int64(m.unit))
}

// A julian is the timestamp of Spark and Impala: two words of nanoseconds, and a Julian day.
type julian struct{}

const julianDayOf1970 = 2440588

func (julian) spell(dst []byte, v parquet.Value) []byte {
	words := v.Int96()
	t := time.Unix((int64(words[2])-julianDayOf1970)*secondsPerDay, words.Int64())
	return append(t.UTC().AppendFormat(append(dst, '"'), timestampLayout), '"')
}

func (julian) parse(json []byte) parquet.Value {
	t, _ := time.Parse(timestampLayout, string(unquote(json)))
	midnight := t.Truncate(day)
	words := deprecated.Int64ToInt96(int64(t.Sub(midnight)))
	words[2] = uint32(midnight.Unix()/secondsPerDay + julianDayOf1970)
	return parquet.Int96Value(words)
}
