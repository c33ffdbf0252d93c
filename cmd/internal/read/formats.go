package read

import (
	"io"

	"github.com/fewest/fewest/cmd/internal/columnar"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
)

// binaries lists the formats that are not text. The first that opens a file reads it.
var binaries = []source.Binary{
	{Name: plan.Parquet, Magic: columnar.Magic, Open: openParquet},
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
