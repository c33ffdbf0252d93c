// Package proof keeps the books of one puzzle's IDA*, so that any number of
// threads can work on it. It searches nothing itself.
//
// The paths of a bound, in alphabetical order, are cut into spans. A thread
// searches a span for a slice of time, and says how far it came.
//
// It is exact because a stretch of paths leaves the books in only two ways: a
// finding for that very span says that it is searched, or it lies behind a
// solution. A bound ends when none is left, in a pass that is not a hunt. So a
// finding that is lost leaves its span to be given out again, and one that is
// late or repeated matches nothing.
package proof

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/shorten"
)

// WorthTuning is the size of bound, in nodes, from which a Plan saves more than it costs.
const WorthTuning = 1e6

// A Proof is the state of one search. It is not safe for concurrent use.
type Proof struct {
	rules   game.Rules
	task    game.Task
	timeout time.Duration

	state
	effort
	// shortener is nil until a best effort needs it, and while a part has it.
	shortener     *shorten.Shortener
	shortenerSlot slot
	// pass is the one at hand.
	pass
	// early is nil until a thread is free for the next bound.
	early *earlyPass
	// tuning is the request for a plan, if needsPlan is set.
	tuning    slot
	needsPlan bool
	// threads is the most that have worked at once in this pass, and lastThreads in the last.
	threads, lastThreads int
	// profile is of the last pass that was searched to its end.
	profile profile

	done bool
	err  error // why it has ended without a solution
}

// state is what a checkpoint keeps beside the open spans.
type state struct {
	Bound int  `json:"bound"`
	Mode  Mode `json:"mode"`
	// Reserve is the number of detours that a hunt holds back. It is 0 in any other pass.
	Reserve int `json:"reserve,omitempty"`
	// Found has the solutions of this pass. Known is one of Bound moves, once any pass has met one.
	Found    Tally         `json:"found,omitzero"`
	Known    string        `json:"known,omitempty"`
	Plan     Plan          `json:"plan,omitzero"`
	Tier     int           `json:"tier"`
	Spent    time.Duration `json:"spent_ns"`
	Nodes    int64         `json:"nodes,omitempty"`
	Forecast forecast      `json:"forecast"`
}

// Begin starts on a solvable task whose Goal is set, and keeps the Proof's memory.
func (p *Proof) Begin(rules game.Rules, t game.Task, timeout time.Duration) {
	*p = Proof{rules: rules, task: t, timeout: timeout, pass: pass{open: p.open[:0]}, needsPlan: true}
	p.startBound(t.KnownBound)
}

// Clone returns a Proof that goes on with the search, even if the caller reuses the task's cells.
// It takes over the Shortener and the profiles, so call Begin on this Proof before using it again.
func (p *Proof) Clone() *Proof {
	clone := *p
	clone.open, clone.task.Cells, clone.task.Goal = slices.Clone(p.open), bytes.Clone(p.task.Cells), bytes.Clone(p.task.Goal)
	p.shortener = nil
	return &clone
}

// nextPossible returns the first length from this one on that a solution can have.
// On a chessboard each move takes the blank to the other colour, so a blank that
// is 3 steps from home needs an odd number of moves: 10 becomes 11, and 11 stays.
func (p *Proof) nextPossible(length int) int {
	from, to, cols := bytes.IndexByte(p.task.Cells, 0), bytes.IndexByte(p.task.Goal, 0), p.task.Cols
	steps := from/cols + from%cols + to/cols + to%cols // of the same parity as the blank's way home
	return length + (length+steps)%2
}

// startBound goes on to the next bound, given that no solution is shorter than this.
func (p *Proof) startBound(length int) {
	if p.Known != "" {
		p.GiveUp(errors.New("the findings of two threads contradict each other"))
		return
	}
	p.Bound = p.nextPossible(max(length, 0))
	if p.Bound > p.task.MaxMoves {
		p.done, p.err = true, game.ErrOverLimit
		return
	}
	p.Forecast.nextBound()
	p.tuning = slot{}
	if p.Forecast.expected() >= WorthTuning {
		p.needsPlan = true
	}
	p.startPass(p.planned(), "")
}

func (p *Proof) planned() Mode {
	if p.Plan.Reverse {
		return Backward
	}
	return Forward
}

func (p *Proof) startPass(mode Mode, from string) {
	p.Mode, p.Reserve, p.Found = mode, 0, Tally{}
	p.pass, p.early = pass{open: p.open[:0]}, nil
	p.Forecast.Nodes = 0
	p.threads, p.lastThreads = 0, p.threads
	if p.profile.backward != (mode == Backward) {
		p.profile = profile{}
	}
	if from != End {
		p.open = append(p.open, slot{Span: Span{from, End}})
	}
}

// Record enters a finding, unless its part no longer matters.
func (p *Proof) Record(part Part, f Finding) {
	switch in, at := p.find(part); {
	case p.done:
		return
	case f.Doubt:
		p.state, p.needsPlan = state{Spent: p.Spent + f.Spent, Nodes: p.Nodes}, true
		p.profile = profile{} // its paths may be longer than the bound
		p.startBound(p.task.KnownBound)
		return
	case part.Mode == Shorten:
		p.recordShortening(part, f)
	case part.Mode == Tune:
		p.recordPlan(part, f)
	case in == &p.pass:
		p.recordSearch(at, part, f)
	case in != nil:
		p.recordEarly(at, part, f)
		return
	default:
		return
	}
	p.Spent += f.Spent
	p.noteTier(f.Tier)
	if f.Estimate > p.Bound {
		p.startBound(f.Estimate)
	}
	for len(p.open) == 0 && !p.done {
		p.endPass()
	}
	p.endIfBoundsMeet()
	if p.timeout > 0 && p.Spent >= p.timeout {
		p.GiveUp(game.TimedOut(p.timeout))
	}
}

