package numpy

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
)

const (
	// maxArrays bounds the memory of an archive, since each array has its own decompressor.
	maxArrays = 1024
	// An archive that unpacks to over largeArchive may do so by at most maxRatio. Boards shrink by about 15.
	largeArchive, maxRatio = 256 << 20, 500
)

// OpenArray opens an .npy file, whose array is the field "board" of each record.
func OpenArray(file *io.SectionReader, p plan.Plan) (*source.Contents, error) {
	a, err := newArray(plan.Board, file.Size(), func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(file, 0, file.Size())), nil
	})
	if err != nil {
		return nil, err
	}
	return openRecords([]*array{a}, p)
}

// OpenArchive opens an .npz file, whose arrays are the fields of the records.
// It returns nil for a zip archive that holds anything else.
func OpenArchive(file *io.SectionReader, p plan.Plan) (*source.Contents, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("the zip archive is truncated or damaged: %w", err)
	}
	unpacked := 0.0
	for _, member := range archive.File {
		if !strings.HasSuffix(member.Name, ".npy") {
			return nil, nil //nolint:nilnil // it is of another format
		}
		unpacked += float64(member.UncompressedSize64)
	}
	switch {
	case len(archive.File) == 0 || len(archive.File) > maxArrays:
		return nil, fmt.Errorf("the .npz file has %d arrays, and may have 1 to %d; stack the boards into one with numpy.stack", len(archive.File), maxArrays)
	case unpacked > max(largeArchive, maxRatio*float64(file.Size())):
		return nil, fmt.Errorf("the .npz file unpacks to over %d times its size: refused as a compression bomb", maxRatio)
	}
	arrays := make([]*array, len(archive.File))
	for i, member := range archive.File {
		name := strings.ToValidUTF8(strings.TrimSuffix(member.Name, ".npy"), "\uFFFD")
		if arrays[i], err = newArray(name, int64(member.UncompressedSize64), member.Open); err != nil {
			return nil, err
		}
	}
	return openRecords(arrays, p)
}

// records yields a record for each board of the main array.
type records struct {
	columns     []*column
	count, done int64
}

// openRecords finds the array of boards. Each other array is a field too, if it has a
// row for every board, or is one value or one board that holds for them all.
func openRecords(arrays []*array, p plan.Plan) (*source.Contents, error) {
	main, err := findBoards(arrays, p)
	if err != nil {
		return nil, err
	}
	r, size := &records{count: int64(main.count())}, 0
	contents := &source.Contents{Rows: r, Count: r.count, Close: r.close}
	for _, a := range arrays {
		constant, err := main.admits(a)
		if err != nil && !isAskedFor(a.name, p) {
			continue
		}
		if err == nil {
			if size += a.rowSize(constant); size > maxRow {
				err = fmt.Errorf("one record of the arrays is over %d MiB", maxRow>>20)
			}
		}
		var c *column
		if err == nil {
			c, err = a.openColumn(constant, a == main.array || a.name == plan.Board)
		}
		if err != nil {
			_ = r.close() // the first failure is the one to report
			return nil, err
		}
		r.columns, contents.Names = append(r.columns, c), append(contents.Names, a.name)
	}
	return contents, nil
}

// isAskedFor reports whether a result could be wrong, or lack its id, without this field.
func isAskedFor(name string, p plan.Plan) bool {
	fields := []string{cmp.Or(p.GoalField, plan.Goal), cmp.Or(p.IDField, plan.ID), plan.Limit}
	return slices.ContainsFunc(fields, func(field string) bool { return strings.EqualFold(field, name) }) ||
		plan.HintsAtGoal(name) && p.BoardField+p.GoalField+p.Goal+p.GoalFile == ""
}

// Next implements source.Source.
func (r *records) Next(row *source.Row) error {
	if r.done == r.count {
		for _, c := range r.columns {
			if err := c.finish(); err != nil {
				return err
			}
		}
		return io.EOF
	}
	r.done++
	*row = source.Row{Fields: row.Fields[:0], Line: r.done, Layout: 1}
	for _, c := range r.columns {
		if err := c.next(); err != nil {
			return err
		}
		row.Fields = append(row.Fields, rawjson.Member{Name: c.field, Value: c.value})
	}
	return nil
}

func (r *records) close() (err error) {
	for _, c := range r.columns {
		err = errors.Join(err, c.close())
	}
	return err
}
