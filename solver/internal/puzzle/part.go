package puzzle

import (
	"errors"
	"runtime"
	"time"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/catalog"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pattern"
	"github.com/fewest/fewest/solver/internal/proof"
)

// An engine is one bound of IDA* on the board that it has been started on.
type engine interface {
	// Within searches the paths that begin with prefix, and that pruner lets
	// through, for the first solution of bound moves.
	// If the board has a shorter solution, it may miss those of bound moves.
	Within(prefix string, bound int, pruner automaton.Automaton) (game.Outcome, error)
	// Front returns, during a poll, the path before which Within has searched everything.
	Front() string
}

// errOutgrown stops a part so that the search can go on with other tables.
var errOutgrown = errors.New("other tables are ready")

// errTurnOver stops a part so that a best effort can choose between proving and shortening again.
var errTurnOver = errors.New("the turn is over")

// noTables is the tier of a plain search.
var noTables = new(tier)

// SearchPart does a valid part of a task's proof, until its Slice is over.
func (s *Searcher) SearchPart(t game.Task, part proof.Part, budget *game.Budget) (proof.Finding, error) {
	if !Solvable(t) || isLine(t) {
		return proof.Finding{}, errors.New("the board needs no search")
	}
	t.Goal, s.shallow, s.turn = goalOf(t), false, 0
	budget.Timeout, budget.Slice = part.Timeout, part.Slice
	budget.Charge(part.Spent)
	if ready := s.awaitTables(t, part, *budget); !ready {
		return proof.Finding{Reached: part.From}, budget.Context.Err()
	}
	// Parts are many, so their time counts from end to end. The next poll repeats an error.
	_ = budget.Check()
	finding, err := s.work(t, part, budget)
	_ = budget.Check()
	finding.Spent = budget.Spent() - part.Spent
	if errors.Is(err, game.ErrSliceOver) || errors.Is(err, game.ErrTimedOut) || errors.Is(err, errOutgrown) {
		err = nil
	}
	return finding, err
}

// awaitTables reports false if a part must still wait for a build. It waits for
// longer than the shortest slice, so that the thread does not spin meanwhile.
func (s *Searcher) awaitTables(t game.Task, part proof.Part, waiting game.Budget) bool {
	if len(t.Cells) > catalog.MaxCells || part.Mode == proof.Shorten {
		return true
	}
	pending := s.setting(part.Mode.Task(t)).shelf.upgrade.Load()
	waiting.Slice = 200 * time.Millisecond
	if pending == nil {
		return true
	}
	err := waiting.Check() // starts the slice
	if err == nil {
		err = pending.await(&waiting)
	}
	return err == nil
}

// work does a part with the best tables at hand. The finding holds even if there is an error.
func (s *Searcher) work(t game.Task, part proof.Part, budget *game.Budget) (f proof.Finding, err error) {
	if part.Mode == proof.Shorten {
		return shortenFor(part, budget)
	}
	s.budget, s.mode = budget, part.Mode
	s.shelf, s.tier = nil, noTables
	s.nodes = -int64(s.poller.Nodes) // those since the last poll belong to earlier parts
	if len(t.Cells) <= catalog.MaxCells {
		s.shelf = s.setting(part.Mode.Task(t)).shelf
		if !s.shallow {
			s.tier = s.shelf.best.Load()
		}
	}
	// A short slice is polled sooner, so that it ends in time. It still gets a few nodes, so that it makes progress.
	const slowestNode, fewestNodes = 200 * time.Nanosecond, 32
	s.poller.Every = game.PollEvery
	if budget.Slice > 0 {
		s.poller.Every = int(min(max(budget.Slice/slowestNode, fewestNodes), game.PollEvery))
	}
	before, tier := budget.Spent(), s.tier
	s.began = before
	do := func() (err error) {
		if part.Mode == proof.Tune {
			f, err = s.tune(t, part)
		} else {
			f, err = s.search(t, part)
		}
		return err
	}
	if tier.blob == nil {
		err = do()
	} else {
		err = tier.blob.Read(do)
		runtime.KeepAlive(tier) // its memory is unmapped when it is collected
	}
	if unnoticed := errors.Is(err, pattern.ErrDamaged); unnoticed || errors.Is(err, cache.ErrDamaged) {
		s.shelf.discard(tier)
		f, err = proof.Finding{Reached: part.From, Doubt: unnoticed}, errOutgrown
	} else if errors.Is(err, cache.ErrChanged) {
		f, err = proof.Finding{Reached: part.From}, errOutgrown
	}
	f.Nodes, f.Spent = s.nodes+int64(s.poller.Nodes), budget.Spent()-before
	if s.shelf != nil && !s.shallow {
		f.Tier = s.shelf.best.Load().rank
	}
	return f, err
}

