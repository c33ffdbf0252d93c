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

// sharedSearches has equal instances searched once, as a trainer's many replies to one
// board are. That also gives them one lower bound, so their scores can be compared.
//
// The first such row is searched, and the others are not. Answers come out in order, so
// the first result is there by the time that the others need it.
type sharedSearches struct {
	byKey map[searchKey]*sharedResult
	bytes int
}

// A sharedResult is that of all the rows with one instance. Only the sink touches it.
type sharedResult struct{ solver.Result }

// join returns the result that a row is to share, or nil if it shares none.
func (s *sharedSearches) join(row *producer.Row) *sharedResult {
	const overhead = 500 // bytes of a key and a result, with its moves
	in := &row.Instance
	if _, quick := in.Effort(); quick { // remembering it would cost as much as the search
		return nil
	}
	key := searchKey{in.Kind, in.Cols, string(in.Cells), string(in.Goal), in.Limit, in.Options()}
	if shared, seen := s.byKey[key]; seen {
		row.Known.Status = solver.Unsearched
		return shared
	}
	if s.byKey == nil || s.bytes > mostSharedBytes {
		s.byKey, s.bytes = map[searchKey]*sharedResult{}, 0
	}
	s.byKey[key], s.bytes = new(sharedResult), s.bytes+overhead+len(key.cells)+len(key.goal)
	return s.byKey[key]
}

// settle replaces a row's result by that of the first row which shares it.
func (s *sharedResult) settle(result *solver.Result) {
	if s == nil {
		return
	}
	if s.Status == 0 {
		s.Result = *result
	}
	*result = s.Result
}
