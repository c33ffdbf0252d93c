package columnar

import (
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// maxFields bounds the memory of a Writer, which has buffers for each column.
const maxFields = 2000

// maxBounded is the longest value of a field whose least and greatest values are noted.
// They are held whole, for every page in memory and for every row group in the footer.
const maxBounded = 1 << 10

var errTooWide = fmt.Errorf("the rows have more than %d different fields; write JSON Lines instead of Parquet", maxFields)

// A Field is one that a Writer's file has even if no row does.
type Field struct {
	Name string
	// Type holds as long as every value fits it. Then, or if it is zero, the
	// field takes the narrowest type that holds all its values.
	Type Type
}

// A Type is that of a field.
type Type struct{ field parquet.Field }

// Integers is the type of whole numbers.
func Integers() Type { return Type{&named{Node: parquet.Optional(parquet.Int(64))}} }

// Fractions is the type of any numbers.
func Fractions() Type { return Type{&named{Node: parquet.Optional(parquet.Leaf(parquet.DoubleType))}} }

// Booleans is the type of true and false.
func Booleans() Type { return Type{&named{Node: parquet.Optional(parquet.Leaf(parquet.BooleanType))}} }

// Type returns the type of field i of Names. A nil File has only zero Types.
func (f *File) Type(i int) Type {
	if f == nil {
		return Type{}
	}
	return Type{f.root.children[i].origin}
}

// A draft is a field whose type is still open.
type draft struct {
	name     string
	declared parquet.Field // nil once a value does not fit
	tree     *node
	trial    shredder
	inferred inference
	seen     bool // in the row in hand
	long     bool // set once a value is over maxBounded
}

func newDraft(f Field) *draft {
	d := &draft{name: f.Name}
	if f.Type.field != nil {
		d.declared = retype(f.Type.field, f.Name, writable)
		d.tree = new(treeBuilder).field(d.declared, 0, 0)
		d.trial = shredder{columns: make([][]parquet.Value, d.tree.end), exact: true}
	}
	return d
}

func (d *draft) try(json []byte) {
	if d.trial.reset(); d.declared != nil && !d.trial.value(d.tree, json, 0) {
		d.declared = nil
	}
}

// A schema is drawn up from all the rows of a file.
type schema struct {
	drafts  []*draft
	byName  map[string]*draft
	open    int // the place of the next new field
	spare   int
	members rawjson.Object
}

func newSchema(before, after []Field) *schema {
	s := &schema{byName: map[string]*draft{}, spare: maxInnerFields}
	for i, f := range slices.Concat(before, after) {
		if s.byName[f.Name] != nil {
			continue
		}
		s.byName[f.Name] = newDraft(f)
		if s.drafts = append(s.drafts, s.byName[f.Name]); i < len(before) {
			s.open++
		}
	}
	return s
}

func (s *schema) observe(line []byte) error {
	if err := s.members.Parse(line, nil); err != nil {
		return err
	}
	for _, member := range s.members {
		d := s.byName[string(member.Name)]
		if d == nil {
			if len(s.drafts) >= maxFields {
				return errTooWide
			}
			d = newDraft(Field{Name: string(member.Name)})
			s.byName[d.name], s.drafts = d, slices.Insert(s.drafts, s.open, d)
			s.open++
		}
		d.try(member.Value)
		d.inferred.observe(member.Value, &s.spare)
		d.seen, d.long = true, d.long || len(member.Value) > maxBounded
	}
	for _, d := range s.drafts {
		if !d.seen && d.declared != nil && !d.tree.nullable {
			d.declared = nil
		}
		d.seen = false
	}
	return nil
}

func (s *schema) fields() []parquet.Field {
	fields := make([]parquet.Field, len(s.drafts))
	for i, d := range s.drafts {
		if fields[i] = d.declared; d.declared == nil {
			fields[i] = &named{d.inferred.node(), d.name}
		}
		if d.long {
			fields[i] = retype(fields[i], d.name, withoutIndex)
		}
	}
	return fields
}