// start readies the engine of the tier at hand, and returns its estimate.
func (s *Searcher) start(t game.Task, advice proof.Advice) (_ engine, estimate int, err error) {
	if s.tier.blob == nil {
		return &s.plain, s.plain.load(t), nil
	}
	f := s.setting(t).frame
	if s.tier.patterns != nil {
		estimate, err = s.patterns.Start(s.tier.patterns, f.packed(t.Cells, t.Goal), f.directions)
		return &s.patterns, estimate, err
	}
	if s.catalog == nil {
		s.catalog = &catalog.Search{Poller: &s.poller}
	}
	if advice.Tier != s.tier.rank {
		advice.Partitions = nil
	}
	estimate, err = s.catalog.Start(s.tier.catalog, f.unpacked(t), f.grid.Blank, f.directions, advice.Partitions)
	return s.catalog, estimate, err
}

// search goes through a span, one prefix after another. To count, it starts again behind each solution.
func (s *Searcher) search(t game.Task, part proof.Part) (f proof.Finding, err error) {
	engine, estimate, err := s.start(part.Mode.Task(t), part.Advice)
	f = proof.Finding{Reached: part.From, Estimate: estimate}
	if err != nil {
		return f, err
	}
	if c, ok := engine.(*catalog.Search); ok { // the other engines search every path, even in a hunt
		c.Reserve(part.Reserve)
	}
	s.marker = marker{engine: engine}
	defer func() { f.Marks, s.marker = s.marker.marks, marker{} }()
	tree, pruner := part.Mode.Tree(t), s.pruner(part, estimate)
	for f.Reached < part.To {
		var outcome game.Outcome
		for prefix := range tree.Cover(proof.Span{From: f.Reached, To: part.To}) {
			outcome, err = engine.Within(prefix, part.Bound, pruner)
			if err != nil || outcome.Found {
				break
			}
		}
		if err != nil {
			f.Reached = outcome.Path
			return f, err
		}
		f.Reached = part.To
		if outcome.Found {
			f.Found.Add(proof.One(outcome.Path))
			if part.Mode == proof.Count {
				f.Reached = min(proof.After(outcome.Path), part.To)
			}
		}
	}
	return f, nil
}

// pruner returns the longest automaton that the search is likely to repay building.
func (s *Searcher) pruner(part proof.Part, estimate int) automaton.Automaton {
	const worthLongest = 1e9 // nodes, some 15 seconds
	switch {
	case part.Mode == proof.Count:
		return automaton.Strict()
	case part.Advice.Nodes >= worthLongest:
		return automaton.Longest()
	case s.tier.blob != nil:
		return automaton.Long()
	case s.shelf != nil && (s.shelf.smallDue == 0 || s.shelf.spent.Load() < s.shelf.smallDue):
		return automaton.Short() // tables are due soon
	case part.Bound >= estimate+6:
		return automaton.Long()
	}
	return automaton.Short()
}

// poll is called as any engine goes.
func (s *Searcher) poll() error {
	nodes := int64(s.poller.Nodes)
	s.nodes += nodes
	s.shallow = false
	if err := s.budget.Check(); err != nil {
		return err
	}
	if err := s.checkTables(nodes); err != nil {
		return err
	}
	s.marker.poll()
	if s.turn > 0 && s.budget.Spent()-s.began >= s.turn {
		return errTurnOver
	}
	return nil
}

// checkTables charges the shelf with some nodes, and says if the part must change its tables.
func (s *Searcher) checkTables(nodes int64) error {
	if s.shelf == nil {
		return nil
	}
	s.shelf.spent.Add(nodes)
	if s.shelf.isDue() {
		s.library.startUpgrade(s.shelf)
	}
	// A plan has no slice that would end the wait.
	if pending := s.shelf.upgrade.Load(); pending != nil && s.mode != proof.Tune {
		if s.shelf.grid.Cells() > maxExactCells {
			automaton.Long() // every search on stored tables needs it, so it is built while they load
		}
		if err := pending.await(s.budget); err != nil {
			return err
		}
	}
	// Asking the system takes as long as hundreds of nodes, and Read asks again at the end.
	const checkEvery = 16
	s.polls++
	if s.polls%checkEvery == 0 && s.tier.blob != nil && s.tier.blob.Changed() {
		return cache.ErrChanged
	}
	if best := s.shelf.best.Load(); *best != *s.tier {
		return errOutgrown
	}
	return nil
}
