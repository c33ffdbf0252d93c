package source

import (
	"errors"
	"fmt"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

// maxDoubted is how many elements without a board an array of records may start with.
const maxDoubted = 100

// A Guide tells a document's records from what stands beside them.
type Guide interface {
	// HoldsBoard reports whether a row shows that its array is one of records.
	HoldsBoard(row *Row) bool
	// Beside looks at a member outside the records, of whose value it gets only
	// the bracket if that is an array. It says whether records may be in there.
	Beside(name string, value []byte) (enter bool, err error)
}

// What a document takes the array that it is in for.
type belief uint8

const (
	outside belief = iota // of any array
	doubted
	records
	other
)

// A document reads the elements of an array, or of each array of records in an object.
type document struct {
	values
	guide   Guide
	objects int // that are open
	array   belief
	held    []Row // the start of an array that is, or was, doubted
}

func (d *document) Next(row *Row) error {
	for {
		found, err := d.step(row)
		if found {
			d.count++
			row.Line = d.count
		}
		if found || err != nil {
			return err
		}
	}
}

func (d *document) step(row *Row) (found bool, err error) {
	if d.array == records && len(d.held) > 0 {
		*row, d.held = d.held[0], d.held[1:]
		return true, nil
	}
	c, err := d.peek()
	switch {
	case err != nil && d.objects == 0 && d.array == outside:
		return false, err
	case err != nil:
		return false, unexpectedEnd(err)
	case d.array != outside && c != ']':
		return d.element(row)
	case d.array != outside:
		d.array, d.held = outside, nil
	case d.objects > 0 && c != '}':
		return false, d.member()
	case d.objects > 0:
		d.objects--
	case c == '[':
		d.array = records
	case c == '{':
		d.objects++
	default:
		return false, d.unexpected(c)
	}
	d.in.Skip(1)
	return false, nil
}

func (d *document) element(row *Row) (found bool, err error) {
	if err := d.decodeValue(row); err != nil || d.array != doubted {
		return err == nil && d.array == records, err
	}
	if d.guide.HoldsBoard(row) {
		d.array = records
	} else if len(d.held) == maxDoubted {
		d.array = other
	}
	if d.array != records && row.Size() > stream.MaxRecord/maxDoubted {
		row.fail(errors.New("the record has no board"), nil) // too large to hold on the off chance
	}
	d.held = append(d.held, row.Clone())
	return false, nil
}

// member reads a name, and then the value or just its opening bracket.
func (d *document) member() error {
	name, err := d.name()
	if err != nil {
		return err
	}
	c, err := d.peek()
	switch {
	case err != nil:
		return unexpectedEnd(err)
	case c == '{' && d.objects == rawjson.MaxDepth:
		return rawjson.ErrDeep
	case c == '{':
		d.objects++
	case c == '[':
		enter, err := d.guide.Beside(name, []byte{c})
		if d.array = other; enter {
			d.array = doubted
		}
		d.in.Skip(1)
		return err
	default:
		value, err := d.value()
		if err == nil && rawjson.Check(value) == nil {
			_, err = d.guide.Beside(name, value)
		}
		return err
	}
	d.in.Skip(1)
	return nil
}

// name reads a member's name and colon.
func (d *document) name() (string, error) {
	quoted, err := d.value()
	if err != nil {
		return "", err
	}
	if quoted[0] != '"' || rawjson.Check(quoted) != nil {
		return "", d.unexpected(quoted[0])
	}
	name := string(rawjson.Unquote(quoted, new([]byte)))
	c, err := d.peek()
	if err != nil {
		return "", unexpectedEnd(err)
	}
	if c != ':' {
		return "", d.unexpected(c)
	}
	d.in.Skip(1)
	return name, nil
}

func (d *document) unexpected(c byte) error {
	return fmt.Errorf("broken JSON: unexpected %q after record %d", []byte{c}, d.count)
}
