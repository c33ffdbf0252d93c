package write

import (
	"fmt"
	"strings"

	"github.com/fewest/fewest/cmd/internal/numpy"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/solver"
)

// arrays lists the fields of an .npz file. Kept fields, and those of the input that only some records have, read back as they were.
func (e *encoder) arrays(kept []string) (fields []numpy.Field) {
	for _, name := range kept {
		fields = append(fields, numpy.Field{Name: name})
	}
	for _, column := range e.columns {
		f := numpy.Field{Name: string(column.Name), Role: numpy.Padded, Example: string(column.Value)}
		switch strings.TrimPrefix(f.Name, field.ResultPrefix) {
		case "id", "max_moves":
			f.Role, f.Example = numpy.Exact, ""
		case "goal":
			f.Role, f.Example = numpy.Boards, ""
		case "board", "states":
			f.Role = numpy.Boards
		}
		fields = append(fields, f)
	}
	if !e.Pushes { // a later row may have them; a field without an example is otherwise left out
		fields = append(fields, numpy.Field{Name: e.nameOf("pushes"), Role: numpy.Padded})
	}
	return fields
}

// A shape is that of all the boards of an .npz file. It is zero until the first.
type shape struct{ rows, cols int }

func (s *shape) admit(board *solver.Board, index int64) error {
	switch own := (shape{board.Rows, board.Cols}); {
	case own == shape{}: // an invalid record has no board
	case *s == shape{}:
		*s = own
	case own != *s:
		return &read.InputError{Err: fmt.Errorf("an .npz file holds boards of one shape, but row %d is %dx%d and those before are %dx%d; "+
			"solve each shape apart, or write Parquet", index, own.rows, own.cols, s.rows, s.cols)}
	}
	return nil
}
