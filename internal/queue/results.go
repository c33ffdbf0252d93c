package queue

import (
	"math"
	"strings"

	"github.com/fewest/fewest/solver"
)

// A result is its index, its status, its lower bound, and a text with its moves or
// its error. Some options add fields after those. The status is in the lowest bits
// of its number, and each higher bit says that one of the extra fields follows.
// Replies are stored, so a new field goes last.
const (
	hasSolutions = 8 << iota
	hasBest
	hasFoundMoves
	hasNodes
	hasSearchTime
	firstUnknownBit

	statusMask = hasSolutions - 1
)

// AppendResult appends one item of a reply.
func AppendResult(b []byte, index int64, r *solver.Result) []byte {
	text := r.Moves
	if r.Status != solver.Solved {
		text = strings.TrimLeft(r.Error, "\x00") // see takeDetails
	}
	status, extras := int(r.Status), []byte(nil)
	if r.Solutions != 0 {
		status, extras = status|hasSolutions, AppendNumber(extras, r.Solutions)
	}
	if r.Best != "" {
		status, extras = status|hasBest, AppendText(extras, string(r.Best))
	}
	if r.FoundMoves != "" {
		status, extras = status|hasFoundMoves, AppendText(extras, r.FoundMoves)
	}
	if r.Nodes != 0 {
		status, extras = status|hasNodes, AppendNumber(extras, r.Nodes)
	}
	if r.SearchSeconds != 0 {
		status, extras = status|hasSearchTime, AppendNumber(extras, int64(math.Round(r.SearchSeconds*1e9)))
	}
	b = AppendText(AppendNumber(AppendNumber(AppendNumber(b, index), status), r.LowerBound), text)
	if extras != nil {
		b = append(b, extras...)
	}
	return b
}

// EachResult calls yield with each item of a reply's body, up to the first that is malformed.
// Each call overwrites the result of the one before.
func EachResult(body []byte, yield func(index int64, result *solver.Result)) error {
	d, r := resultDecoder{NewDecoder(body), string(body)}, new(solver.Result)
	for d.More() {
		index, status, lowerBound, text := d.Number(), d.Number(), d.Number(), d.text()
		*r = solver.Result{}
		r.Status, r.LowerBound = solver.Status(status&statusMask), int(lowerBound)
		if status > statusMask {
			d.extras(r, status)
		}
		if text != "" && text[0] == 0 {
			text = takeDetails(r, text)
		}
		if r.Status == solver.Solved {
			r.Moves = text
		} else {
			r.Error = text
		}
		if d.bad || r.Status == 0 || lowerBound > math.MaxInt32 || status >= firstUnknownBit {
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

// extras reads the fields whose bits are set in a status.
func (d *resultDecoder) extras(r *solver.Result, status int64) {
	if status&hasSolutions != 0 {
		r.Solutions = d.Number()
	}
	if status&hasBest != 0 {
		r.Best = solver.MoveSets(d.text())
	}
	if status&hasFoundMoves != 0 {
		r.FoundMoves = d.text()
	}
	if status&hasNodes != 0 {
		r.Nodes = d.Number()
	}
	if status&hasSearchTime != 0 {
		r.SearchSeconds = float64(d.Number()) / 1e9
	}
}