// noteTier forgets what was learnt on lesser tables.
func (p *Proof) noteTier(tier int) {
	if tier > p.Tier {
		p.Tier, p.Forecast = tier, forecast{}
		p.needsPlan, p.tuning = true, slot{}
	}
}

// find returns the pass in which a part's span is open, and its position there. The pass is nil if there is none.
func (p *Proof) find(part Part) (in *pass, at int) {
	switch {
	case part.Mode != p.Mode || part.Reserve != p.Reserve:
		return nil, 0
	case part.Bound == p.Bound:
		in = &p.pass
	case part.Bound == p.Bound+2 && p.early != nil:
		in = &p.early.pass
	default:
		return nil, 0
	}
	if at = slices.IndexFunc(in.open, func(s slot) bool { return s.Span == part.Span }); at < 0 {
		return nil, 0
	}
	return in, at
}

func (p *Proof) recordSearch(at int, part Part, f Finding) {
	p.Nodes += f.Nodes
	p.Forecast.add(f.Nodes, f.Spent)
	p.work.add(part, f)
	switch {
	case f.Found.Count == 0 && p.huntIsTooLong():
		p.open = p.open[:0]
	case f.Found.Count == 0 || p.Mode == Count:
		p.Found.Add(f.Found)
		p.advance(at, f.Reached, p.Mode.Tree(p.task), p.threadCount())
	case p.Mode == Forward && !p.task.TakesAny():
		// An earlier span may still hold an earlier solution.
		p.Found, p.Known, p.open = f.Found, f.Found.First, p.open[:at]
	default:
		p.Found, p.open = f.Found, p.open[:0]
	}
}

func (p *Proof) recordPlan(part Part, f Finding) {
	p.noteTier(f.Tier)
	if part.Bound == p.Bound {
		p.tuning = slot{}
	}
	if f.Reached != End {
		return
	}
	// A thread that lacks the best tables, as one that has just started does, must not spoil the plan for them.
	if f.Plan.Forward.Tier < p.Plan.Forward.Tier {
		p.needsPlan = p.needsPlan && part.Bound != p.Bound
		return
	}
	p.Plan = f.Plan
	if part.Bound != p.Bound {
		return
	}
	p.needsPlan = false
	// Other threads have not waited for the plan. Their work is dropped only if
	// it is little, or if the planned pass is smaller than the rest of theirs.
	mode := p.planned()
	advice, rest := p.Plan.advice(mode), p.Plan.advice(p.Mode).Nodes-p.Forecast.Nodes
	switch {
	case p.Mode == Count || p.Known != "" || p.Forecast.Nodes > advice.Nodes/10 && rest <= advice.Nodes:
	case p.shouldHunt(advice):
		p.startHunt(mode, firstReserve)
	case mode != p.Mode:
		p.startPass(mode, "")
	}
	p.Forecast.Sampled = p.Plan.advice(p.Mode).Nodes
}

// endPass goes on from a pass of which no span is left.
func (p *Proof) endPass() {
	switch found := p.Found; {
	case found.Count == 0 && p.Reserve > 0:
		p.endHunt()
	case found.Count == 0:
		p.nextBound()
	case p.Mode == Backward && p.task.TakesAny():
		p.Found, p.done = One(reversed(found.First)), true
	case p.Mode == Backward:
		p.startPass(Forward, "")
		p.Known, p.Forecast.Sampled = reversed(found.First), p.Plan.Forward.Nodes
	case p.Mode == Forward && p.task.Analyze:
		p.startPass(Count, After(found.First))
		p.Found = found
	default:
		p.done = true
	}
}

// GiveUp ends the search for a cause, unless it has ended.
func (p *Proof) GiveUp(cause error) {
	if p.done {
		return
	}
	if errors.Is(cause, game.ErrTimedOut) {
		cause = fmt.Errorf("%w; %v", cause, p.need())
	}
	p.done, p.err = true, &game.GaveUpError{LowerBound: p.Bound, Cause: cause}
}

// Done reports whether the search has ended.
func (p *Proof) Done() bool { return p.done }

// Answer ends a game.Searcher's Search, once the search is Done.
func (p *Proof) Answer(answer *game.Answer) error {
	p.shortener, answer.Nodes = nil, p.Nodes
	if p.err == nil {
		p.Found.Fill(p.task, answer)
	} else if p.task.BestEffort && !errors.Is(p.err, game.ErrOverLimit) {
		answer.Moves = append(answer.Moves[:0], p.bestFound()...)
	}
	return p.err
}

// Progress is how far a search has come.
type Progress struct {
	// Bound is the length that is being tried. No solution is shorter.
	Bound int
	// Share is about how much of that bound is done, from 0 to 1.
	Share float64
	// Threads counts the parts that are out.
	Threads int
	Spent   time.Duration
}

// Progress describes the search as it is now.
func (p *Proof) Progress(now time.Time) Progress {
	out := p.spansOut(now)
	if p.tuning.isOut(now) {
		out++
	}
	if p.shortenerSlot.isOut(now) {
		out++
	}
	return Progress{Bound: p.Bound, Share: p.Forecast.share(), Threads: out, Spent: p.Spent}
}
