package read

import (
	"errors"
	"io"
	"strings"

	"github.com/fewest/fewest/cmd/internal/columnar"
	"github.com/fewest/fewest/cmd/internal/numpy"
	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/levels"
	"github.com/fewest/fewest/cmd/internal/read/npuzzle"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/cmd/internal/workbook"
	"github.com/fewest/fewest/producer"
)

// forms lists the layouts of plain text that belong to one game.
var forms = []source.Form{npuzzle.Positions, npuzzle.PDDL, levels.Form}

// binaries lists the formats that are not text. The first that opens a file reads it.
func binaries() []source.Binary {
	return []source.Binary{
		{Name: "parquet", Magic: columnar.Magic, Open: openParquet},
		{Name: "xlsx", Magic: workbook.Magic, Open: openWorkbook},
		{Name: "npy", Magic: numpy.Magic, Open: numpy.OpenArray},
		{Name: "npz", Magic: numpy.ZipMagic, Open: numpy.OpenArchive},
	}
}

// Formats lists the values of Plan.Format.
func Formats() []string {
	names := []string{plan.JSONLines, plan.JSON, plan.Table, plan.TSV, plan.Text}
	for _, b := range binaries() {
		names = append(names, b.Name)
	}
	names = append(names, plan.JSONValues, plan.JSONDocument, plan.Grids, plan.Lines, plan.Numbered, plan.Sized, plan.Matches)
	for _, f := range forms {
		names = append(names, f.Name)
	}
	return names
}

// parquetRows lets a Schema find the file, whose columns keep their types when they are written back.
type parquetRows struct {
	source.Source
	file *columnar.File
}

func openParquet(whole *io.SectionReader, _ Plan) (*source.Contents, error) {
	file, err := columnar.Open(whole, whole.Size())
	if err != nil {
		return nil, err
	}
	return &source.Contents{Rows: parquetRows{file.Rows(), file}, Names: file.Names(), Count: file.NumRows()}, nil
}

func openWorkbook(whole *io.SectionReader, p Plan) (*source.Contents, error) {
	return workbook.Open(whole, p.Sheet, func(sheet io.Reader) bool {
		if p.Format == "xlsx" {
			p.Format = ""
		}
		return holdsBoards(sheet, p)
	})
}

// holdsBoards reports whether a text has a board among its first records, or fits two readings.
func holdsBoards(text io.Reader, p Plan) bool {
	all, err := io.ReadAll(io.LimitReader(text, stream.MaxRecord))
	if err != nil {
		return false
	}
	p.Encoding = "" // a sheet's text is UTF-8
	r, err := Open(nil, Options{Plan: p, Stdin: strings.NewReader(string(all))})
	if err == nil {
		defer r.Close()
	}
	for rec := new(producer.Row); err == nil; {
		if err = r.Read(rec); err == nil && rec.Invalid == "" {
			return true
		}
	}
	doubt, isDoubt := errors.AsType[*detect.DoubtError](err)
	return isDoubt && len(doubt.Choices) > 1
}
