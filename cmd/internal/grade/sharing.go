package grade

import (
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// mostSharedBytes bounds the memory of the searches that are remembered. Past it, all are forgotten.
const mostSharedBytes = 16 << 20

// A searchKey tells apart the instances whose results may differ.
type searchKey struct {
	kind        solver.Kind
	cols        int
	cells, goal string
	limit       solver.Limit
	options     solver.Options
}

// A sharingSource has equal instances searched once, as a trainer's many replies to one
// board are. That also gives them one lower bound, so their scores can be compared.
//
// The first such row is searched, and the others are not. Answers come out in order, so
// the sharingSink has the first result by the time that the others need it.
type sharingSource struct {
	producer.Source
	results map[searchKey]*solver.Result
	bytes   int
}

// A sharedValue wraps the Value of a row whose result is shared. Only the sink touches the result.
type sharedValue struct {
	own    producer.Value
	result *solver.Result
}

func (v sharedValue) Size() int {
	if v.own == nil {
		return 0
	}
	return v.own.Size()
}

func (s *sharingSource) Read(row *producer.Row) error {
	if err := s.Source.Read(row); err != nil || row.Invalid != "" || row.Known.Status != 0 {
		return err
	}
	in := &row.Instance
	if _, quick := in.Effort(); quick { // remembering it would cost as much as the search
		return nil
	}
	key := searchKey{in.Kind, in.Cols, string(in.Cells), string(in.Goal), in.Limit, in.Options()}
	result, seen := s.results[key]
	if seen {
		row.Known.Status = solver.Unsearched
	} else {
		result = s.remember(key)
	}
	row.Value = sharedValue{row.Value, result}
	return nil
}

func (s *sharingSource) remember(key searchKey) *solver.Result {
	const overhead = 500 // bytes of a key and a result, with its moves
	if s.results == nil || s.bytes > mostSharedBytes {
		s.results, s.bytes = map[searchKey]*solver.Result{}, 0
	}
	s.results[key], s.bytes = new(solver.Result), s.bytes+overhead+len(key.cells)+len(key.goal)
	return s.results[key]
}

// A sharingSink gives each row of a sharingSource its result and its own Value back.
type sharingSink struct{ producer.Sink }

func (s sharingSink) Write(answer *producer.Answer) error {
	if shared, is := answer.Row.Value.(sharedValue); is {
		if shared.result.Status == 0 {
			*shared.result = answer.Result
		}
		answer.Row.Value, answer.Result = shared.own, *shared.result
	}
	return s.Sink.Write(answer)
}
