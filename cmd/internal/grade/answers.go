package grade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/grading"
)

// answers holds the file of --answers, and hands each record its own.
type answers struct {
	rows []read.Answer
	// byID lists the rows that have each id. It is nil unless all have one.
	byID map[string][]int
	// next counts the records so far, and used the rows that they took.
	next int
	used atomic.Int64
	// taken marks the rows that some record has had.
	taken []bool
}

func readAnswers(o Options) (*answers, error) {
	rows, err := read.ReadAnswers(o.Answers, cmp.Or(o.MovesField, o.LengthField), o.GroupBy)
	if err != nil {
		return nil, err
	}
	a := &answers{rows: rows, taken: make([]bool, len(rows))}
	if !slices.ContainsFunc(rows, func(row read.Answer) bool { return row.ID != nil }) {
		return a, nil
	}
	a.byID = map[string][]int{}
	for i, row := range rows {
		if row.ID == nil {
			return nil, &read.InputError{File: o.Answers, Err: fmt.Errorf("answer %d has no id, though others have", i+1)}
		}
		id := textOf(string(row.ID))
		a.byID[id] = append(a.byID[id], i)
	}
	return a, nil
}

// fill gives a record its answer. Several with its id are a list of samples.
func (a *answers) fill(record *read.Record) {
	var found []int
	if a.byID != nil && len(record.ID) > 0 {
		found = a.byID[textOf(string(record.ID))]
	} else if a.next < len(a.rows) {
		found = []int{a.next}
	}
	a.next++
	record.Field = nil
	for _, i := range found {
		if !a.taken[i] {
			a.taken[i] = true
			a.used.Add(1)
		}
		if len(found) == 1 {
			record.Field = a.rows[i].Value
		} else {
			record.Field = addSample(record.Field, a.rows[i].Value)
		}
	}
	for i := 0; len(found) > 0 && i < len(record.Groups); i++ {
		record.Groups[i] = cmp.Or(a.rows[found[0]].Groups[i], record.Groups[i])
	}
}

// addSample adds the JSON value of a reply, or nil for a missing one, to a list
// that is nil at first. It is put as a message, so that a single move is a sample too.
func addSample(list, value []byte) []byte {
	text, _ := json.Marshal(grading.ReplyText(cmp.Or(string(value), "null"))) // a string always marshals
	if list == nil {
		return fmt.Appendf(nil, `[{"role":"assistant","content":%s}]`, text)
	}
	return fmt.Appendf(list[:len(list)-1], `,{"role":"assistant","content":%s}]`, text)
}

// textOf returns the text of a JSON string, and any other JSON value as it is.
func textOf(value string) string {
	if !strings.HasPrefix(value, `"`) {
		return value
	}
	return gjson.Parse(value).Str
}

// unused counts the answers that no record has taken.
func (a *answers) unused() int64 { return int64(len(a.rows)) - a.used.Load() }

type joined struct {
	read.Records
	answers *answers
}

func (j joined) Read(record *read.Record) error {
	err := j.Records.Read(record)
	if err == nil {
		j.answers.fill(record)
	}
	return err
}
