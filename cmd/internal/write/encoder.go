package write

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// An encoder spells the fields of a result in JSON.
type encoder struct {
	Options
	fields []resultField
	// ofStatus has, for each status, the fields that its rows can have.
	ofStatus [solver.Unsearched + 1][]resultField
	columns  rawjson.Object // the fields' names, each with an example of its type

	// The row in hand.
	index  int64
	record *producer.Row
	result *solver.Result
	added  *Additions
	err    error
	state  solver.Instance // on which moves are replayed

	lastNotation struct {
		solver.Notation
		kind  solver.Kind
		asked string
	}
}

type resultField struct {
	statuses int                   // of the rows that have it, as the bits 1<<status
	key      []byte                // the name in quotes, and a colon
	numeric  bool                  // its values need no care in CSV
	value    func(b []byte) []byte // appends nothing if the row has none
}

func (f *resultField) isIn(status solver.Status) bool { return f.statuses&(1<<status) != 0 }

// newEncoder lists the fields in the order in which they are written.
func newEncoder(o Options) *encoder {
	e := &encoder{Options: o}
	results, boards := !o.Instances, o.Instances || o.Format == NPZ
	const ( // sets of statuses
		solved, gaveUp, invalid = 1 << solver.Solved, 1 << solver.GaveUp, 1 << solver.Invalid
		all, valid, unanswered  = ^0, ^invalid, gaveUp | invalid | 1<<solver.Failed
		searched                = solved | gaveUp | 1<<solver.Unsolvable | 1<<solver.OverLimit
	)
	e.add(results, all, "index", Integer, func(b []byte) []byte { return appendInt(b, e.index) })
	e.add(true, all, "id", Value, e.id)
	e.add(boards, valid, "board", Value, func(b []byte) []byte { return e.record.Instance.AppendRows(b) })
	e.add(boards, valid, "goal", Value, e.goal)
	e.add(boards, valid, "max_moves", Integer, e.limit)
	e.add(results, valid, "kind", Text, func(b []byte) []byte { return appendWord(b, e.record.Instance.Kind.String()) })
	e.add(results || o.Format == NPZ && !o.Unlabelled, all, "status", Text, func(b []byte) []byte { return appendWord(b, e.result.Status.String()) })
	measured := solved
	if o.Instances { // which have no status, so -1 says that there is no solution
		measured |= 1 << solver.Unsolvable
	}
	e.add(!o.Unlabelled, measured, "length", Integer, func(b []byte) []byte { return appendInt(b, e.result.Length()) })
	e.add(o.hasMoves(), solved, "moves", Value, func(b []byte) []byte { return e.moves(b, e.result.Moves) })
	e.add(o.hasMoves() && o.Pushes, solved, "pushes", Integer, e.pushes)
	e.add(o.States, solved, "states", Value, e.eachState(func(b []byte, _ int) []byte { return e.state.AppendRows(b) }))
	e.add(results, gaveUp, "lower_bound", Integer, func(b []byte) []byte { return appendInt(b, e.result.LowerBound) })
	located := invalid
	if o.WithSource {
		located = all
	}
	e.add(results, located, "file", Text, func(b []byte) []byte { return appendText(b, e.record.File) })
	e.add(results, located, "line", Integer, func(b []byte) []byte { return appendPositive(b, e.record.Line) })
	e.add(results, unanswered, "error", Text, func(b []byte) []byte { return appendString(b, e.result.Error) })
	e.add(o.Search.Analyze, solved, "best_moves", Value, func(b []byte) []byte { return e.bestMoves(b, &e.record.Instance, 0) })
	e.add(o.Search.Analyze, solved, "solutions", Integer, func(b []byte) []byte { return appendInt(b, e.result.Solutions) })
	e.add(o.Search.Analyze && o.States, solved, "state_best_moves", Value, e.eachState(func(b []byte, i int) []byte { return e.bestMoves(b, &e.state, i) }))
	e.add(o.Search.BestEffort, gaveUp, "found_moves", Value, e.foundMoves)
	e.add(o.Search.BestEffort, gaveUp, "upper_bound", Integer, func(b []byte) []byte { return appendPositive(b, int64(len(e.result.FoundMoves))) })
	e.add(o.Search.Stats, searched, "nodes", Integer, func(b []byte) []byte { return appendInt(b, e.result.Nodes) })
	e.add(o.Search.Stats, searched, "search_seconds", Fraction, func(b []byte) []byte { return strconv.AppendFloat(b, e.result.SearchSeconds, 'f', -1, 64) })
	for i, c := range o.Extra {
		e.add(true, all, c.Name, c.Type, func(b []byte) []byte { return e.extraValue(b, i) })
	}
	e.add(o.Prompt != nil, valid, "prompt", Text, func(b []byte) []byte { return appendString(b, o.Prompt(e.record.Instance)) })
	return e
}

