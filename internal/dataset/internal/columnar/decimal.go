package columnar

import (
	"bytes"
	"math/big"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// These are far beyond the widest decimal in use, which has 76 digits, and keep
// the arithmetic quick.
const (
	maxScale        = 1000
	maxDecimalBytes = 1000
)

// A decimal is a whole number of units of 10^-scale. In bytes it is big-endian
// two's complement.
type decimal struct {
	scale  int
	kind   parquet.Kind
	length int // of a FixedLenByteArray
}

func (t decimal) appendJSON(dst []byte, v parquet.Value) []byte {
	units := new(big.Int)
	switch t.kind {
	case parquet.Int32:
		units.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		units.SetInt64(v.Int64())
	default:
		data := v.ByteArray()
		if len(data) > maxDecimalBytes {
			return blob{}.appendJSON(dst, v)
		}
		if units.SetBytes(data); len(data) > 0 && data[0] >= 0x80 {
			units.Sub(units, modulus(len(data)))
		}
	}
	digits, negative := strings.CutPrefix(units.String(), "-")
	if negative {
		dst = append(dst, '-')
	}
	if t.scale == 0 {
		return append(dst, digits...)
	}
	digits = strings.Repeat("0", max(t.scale+1-len(digits), 0)) + digits
	point := len(digits) - t.scale
	return append(dst, digits[:point]+"."+digits[point:]...)
}

func (t decimal) parse(json []byte) (parquet.Value, bool) {
	whole, fraction, _ := bytes.Cut(json, []byte("."))
	if len(fraction) != t.scale || len(json) > 3*maxDecimalBytes {
		return parquet.Value{}, false
	}
	units, ok := new(big.Int).SetString(string(whole)+string(fraction), 10)
	switch {
	case !ok:
		return parquet.Value{}, false
	case t.kind == parquet.Int32:
		return parquet.Int32Value(int32(units.Int64())), true
	case t.kind == parquet.Int64:
		return parquet.Int64Value(units.Int64()), true
	case t.kind == parquet.ByteArray:
		return parquet.ByteArrayValue(twosComplement(units, units.BitLen()/8+1)), true
	}
	return parquet.FixedLenByteArrayValue(twosComplement(units, t.length)), true
}

func twosComplement(n *big.Int, size int) []byte {
	return n.Mod(n, modulus(size)).FillBytes(make([]byte, size))
}

func modulus(size int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(8*size)) }
