package columnar

import (
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

const (
	day           = 24 * time.Hour
	secondsPerDay = int64(day / time.Second)

	clockLayout     = "15:04:05.999999999"
	timestampLayout = time.DateOnly + "T" + clockLayout
)

// A moment counts units since 1970 or since midnight. It is spelled as in
// ISO 8601 or, if it is out of that range, as the count.
type moment struct {
	integer
	unit   time.Duration
	layout string
}

func momentOf(t parquet.Type) (m moment, ok bool) {
	count, ok := physicalScalar(t).(integer)
	switch logical := annotation(t).(type) {
	case *format.DateType:
		return moment{count, day, time.DateOnly}, ok
	case *format.TimeType:
		return moment{count, logical.Unit.Value.Duration(), clockLayout}, ok
	case *format.TimestampType:
		if m = (moment{count, logical.Unit.Value.Duration(), timestampLayout}); logical.IsAdjustedToUTC {
			m.layout += "Z"
		}
		return m, ok
	}
	return m, false
}

func (m moment) appendJSON(dst []byte, v parquet.Value) []byte {
	n := m.number(v)
	t := time.Unix(n*secondsPerDay, 0).UTC()
	if m.unit != day {
		perSecond := int64(time.Second / m.unit)
		t = time.Unix(n/perSecond, n%perSecond*int64(m.unit)).UTC()
	}
	if t.Year() < 0 || t.Year() > 9999 || m.layout == clockLayout && (n < 0 || t.Unix() >= secondsPerDay) {
		return m.integer.appendJSON(dst, v)
	}
	return append(t.AppendFormat(append(dst, '"'), m.layout), '"')
}

func (m moment) parse(json []byte) (parquet.Value, bool) {
	spelled, quoted := unquote(json)
	if !quoted {
		return m.integer.parse(json)
	}
	t, err := time.Parse(m.layout, string(spelled))
	if m.unit == day {
		return m.value(t.Unix() / secondsPerDay), err == nil
	}
	if m.layout == clockLayout {
		t = t.AddDate(1970, 0, 0)
	}
	return m.value(t.Unix()*int64(time.Second/m.unit) + int64(t.Nanosecond())/int64(m.unit)), err == nil
}

// A julian is the timestamp of Spark and Impala: nanoseconds and a Julian day.
type julian struct{}

const julianDayOf1970 = 2440588

func (julian) appendJSON(dst []byte, v parquet.Value) []byte {
	parts := v.Int96()
	t := time.Unix((int64(parts[2])-julianDayOf1970)*secondsPerDay, int64(parts[1])<<32|int64(parts[0]))
	return append(t.UTC().AppendFormat(append(dst, '"'), timestampLayout), '"')
}

func (julian) parse(json []byte) (parquet.Value, bool) {
	spelled, _ := unquote(json)
	t, err := time.Parse(timestampLayout, string(spelled))
	midnight := t.Truncate(day)
	nanos, days := t.Sub(midnight), midnight.Unix()/secondsPerDay+julianDayOf1970
	return parquet.Int96Value(deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32(days)}), err == nil
}
