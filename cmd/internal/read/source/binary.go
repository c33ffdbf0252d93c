package source

import (
	"io"

	"github.com/fewest/fewest/cmd/internal/read/plan"
)

// A Binary is a format that is not text. A file's first bytes choose it, and it is read at random.
type Binary struct {
	// Name is its --format, and Magic starts each of its files.
	Name, Magic string
	// Open returns nil if the file is of another format that starts alike, as all zip archives do.
	Open func(file *io.SectionReader, p plan.Plan) (*Contents, error)
}

// Contents are what a binary file holds: either Rows or Text.
type Contents struct {
	// Rows yields records whose Line counts from 1. Names lists their fields, and Count is their number.
	Rows  Source
	Names []string
	Count int64
	// Text is a sheet as UTF-8 CSV with a line for each row. Its titles, header and
	// grids are then found as in any text.
	Text io.Reader
	// Sheet is the name of that sheet.
	Sheet string
	// Close, if set, frees what Open took.
	Close func() error
}
