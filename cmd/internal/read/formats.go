package read

import (
	"io"

	"github.com/fewest/fewest/cmd/internal/columnar"
	"github.com/fewest/fewest/cmd/internal/read/levels"
	"github.com/fewest/fewest/cmd/internal/read/npuzzle"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
)

// forms lists the layouts of plain text that belong to one game.
var forms = []source.Form{npuzzle.Positions, npuzzle.PDDL, levels.Form}

// binaries lists the formats that are not text. The first that opens a file reads it.
var binaries = []source.Binary{
	{Name: "parquet", Magic: columnar.Magic, Open: openParquet},
}

// Formats lists the values of Plan.Format.
func Formats() []string {
	names := []string{plan.JSONLines, plan.JSON, plan.Table, plan.TSV, plan.Text}
	for _, b := range binaries {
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
