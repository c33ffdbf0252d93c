package grade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
)

// joined yields each board with its answers: once, or once for each group that has answered it.
//
// Boards and answers are joined by id if both have ids, and otherwise by order. If only
// some boards have one, the others get no answer, since each answer names its board.
type joined struct {
	in      producer.Source
	answers *answers

	ahead    []producer.Row // read to see whether boards have ids
	aheadErr error          // that ended the looking ahead
	byOrder  bool
	boards   int // so far

	board  producer.Row
	groups [][]read.Answer // of that board, still to be yielded
	fields read.Fields     // of the record that was last yielded
}

func (j *joined) Read(record *producer.Row) error {
	if len(j.groups) == 0 {
		if err := j.nextBoard(); err != nil {
			return err
		}
	}
	*record = j.board
	j.fields, record.Value = read.Fields{Groups: slices.Clone(read.FieldsOf(&j.board).Groups)}, &j.fields
	if len(j.groups) == 0 {
		return nil
	}
	samples := j.groups[0]
	j.fields.Field, j.groups = fieldOf(samples), j.groups[1:]
	for i, value := range samples[0].Groups {
		j.fields.Groups[i] = cmp.Or(value, j.fields.Groups[i])
	}
	return nil
}

func (j *joined) nextBoard() error {
	a := j.answers
	if j.boards == 0 {
		j.byOrder = a.byID == nil || !j.lookForID()
	}
	switch {
	case len(j.ahead) > 0:
		j.board, j.ahead = j.ahead[0], j.ahead[1:]
	case j.aheadErr != nil:
		return j.aheadErr
	default:
		if err := j.in.Read(&j.board); err != nil {
			return err
		}
	}
	j.boards++
	switch named := a.byID[textOf(string(j.board.ID))]; {
	case named != nil && len(j.board.ID) > 0 && named.takenInOrder:
		err := fmt.Errorf("the answer with the id %.40s went by order to a board without one; give every board an id, or none", j.board.ID)
		return &read.InputError{File: a.path, Err: err}
	case named != nil && len(j.board.ID) > 0:
		j.groups = a.take(named, true)
	case j.byOrder && j.boards <= len(a.inOrder):
		j.groups = a.take(a.inOrder[j.boards-1], false)
	}
	return nil
}

// lookForID reports whether one of the first boards has an id. It holds about as many as there are answers.
func (j *joined) lookForID() bool {
	const further = 1000
	for len(j.ahead) < len(j.answers.inOrder)+further {
		var r producer.Row
		if j.aheadErr = j.in.Read(&r); j.aheadErr != nil {
			break
		}
		if j.ahead = append(j.ahead, read.Clone(&r)); len(r.ID) > 0 {
			return true
		}
	}
	return false
}