// examples are values of each Type. A null leaves the type to the rows.
var examples = [...]string{Text: "null", Integer: "0", Fraction: "0.5", Boolean: "true", Value: "null"}

func (e *encoder) add(wanted bool, statuses int, name string, t Type, value func([]byte) []byte) {
	column := rawjson.Member{Name: []byte(e.nameOf(name)), Value: []byte(examples[t])}
	if !wanted || e.Header != nil && !slices.Contains(e.Header, e.nameOf(name)) { // an earlier release may have begun the table without it
		return
	}
	f := resultField{statuses, append(rawjson.AppendString(nil, column.Name), ':'), t == Integer, value}
	e.columns, e.fields = append(e.columns, column), append(e.fields, f)
	for status := range e.ofStatus {
		if f.isIn(solver.Status(status)) {
			e.ofStatus[status] = append(e.ofStatus[status], f)
		}
	}
}

// appendRow appends the object of the row in hand, or sets e.err.
func (e *encoder) appendRow(b []byte) []byte {
	b = append(b, '{')
	if kept := e.record.Note; e.Keep != nil && len(kept) > len("{}") {
		b = append(e.appendStrict(b, kept[1:len(kept)-1]), ',')
	}
	fields := e.ofStatus[e.result.Status]
	for i := range fields {
		f, start := &fields[i], len(b)
		b = append(f.value(append(b, f.key...)), ',')
		if isEmpty := len(b) == start+len(f.key)+1; isEmpty {
			b = b[:start]
		}
	}
	return closeWith(b, '}')
}

func (e *encoder) id(b []byte) []byte {
	if id := e.record.ID; len(id) == 0 || id[0] == '"' { // a string needs no care, and nearly every id is one
		return append(b, id...)
	}
	return e.appendStrict(b, e.record.ID)
}

func (e *encoder) goal(b []byte) []byte {
	in := e.record.Instance
	if !in.Kind.HasGoal() || in.Goal == nil && e.Format != NPZ { // an array has no gaps
		return b
	}
	return in.GoalBoard().AppendRows(b)
}

func (e *encoder) limit(b []byte) []byte {
	if moves, limited := e.record.Instance.Limit.Moves(); limited {
		return appendInt(b, moves)
	}
	return b
}

func (e *encoder) pushes(b []byte) []byte {
	if in := &e.record.Instance; in.Kind.HasPushes() {
		return appendInt(b, in.Pushes(e.result.Moves))
	}
	return b
}

// notation returns that of the row in hand, which is nearly always that of the row before.
func (e *encoder) notation() *solver.Notation {
	last := &e.lastNotation
	if kind := e.record.Instance.Kind; kind != last.kind || e.added.Notation != last.asked {
		last.kind, last.asked, last.Notation = kind, e.added.Notation, kind.Notation(cmp.Or(e.added.Notation, e.Notation))
	}
	return &last.Notation
}

// moves appends a solution in the notation.
func (e *encoder) moves(b []byte, moves string) []byte {
	notation := e.notation()
	if notation.Numbered {
		return e.replay(b, moves, len(moves), func(b []byte, i int) []byte { return appendInt(b, piece(&e.state, moves[i])) })
	}
	if notation.Cased {
		moves = e.record.Instance.Cased(moves)
	}
	start := len(b)
	b = appendWord(b, moves)
	for i := start; notation.Reversed && i < len(b); i++ {
		b[i] = cmp.Or(solver.Opposite(b[i]), b[i])
	}
	return b
}

