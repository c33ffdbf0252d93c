package encode

import (
	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// keptColumns fit kept records into the columns of a Schema.
type keptColumns struct {
	*dataset.Schema
	index   map[string]int
	members rawjson.Object

	// cells has the JSON of each column's value, and rest an object of the fields
	// that have no column. Either may be empty.
	cells [][]byte
	rest  []byte
}

func newKeptColumns(s *dataset.Schema) *keptColumns {
	k := &keptColumns{Schema: s, index: map[string]int{}, cells: make([][]byte, len(s.Names))}
	for i, name := range s.Names {
		k.index[name] = i
	}
	return k
}

// fit sets cells and rest, which then point into record.
func (k *keptColumns) fit(record []byte) error {
	clear(k.cells)
	if k.rest = k.rest[:0]; len(record) == 0 {
		return nil
	}
	if err := k.members.Parse(record, nil); err != nil {
		return err
	}
	for i, member := range k.members {
		column, found := i, i < len(k.Names) && k.Names[i] == string(member.Name)
		if !found {
			column, found = k.index[string(member.Name)]
		}
		switch {
		case found && k.cells[column] == nil:
			k.cells[column] = member.Value
		case string(member.Name) == field.Rest:
			k.rest = append(k.rest, field.Value{Data: member.Value}.Text(new([]byte))...)
		default:
			k.spill(member)
		}
	}
	return nil
}

func (k *keptColumns) spill(member rawjson.Member) {
	if len(k.rest) == 0 {
		k.rest = append(k.rest, '{')
	} else {
		k.rest[len(k.rest)-1] = ','
	}
	k.rest = append(append(append(rawjson.AppendString(k.rest, member.Name), ':'), member.Value...), '}')
}
