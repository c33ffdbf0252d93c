package columnar

import (
	"cmp"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
)

// A cursor passes over the values of one column in one row group.
type cursor struct {
	pages  parquet.Pages
	page   parquet.Page
	reader parquet.ValueReader
	values []parquet.Value // unread, and valid as long as the page
	buffer [64]parquet.Value
	err    error
	// widened is set if the pages are from the wide view of the file.
	widened bool
	// started is set once a value of the row in hand has been passed.
	started bool
}

// peek returns nil at the end of the column, or after an error.
func (c *cursor) peek() *parquet.Value {
	if len(c.values) == 0 && !c.fill() {
		return nil
	}
	return &c.values[0]
}

// skip passes the value that peek returned.
func (c *cursor) skip() { c.values, c.started = c.values[1:], true }

func (c *cursor) fill() bool {
	for c.err == nil {
		if c.page == nil {
			if c.page, c.err = c.pages.ReadPage(); c.err != nil {
				break
			}
			c.reader = c.page.Values()
		}
		n, err := c.reader.ReadValues(c.buffer[:])
		if err != nil && !errors.Is(err, io.EOF) {
			c.err = err
			break
		}
		if c.values = c.buffer[:n]; c.widened {
			narrow(c.values)
		}
		if n > 0 {
			return true
		}
		parquet.Release(c.page)
		c.page = nil
	}
	return false
}

// broken returns the error that ended the column, unless that was just its end.
func (c *cursor) broken() error {
	if c.err == nil || errors.Is(c.err, io.EOF) {
		return nil
	}
	return c.err
}

// failure says why peek returned nil where a value was due.
func (c *cursor) failure() error { return cmp.Or(c.broken(), errUneven) }
