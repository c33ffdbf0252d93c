package queue

import (
	"math"
	"strings"

	"github.com/fewest/fewest/solver"
)

// A result is its index, its status, its lower bound, and a text with its moves or
// its error. Some options add fields after those. The status is in the lowest bits
// of its number, and each higher bit says that one of the extra fields follows.
const statusBits = 3

// An extraField finds a field of a result, which is a number, a text, or seconds that travel as nanoseconds.
type extraField struct {
	number  func(*solver.Result) *int64
	text    func(*solver.Result) *string
	seconds func(*solver.Result) *float64
}

func (f *extraField) isSet(r *solver.Result) bool {
	switch {
	case f.number != nil:
		return *f.number(r) != 0
	case f.seconds != nil:
		return *f.seconds(r) != 0
	}
	return *f.text(r) != ""
}

// extraFields are in the order of their bits. Replies are stored, so a new one goes last.
var extraFields = [...]extraField{
	{number: func(r *solver.Result) *int64 { return &r.Solutions }},
	{text: func(r *solver.Result) *string { return (*string)(&r.Best) }},
	{text: func(r *solver.Result) *string { return &r.FoundMoves }},
	{number: func(r *solver.Result) *int64 { return &r.Nodes }},
	{seconds: func(r *solver.Result) *float64 { return &r.SearchSeconds }},
}

// AppendResult appends one item of a reply.
func AppendResult(b []byte, index int64, r *solver.Result) []byte {
	text, extras := strings.TrimLeft(r.Error, "\x00"), 0 // see takeDetails
	if r.Status == solver.Solved {
		text = r.Moves
	}
	for i := range extraFields {
		if extraFields[i].isSet(r) {
			extras |= 1 << i
		}
	}
	b = AppendNumber(AppendNumber(b, index), extras<<statusBits|int(r.Status))
	b = AppendText(AppendNumber(b, r.LowerBound), text)
	for i := 0; extras>>i != 0; i++ {
		switch field := extraFields[i]; {
		case extras>>i&1 == 0:
		case field.number != nil:
			b = AppendNumber(b, *field.number(r))
		case field.seconds != nil:
			b = AppendNumber(b, int64(math.Round(*field.seconds(r)*1e9)))
		default:
			b = AppendText(b, *field.text(r))
		}
	}
	return b
}

// EachResult calls yield with each item of a reply's body, up to the first that is malformed.
// Each call overwrites the result of the one before.
func EachResult(body []byte, yield func(index int64, result *solver.Result)) error {
	d, r := resultDecoder{NewDecoder(body), string(body)}, new(solver.Result)
	for d.More() {
		index, status, lowerBound, text := d.Number(), d.Number(), d.Number(), d.text()
		*r = solver.Result{Status: solver.Status(status % (1 << statusBits)), LowerBound: int(lowerBound)}
		extras := status >> statusBits
		d.extras(r, extras)
		if text = takeDetails(r, text); r.Status == solver.Solved {
			r.Moves = text
		} else {
			r.Error = text
		}
		if d.bad || r.Status == 0 || lowerBound > math.MaxInt32 || extras>>len(extraFields) != 0 {
			return ErrMalformed
		}
		yield(index, r)
	}
	return nil
}

// A resultDecoder cuts its texts from one copy of the body, so that the moves of
// thousands of rows take one allocation.
type resultDecoder struct {
	Decoder
	body string
}

func (d *resultDecoder) text() string {
	size := len(d.Text())
	return d.body[d.at-size : d.at]
}

// extras reads the fields whose bits are set.
func (d *resultDecoder) extras(r *solver.Result, set int64) {
	for i := 0; set>>i != 0 && i < len(extraFields); i++ {
		switch field := extraFields[i]; {
		case set>>i&1 == 0:
		case field.number != nil:
			*field.number(r) = d.Number()
		case field.seconds != nil:
			*field.seconds(r) = float64(d.Number()) / 1e9
		default:
			*field.text(r) = d.text()
		}
	}
}
