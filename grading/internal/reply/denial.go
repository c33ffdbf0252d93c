package reply

// nearby is how many tokens may lie between a denial and the words that say what it is of.
const nearby = 5

// readDenial offers the denial at token i, unless its clause takes the force out of it.
func (p *parser) readDenial(s *sentence, clause tokens, i int) {
	afterOr := clause.span(i-nearby, i).hasWord("or", "either", "alternatively") && !clause[i:].hasMove()
	beforeOr := clause[0].is("either") || clause.at(i+1).is("or") || clause.at(i+1).isSign(",") && clause.at(i+2).is("or")
	limit, limited := clause.limit(i)
	switch {
	case p.choice.Kind == Moves && (s.runs > 0 && (afterOr || clause.has(unsure)) || afterOr && clause[0].has(alternative)):
		p.consider(offer{rank: mentioned, rival: true}) // "UR, or it is unsolvable"
	case !clause.asserts(i):
	case beforeOr: // "unsolvable or UR"
		p.consider(offer{rank: setApart})
	case limited && limit > 0:
		p.consider(offer{Answer: Answer{Kind: Denial, Within: limit}, rank: tried})
	case limited: // "within the limit"
	case s.runs == 0, !p.choice.labelled && clause[0].has(conjunction): // after moves it must be a conclusion: "U, R fails, so"
		o := offer{Answer: Answer{Kind: Denial}, rank: p.rankOfClaim(clause[:i+1], setApart)}
		o.labelled = o.rank == declared
		if s.runs == 0 && (clause.has(boardNoun) || i == 0 || clause[0].has(conjunction)) { // it is the sentence's point
			o.rank = declared
		}
		p.chain.close()
		p.consider(o)
	}
}

// limit finds the most moves that the denial at token i speaks of. It is 0 if no number gives it.
func (ts tokens) limit(i int) (moves int, limited bool) {
	moves, limited = ts[i:].amount()
	if !limited && ts[:i].has(bounding) { // "within 10 moves there is no solution"
		return ts[:i].amount()
	}
	return moves, limited
}

func (ts tokens) amount() (moves int, found bool) {
	for i := range ts {
		t, before := &ts[i], ts.at(i-1)
		isNumber := t.class == number || t.has(spelledNumber)
		switch {
		case !isNumber || !ts.at(i+1).is("moves", "steps", "tilts", "move") && !before.is("length", "depth", "within"):
		case before.is("under"):
			return int(t.n) - 1, true
		default:
			return int(t.n), true
		}
	}
	return 0, ts.hasWord("within", "limit", "depth")
}

// deniesAt reports whether the words from token i on say that something has no solution.
func (ts tokens) deniesAt(i int) bool {
	switch t := &ts[i]; {
	case t.class != word:
		return false
	case t.is(minusOne) && i == len(ts)-1:
		l := ts.leadTo(i)
		return l.words == 0 || l.labels()
	case t.is("solvable"): // "Solvable: no"
		return ts.at(i+1).isSign(":=") && ts.at(i+2).is("no", "false")
	case t.is("no"):
		return ts.deniesExistence(i)
	case t.is("not", "never"):
		return ts.negatesSolving(i, i+1)
	default: // "unsolvable" is the negative and what it negates in one
		return t.has(negative) && ts.negatesSolving(i, i)
	}
}

// negatesSolving reports whether the negative at token i makes a denial of the word at token what.
func (ts tokens) negatesSolving(i, what int) bool {
	around := ts.span(i-nearby, i+nearby+1)
	ofGoal := around.has(goalNoun) && !around.hasWord("i", "blue")
	switch t := ts.at(what); {
	case what > i && t.has(negative): // "not unsolvable"
	case t.has(solvable): // "cannot be solved"
		return true
	case t.has(possible): // "not possible to solve"
		return ts.isOfSolving(i, what+1)
	case t.has(reachable): // "the goal cannot be reached", "Answer: unreachable"
		return ofGoal || i == what && (around.has(boardNoun) || ts.at(i-1).class == none || ts.at(i-1).isSign(":"))
	case t.is("reach"): // "cannot reach the goal", where "does not reach" is said of some moves
		return ofGoal && ts.at(i-1).is("can")
	case t.is("a", "any"): // "there is not a solution"
		return ts.at(i-2).is("there") && ts.at(what+1).is("solution", "solutions")
	case t.is("exist", "have"): // "a solution does not exist"
		return around.hasWord("solution", "sequence") && !around.hasWord("i")
	}
	return false
}

// isOfSolving reports whether the "impossible" from token i to end is said of
// solving the board, and not of one move or of being sure.
func (ts tokens) isOfSolving(i, end int) bool {
	if ts.at(end).is("to") {
		return ts.at(end + 1).has(solving)
	}
	subject := ts.span(i-4, i)
	return !ts.at(end).has(motion) && !subject.hasMove() && !subject.hasWord("move", "moving")
}

// deniesExistence reports whether the "no" at token i says that there is no
// solution, where "no solution comes to mind" only says that the writer has none.
func (ts tokens) deniesExistence(i int) bool {
	noun := i + 1
	for ts.at(noun).has(qualifier) {
		noun++
	}
	if !ts.at(noun).has(solutionNoun) {
		return ts.at(i+1).is("feasible") && len(ts) == i+2
	}
	verb := noun + 1
	if ts.at(verb).is("of") { // "no sequence of legal moves"
		verb++
		for ts.at(verb).has(menu | motion | movesNoun) {
			verb++
		}
	}
	before, after := ts.at(i-1), ts.at(verb)
	switch {
	case ts[noun].is("way"): // "no way to solve it"
		return after.is("to") && ts.isOfSolving(i, verb)
	case before.has(existence): // "there is no solution"
		return true
	case before.class == word && !before.has(conjunction|pronoun) && !before.is("means", "and"): // "I have no solution"
		return false
	}
	return after.class != word || after.has(predicate) || after.has(copula) && ts.at(verb+1).has(possible)
}
