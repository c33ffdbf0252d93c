package solver

import (
	"errors"
	"strings"
	"time"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// A Status says how an instance ended. Its number is stored in batches, so it
// never changes.
type Status uint8

// The statuses. The first three are proofs.
const (
	Solved     Status = iota + 1 // Moves is the alphabetically first shortest solution, or with AnyShortest any
	Unsolvable                   // a puzzle, or a marble board with no Limit, has no solution
	OverLimit                    // no solution is within the Limit
	GaveUp                       // time or memory ran out
	Invalid                      // not a board, or past a limit
	Failed                       // it crashed the solver
	Unsearched                   // no search was asked for; a Solver never says so
)

var statusNames = [...]string{
	Solved: "solved", Unsolvable: "unsolvable", OverLimit: "over_limit",
	GaveUp: "gave_up", Invalid: "invalid", Failed: "failed", Unsearched: "unsearched",
}

// String returns the status as results spell it, or "" if there is no such status.
func (s Status) String() string {
	if int(s) >= len(statusNames) {
		return ""
	}
	return statusNames[s]
}

// Answered reports whether the status is a proof.
func (s Status) Answered() bool { return s >= Solved && s <= OverLimit }

// A Result is the outcome of one Instance. In JSON its fields are named and
// spelled as in the command's rows.
type Result struct {
	Status Status `json:"status,omitzero"`
	// Moves spells the solution in D, L, R and U, if Solved: the way the blank
	// goes, or the way the board tilts.
	Moves string `json:"moves,omitempty"`
	// LowerBound is a length that no solution is under, if GaveUp.
	LowerBound int `json:"lower_bound,omitempty"`
	// Error is the cause of GaveUp, Invalid or Failed.
	Error string `json:"error,omitempty"`

	// Solutions counts the shortest solutions, if Solved with Analyze. It stops at 2^53-1.
	Solutions int64 `json:"solutions,omitempty"`
	// Best has the best moves of each state along Moves, if Solved with Analyze.
	Best MoveSets `json:"state_best_moves,omitempty"`
	// FoundMoves is a solution that is not proved shortest, if GaveUp with BestEffort found one.
	FoundMoves string `json:"found_moves,omitempty"`

	// With Stats, Nodes counts the positions that the search expanded, and SearchSeconds
	// is its time, summed over all threads. Both can differ from one search to the next.
	Nodes         int64   `json:"nodes,omitempty"`
	SearchSeconds float64 `json:"search_seconds,omitempty"`
}

// MoveSets has a set of moves for each state of a solution but the last: a byte
// each, whose four low bits stand for D, L, R and U. It is a string so that Results compare with ==.
type MoveSets string

// At spells, in alphabetical order, the set of the state after this many moves. At the goal it is empty.
func (s MoveSets) At(state int) string {
	var letters []byte
	for d := 0; state < len(s) && d < len(game.Letters); d++ {
		if s[state]>>d&1 == 1 {
			letters = append(letters, game.Letters[d])
		}
	}
	return string(letters)
}

// With returns the sets followed by the one that these letters spell, unless they spell no move.
func (s MoveSets) With(letters string) MoveSets {
	var set byte
	for d, letter := range game.Letters {
		if strings.ContainsRune(letters, letter) {
			set |= 1 << d
		}
	}
	if set == 0 {
		return s
	}
	return s + MoveSets([]byte{set})
}

// resultOf turns the end of a search into a Result.
func resultOf(answer *game.Answer, err error) Result {
	switch {
	case err == nil:
		return Result{Status: Solved, Moves: string(answer.Moves), Solutions: answer.Solutions, Best: MoveSets(answer.Best)}
	case errors.Is(err, game.ErrUnsolvable):
		return Result{Status: Unsolvable}
	case errors.Is(err, game.ErrOverLimit):
		return Result{Status: OverLimit}
	}
	result := Result{Status: GaveUp, Error: err.Error(), FoundMoves: string(answer.Moves)}
	if gaveUp, ok := errors.AsType[*game.GaveUpError](err); ok {
		result.LowerBound = gaveUp.LowerBound
	}
	return result
}

// addStats fills in what Instance.Stats asks for.
func (r *Result) addStats(nodes int64, spent time.Duration) {
	r.Nodes, r.SearchSeconds = nodes, float64(spent)/float64(time.Second)
}

// A Need is a forecast of the search time of a whole proof. It can be off by ten times.
type Need = game.Need

// Need returns the forecast that the Error of a puzzle which timed out has, if it has one.
func (r Result) Need() (Need, bool) { return game.FindNeed(r.Error) }

// TimedOut reports whether the search gave up for lack of time.
func (r Result) TimedOut() bool {
	return r.Status == GaveUp && strings.HasPrefix(r.Error, game.ErrTimedOut.Error())
}

// OutOfMemory reports whether the search gave up for lack of memory.
func (r Result) OutOfMemory() bool {
	return r.Status == GaveUp && strings.HasPrefix(r.Error, bfs.ErrMemory.Error())
}

// Length returns the number of moves in the solution, or -1 if there is none.
func (r Result) Length() int {
	if r.Status != Solved {
		return -1
	}
	return len(r.Moves)
}

// Improve returns the better of two results of one instance, so that a second
// search never makes a row worse. Of two that gave up it takes the higher bound
// and the shorter solution.
func (r Result) Improve(later Result) Result {
	switch {
	case r.Status.Answered(), r.Status == GaveUp && later.Status == Failed:
		return r
	case r.Status == GaveUp && later.Status == GaveUp:
		later.LowerBound = max(later.LowerBound, r.LowerBound)
		if r.FoundMoves != "" && (later.FoundMoves == "" || len(r.FoundMoves) < len(later.FoundMoves)) {
			later.FoundMoves = r.FoundMoves
		}
	}
	return later
}
