package proof

import "time"

// An earlyPass is a search of the next bound, begun by threads that would otherwise wait for
// the last parts of the bound at hand. Without it, a large fleet would stand idle
// at the end of each bound, and through most of a small one.
//
// That changes no result. The pass counts only once the bound at hand has ended with
// no solution, and its findings are then what a later search would have given.
type earlyPass struct {
	pass
	// Its nodes and time join the Proof's only then, so that a bound that is never needed cannot use up the timeout.
	nodes int64
	spent time.Duration
}

// mayStartEarly reports whether the next bound may well be searched, and in the same way as this one.
func (p *Proof) mayStartEarly() bool {
	switch next := p.Bound + 2; {
	case p.Mode != p.planned() || p.Reserve > 0:
		return false
	case p.Known != "" || p.Shortest != "" && len(p.Shortest) <= next || next > min(p.task.MaxMoves, mostMoves):
		return false
	case p.task.BestEffort: // it keeps some of its time for shortening
		return false
	}
	return p.timeout <= 0 || p.early == nil || p.Spent+p.early.spent < p.timeout
}

// dealEarly leaves the advice as it is for the bound at hand. A larger forecast
// might make a thread build a longer automaton, for a bound that is never needed.
func (p *Proof) dealEarly(now time.Time) (Part, bool) {
	if p.early == nil {
		p.early = &earlyPass{pass: pass{open: []slot{{Span: Span{To: End}}}}}
	}
	part, dealt := p.dealFrom(&p.early.pass, p.Forecast.expected()*p.Forecast.growth(), now)
	part.Bound = p.Bound + 2
	return part, dealt
}

func (p *Proof) recordEarly(at int, part Part, f Finding) {
	e := p.early
	if moves := f.Found.First; f.Found.Count > 0 {
		// The bound at hand may still have a shorter solution, so this one is kept
		// as unproved. Its span stays open, to be searched again if its bound comes.
		if p.Mode == Backward {
			moves = reversed(moves)
		}
		p.offer(moves)
		e.open[at].due = time.Time{}
		return
	}
	e.nodes, e.spent = e.nodes+f.Nodes, e.spent+f.Spent
	e.work.add(part, f)
	e.advance(at, f.Reached, p.Mode.Tree(p.task), p.threadCount())
}

// nextBound goes on from a bound that has no solution, with what has been done early.
func (p *Proof) nextBound() {
	early, mode := p.early, p.Mode
	p.profile = profile{backward: mode == Backward, entries: p.work.entries}
	p.profile.merge()
	p.startBound(p.Bound + 2)
	if early != nil && !p.done && p.Mode == mode {
		p.pass, p.Nodes, p.Spent = early.pass, p.Nodes+early.nodes, p.Spent+early.spent
		p.Forecast.add(early.nodes, early.spent)
	}
}
