package proof

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/shorten"
)

// mostMoves is far beyond any bound that a search can reach.
const mostMoves = 4096

// A Mode is what a part asks for.
type Mode string

// The modes.
const (
	// Forward asks for the first solution in a span.
	Forward Mode = "forward"
	// Backward asks the same of the way from the goal to the board. Its solutions
	// are the task's own played backwards, yet its search can be ten times shorter or longer.
	Backward Mode = "backward"
	// Count asks for every solution in a span.
	Count Mode = "count"
	// Tune asks for a Plan.
	Tune Mode = "tune"
	// Shorten asks for a short solution with no proof. Such a part cannot leave its process.
	Shorten Mode = "shorten"
)

// Task returns the task that a search in this mode works on. Its Goal must be set.
func (m Mode) Task(t game.Task) game.Task {
	if m == Backward {
		t.Cells, t.Goal = t.Goal, t.Cells
	}
	return t
}

// Tree returns the paths of that task.
func (m Mode) Tree(t game.Task) Tree {
	return Tree{t.Rows, t.Cols, bytes.IndexByte(m.Task(t).Cells, 0)}
}

// A Part is one thread's work on a proof, for one slice of time.
type Part struct {
	Mode Mode `json:"mode"`
	// Bound is the length of the solutions to look for. The finding counts only if none is shorter.
	Bound int `json:"bound"`
	// Reserve, if not zero, makes the part one of a hunt, which may pass over solutions.
	Reserve int `json:"reserve,omitempty"`
	Span
	// Slice is how long to work on it; zero is until it is done.
	Slice time.Duration `json:"slice_ns"`
	// Spent is the whole search's time so far, and Timeout its limit, if not zero.
	Spent   time.Duration `json:"spent_ns"`
	Timeout time.Duration `json:"timeout_ns"`
	// Advice affects only the speed.
	Advice Advice `json:"advice,omitzero"`
	// Shortener does a part to Shorten, and has Allowance for this and later slices, if that is not zero.
	Shortener *shorten.Shortener `json:"-"`
	Allowance time.Duration      `json:"-"`
}

// Advice says how best to search a bound in one direction.
type Advice struct {
	// Partitions picks from the catalog of the tables of this Tier.
	Tier       int   `json:"tier,omitempty"`
	Partitions []int `json:"partitions,omitempty"`
	// Nodes is the likely size of the bound, or 0 if that is unknown.
	Nodes float64 `json:"nodes,omitempty"`
}

// A Plan says how best to search a bound.
type Plan struct {
	Forward  Advice `json:"forward,omitzero"`
	Backward Advice `json:"backward,omitzero"`
	// Reverse says that searching backwards promises to be quicker.
	Reverse bool `json:"reverse,omitempty"`
}

func (p *Plan) advice(m Mode) Advice {
	if m == Backward {
		return p.Backward
	}
	return p.Forward
}

// A Finding is what came of a Part.
type Finding struct {
	// Reached ends the stretch at the start of the span that is dealt with.
	Reached string `json:"reached"`
	// Found has the solutions in that stretch: all for Count, and else the first.
	Found Tally `json:"found,omitzero"`
	// Marks cut that stretch into pieces of about equal work. They affect only the speed.
	Marks []string `json:"marks,omitempty"`
	// Estimate is a length that the tables show no solution to be under.
	Estimate int  `json:"estimate"`
	Plan     Plan `json:"plan,omitzero"`
	// Tier ranks the tables that the thread now has, from 0 for none.
	Tier int `json:"tier"`
	// Doubt says that the thread's tables had been damaged unnoticed, so that earlier findings may be wrong.
	Doubt bool          `json:"doubt,omitempty"`
	Nodes int64         `json:"nodes"`
	Spent time.Duration `json:"spent_ns"`
}

// Validate names the first rule that a part from elsewhere breaks.
func (p *Part) Validate() error {
	switch {
	case !slices.Contains([]Mode{Forward, Backward, Count, Tune}, p.Mode) && (p.Mode != Shorten || p.Shortener == nil):
		return fmt.Errorf("%.20q is not a mode of search", p.Mode)
	case p.Bound < 0 || p.Bound > mostMoves:
		return fmt.Errorf("a bound is from 0 to %d, not %d", mostMoves, p.Bound)
	case p.Reserve < 0 || p.Reserve > firstReserve:
		return fmt.Errorf("a reserve is from 0 to %d, not %d", firstReserve, p.Reserve)
	case !p.valid(p.Bound):
		return fmt.Errorf("%.80q to %.80q is not a span of paths of %d moves", p.From, p.To, p.Bound)
	case min(p.Slice, p.Spent, p.Timeout) < 0:
		return errors.New("a time is negative")
	}
	return nil
}

// Check names the first way in which a finding from elsewhere cannot be a part's.
// It plays the solution. That a stretch has none must be taken on trust.
func (p *Proof) Check(part Part, f Finding) error {
	if err := part.Validate(); err != nil {
		return err
	}
	switch {
	case f.Reached < part.From || f.Reached > part.To || f.Reached != End && !isPath(f.Reached, part.Bound):
		return fmt.Errorf("%.80q is not in the part's span", f.Reached)
	case f.Estimate < 0 || f.Estimate > mostMoves || f.Nodes < 0 || f.Spent < 0:
		return errors.New("a number is out of range")
	case part.Mode == Shorten:
		return p.checkFound(f.Found.First)
	case f.Found.Count != 0 && !(Span{part.From, f.Reached}).holds(f.Found.First):
		return fmt.Errorf("the solution %.80q is not in what was searched", f.Found.First)
	}
	return p.checkTally(part.Mode, part.Bound, f.Found)
}

// checkFound plays a solution of any length.
func (p *Proof) checkFound(moves string) error { return p.checkTally(Forward, len(moves), One(moves)) }

func (p *Proof) checkTally(mode Mode, bound int, t Tally) error {
	if t.Count == 0 {
		return nil
	}
	if t.Count < 0 || t.Count > game.MostSolutions || t.Best != nil && len(t.Best) != bound {
		return errors.New("the count of solutions is malformed")
	}
	task := mode.Task(p.task)
	task.Cells = bytes.Clone(task.Cells)
	legal := len(t.First) == bound && isPath(t.First, bound)
	for i := 0; legal && i < bound; i++ {
		legal = p.rules.Move(task, game.Direction(strings.IndexByte(game.Letters, t.First[i]))) == nil
	}
	if !legal || !p.rules.Solved(task) {
		return fmt.Errorf("%.80q is not a solution of %d moves", t.First, bound)
	}
	return nil
}
