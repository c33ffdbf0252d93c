package read

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// An Answer is a record of a file that has replies and no boards. Its values are JSON, or empty if missing.
type Answer struct {
	ID, Value []byte
	Groups    []string
}

// usualAnswers are the names of a field of replies, for a file that has just one of them.
var usualAnswers = []string{"answer", "reply", "response", "completion", "output", "prediction", "moves", "solution"}

// Answers reads the named field of every record of a file, and the fields of
// groups. The file is Parquet, JSON objects, a table by its ending, or else an
// answer on each line. The errors are of type *InputError.
func Answers(path, encoding, name string, groups []string) (answers []Answer, err error) {
	var f opened
	defer func() {
		if err = errors.Join(err, f.close()); err != nil {
			err = fileError(path, err)
		}
	}()
	rows, err := f.openAnswers(path, encoding)
	if err != nil {
		return nil, err
	}
	var row source.Row
	var scratch []byte
	id, value, grouping := field.Named(plan.ID), field.Named(name), newGrouping(groups, nil)
	for {
		if err := rows.Next(&row); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		} else if row.Broken != nil {
			return nil, fmt.Errorf("line %d: %w", row.Line, row.Broken)
		}
		if value.Path == "" && !row.Bare {
			if value, err = answerField(&row); err != nil {
				return nil, err
			}
		}
		answer := Answer{Groups: grouping.pick(&row), Value: bytes.Clone(value.Pick(&row).JSON(&scratch))}
		if row.Bare {
			answer.Value = bytes.Clone(row.Fields[0].Value)
		}
		if own := id.Pick(&row); !own.Blank() {
			answer.ID = bytes.Clone(own.JSON(&scratch))
		}
		answers = append(answers, answer)
	}
	if len(answers) > 0 && !slices.ContainsFunc(answers, func(a Answer) bool { return a.Value != nil }) {
		return nil, fmt.Errorf("no record has the field %q", value.Path)
	}
	return answers, nil
}

func answerField(row *source.Row) (field.Selector, error) {
	var found []field.Selector
	for _, name := range usualAnswers {
		if selector := field.Named(name); selector.Pick(row).Data != nil {
			found = append(found, selector)
		}
	}
	if len(found) != 1 {
		return field.Selector{}, errors.New("--moves-field or --length-field must say which field holds the answers")
	}
	return found[0], nil
}

func (o *opened) openAnswers(path, encoding string) (source.Source, error) {
	s, ending := new(settings), filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path), ".gz"), ".zst"))
	if !strings.HasPrefix(ending, ".json") { // which is UTF-8 whatever the boards are in
		s.encoding, _ = htmlindex.Get(encoding) // Open checks the label
	}
	if err := o.open(input{path: path, pipe: true}, s, new(atomic.Int64)); err != nil || o.text == nil {
		return o.binary.Rows, err
	}
	text := o.text
	_ = text.Fill() // an error stays, and the source meets it
	config := source.Config{IsRecord: func(*source.Row) bool { return true }}
	start := bytes.TrimSpace(text.Unread())
	switch {
	case ending == ".csv", o.format != "":
		config.Plan = Plan{Format: plan.Table, Delimiter: ",", Header: plan.Yes}
	case ending == ".tsv":
		config.Plan = Plan{Format: plan.Table, Delimiter: "tab", Header: plan.Yes}
	case bytes.HasPrefix(start, []byte("[")) && (ending == ".json" || bytes.HasPrefix(bytes.TrimSpace(start[1:]), []byte("{"))):
		config.Format = plan.JSONDocument
	case bytes.HasPrefix(start, []byte("{")), ending == ".jsonl":
		config.Format = plan.JSONValues
	default:
		return &answerLines{text: text}, nil
	}
	rows, _, err := source.Open(text, config)
	return rows, err
}

// answerLines takes every line for an answer, even an empty one, so that none loses its place.
type answerLines struct {
	text   *stream.Text
	quoted []byte
}

func (a *answerLines) Next(row *source.Row) error {
	line, err := a.text.Line()
	if err == nil {
		a.quoted = rawjson.AppendString(a.quoted[:0], line)
		*row = source.Row{Bare: true, Fields: append(row.Fields[:0], rawjson.Member{Value: a.quoted})}
	}
	return err
}

// A grouping picks the fields of Options.Groups.
type grouping struct {
	selectors []field.Selector
	scratch   []byte
}

func newGrouping(names []string, among field.Names) (g grouping) {
	for _, name := range names {
		sel, _ := among.Select(name)
		g.selectors = append(g.selectors, sel)
	}
	return g
}

func (g *grouping) pick(row *source.Row) (values []string) {
	for i := range g.selectors {
		var compact bytes.Buffer
		if value := g.selectors[i].Pick(row); !value.Blank() && json.Compact(&compact, value.JSON(&g.scratch)) != nil {
			compact.Write(rawjson.AppendString(nil, value.Data)) // Python's, perhaps
		}
		values = append(values, compact.String())
	}
	return values
}