// foundMoves plays the moves first, since no proof vouches for them.
func (e *encoder) foundMoves(b []byte) []byte {
	if e.result.FoundMoves == "" {
		return b
	}
	if end, err := e.record.Instance.After(e.result.FoundMoves); err != nil || !end.Solved() {
		e.err = errors.New("the moves that were found do not solve the board")
	}
	return e.moves(b, e.result.FoundMoves)
}

// bestMoves appends those of the state after i moves, sorted as they are spelled.
func (e *encoder) bestMoves(b []byte, state *solver.Instance, i int) []byte {
	if e.result.Solutions < 1 || len(e.result.Best) != len(e.result.Moves) {
		e.err = errors.New("the solver gave no analysis")
	}
	moves, start := e.result.Best.At(i), len(b)
	switch notation := e.notation(); {
	case notation.Cased: // each is a first move, so they are spelled one by one
		b = append(b, '"')
		for _, move := range moves {
			b = append(b, state.Cased(string(move))...)
		}
		return append(b, '"')
	case !notation.Numbered:
		b = e.moves(b, moves)
		slices.Sort(b[start+1 : len(b)-1])
		return b
	}
	b = append(b, '[')
	for _, move := range slices.SortedFunc(slices.Values([]byte(moves)), func(x, y byte) int { return piece(state, x) - piece(state, y) }) {
		b = append(appendInt(b, piece(state, move)), ',')
	}
	return closeWith(b, ']')
}

// eachState returns the value that is an array with an element for each state of the solution.
func (e *encoder) eachState(element func(b []byte, i int) []byte) func([]byte) []byte {
	return func(b []byte) []byte { return e.replay(b, e.result.Moves, len(e.result.Moves)+1, element) }
}

// replay appends an array of count elements. Element i is made when e.state has had i moves.
func (e *encoder) replay(b []byte, moves string, count int, element func(b []byte, i int) []byte) []byte {
	cells := e.state.Cells[:0]
	cells = append(cells, e.record.Instance.Cells...)
	e.state = e.record.Instance
	e.state.Cells = cells
	b = append(b, '[')
	for i := range count {
		b = append(element(b, i), ',')
		if i == len(moves) {
			break
		} else if err := e.state.Move(moves[i]); err != nil {
			e.err = cmp.Or(e.err, fmt.Errorf("move %d of the solution: %w", i+1, err))
		}
	}
	return closeWith(b, ']')
}

func (e *encoder) extraValue(b []byte, i int) []byte {
	switch {
	case i >= len(e.added.Extra):
		return b
	case e.Extra[i].Type == Text:
		return appendText(b, e.added.Extra[i])
	}
	return append(b, e.added.Extra[i]...)
}

func piece(state *solver.Instance, move byte) int {
	number, _ := state.Piece(move) // a replay reports an illegal move
	return number
}

// closeWith ends an array or object in which a comma follows each value.
func closeWith(b []byte, bracket byte) []byte {
	if last := len(b) - 1; b[last] == ',' {
		b = b[:last]
	}
	return append(b, bracket)
}

func appendInt[T int | int64](b []byte, n T) []byte { return strconv.AppendInt(b, int64(n), 10) }

// appendWord appends a string of plain letters.
func appendWord(b []byte, word string) []byte { return append(append(append(b, '"'), word...), '"') }

func appendString(b []byte, s string) []byte { return rawjson.AppendString(b, stream.UTF8([]byte(s))) }

// appendText and appendPositive take the zero value for none.
func appendText(b []byte, s string) []byte {
	if s == "" {
		return b
	}
	return appendString(b, s)
}

func appendPositive(b []byte, n int64) []byte {
	if n <= 0 {
		return b
	}
	return appendInt(b, n)
}
