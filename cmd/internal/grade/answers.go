package grade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/grading"
)

// answers holds the file of --answers.
type answers struct {
	path  string
	total int
	// inOrder has the answers to each board, and byID the same if they have ids.
	inOrder []*answerSet
	byID    map[string]*answerSet
	// split is set if some board has answers of several groups.
	split bool
	used  atomic.Int64 // the answers that some board has taken
}

// An answerSet is the answers with one id. Those of one group are the samples of one row.
type answerSet struct {
	groups                  [][]read.Answer
	takenByID, takenInOrder bool
}

func readAnswers(o Options, problem read.Problem) (*answers, error) {
	rows, err := read.Answers(o.Answers, o.Encoding, cmp.Or(o.MovesField, o.LengthField), o.OtherFields())
	if err != nil {
		return nil, err
	}
	a := &answers{path: o.Answers}
	if slices.ContainsFunc(rows, func(row read.Answer) bool { return row.ID != nil }) {
		a.byID = map[string]*answerSet{}
	} else if problem.WithMoves {
		rows = joinCounts(rows)
	}
	type groupKey struct{ id, values string }
	places := map[groupKey]int{} // in the groups of the id's set
	for i, row := range rows {
		if a.byID == nil {
			a.inOrder = append(a.inOrder, &answerSet{groups: [][]read.Answer{rows[i : i+1]}})
			continue
		} else if row.ID == nil {
			return nil, &read.InputError{File: o.Answers, Err: fmt.Errorf("answer %d has no id, though others have", i+1)}
		}
		key := groupKey{textOf(string(row.ID)), strings.Join(row.Groups, "\n")}
		set := a.byID[key.id]
		if set == nil {
			set = new(answerSet)
			a.byID[key.id], a.inOrder = set, append(a.inOrder, set)
		}
		if _, seen := places[key]; !seen {
			places[key], set.groups = len(set.groups), append(set.groups, nil)
		}
		set.groups[places[key]], a.split = append(set.groups[places[key]], row), a.split || len(set.groups) > 1
	}
	a.total = len(rows)
	return a, nil
}

// joinCounts makes one answer of a line that counts moves and the line of moves after it.
func joinCounts(lines []read.Answer) (joined []read.Answer) {
	isCount := func(line read.Answer) bool {
		_, err := strconv.Atoi(strings.TrimSpace(textOf(string(line.Value))))
		return err == nil
	}
	for i, line := range lines {
		if i == 0 || isCount(line) || !isCount(lines[i-1]) {
			joined = append(joined, line)
			continue
		}
		both := &joined[len(joined)-1].Value
		*both, _ = json.Marshal(textOf(string(*both)) + "\n" + textOf(string(line.Value))) // a string always marshals
	}
	return joined
}

// take counts a set as used, and returns its groups.
func (a *answers) take(set *answerSet, byID bool) [][]read.Answer {
	if !set.takenByID && !set.takenInOrder {
		for _, group := range set.groups {
			a.used.Add(int64(len(group)))
		}
	}
	set.takenByID, set.takenInOrder = set.takenByID || byID, set.takenInOrder || !byID
	return set.groups
}

// unused counts the answers that no record has taken.
func (a *answers) unused() int64 { return int64(a.total) - a.used.Load() }

// fieldOf returns the JSON value of one answer, or the list of several.
// Each of those is put as a message, so that even a single move is a sample.
func fieldOf(samples []read.Answer) []byte {
	if len(samples) == 1 {
		return samples[0].Value
	}
	var list []byte
	for _, sample := range samples {
		text, _ := json.Marshal(grading.ReplyText(cmp.Or(string(sample.Value), "null"))) // a string always marshals
		list = fmt.Appendf(list, `,{"role":"assistant","content":%s}`, text)
	}
	list[0] = '['
	return append(list, ']')
}

// textOf returns the text of a JSON string, and any other JSON value as it is.
func textOf(value string) string {
	if !strings.HasPrefix(value, `"`) {
		return value
	}
	return gjson.Parse(value).Str
}
