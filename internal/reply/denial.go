package reply

import "slices"

// readClaims reads what a sentence says in words: that there is no solution or
// no need of one, that the last answer fails, or that the writer has none.
func (r *reader) readClaims(s *sentence) {
	for start := 0; start < len(s.tokens); {
		end := start + 1
		for end < len(s.tokens) && !s.startsClause(end) {
			end++
		}
		r.readClause(s, s.tokens[start:end], end > s.end)
		start = end
	}
}

func (ts tokens) startsClause(i int) bool {
	t := ts[i]
	return t.has(turn) && !ts.at(i+1).is("far") || t.isSign(";") || t.is("and", "which") && ts[i-1].isSign(",")
}

// readClause reads one clause. It is last if no run of its sentence comes after it.
func (r *reader) readClause(s *sentence, clause tokens, last bool) {
	all := clause.roles()
	for i := range clause {
		if clause.deniesAt(i) {
			r.readDenial(s, clause, i)
			return
		}
	}
	switch failed := clause.failure(); {
	case all&supposing != 0 && !clause.negates(knowing):
	case clause.callsSolvable():
		r.choice.withdraw(Denial)
	case clause.needsNoMoves(r.heading):
		r.consider(offer{Answer: Answer{Kind: Moves}, rank: s.claimRank(clause, r.heading, tried)})
	case !last || all&comparing != 0:
	case failed >= 0 && s.marker == unmarked:
		r.chain.close()
		if r.choice.fresh && (s.roles&doubt != 0 || clause[max(0, failed-3):failed].roles()&pronoun != 0) {
			r.choice.withdraw(r.choice.Kind)
		} else if r.choice.fresh {
			r.choice.question()
		}
	case clause.negates(knowing) && r.choice.Kind == Denial:
		r.choice.withdraw(Denial)
	case clause.negates(inability) && s.runs == 0 && (!r.choice.labelled || all&(answerNoun|pronoun|boardNoun) != 0), clause.givesUp():
		r.choice.withdraw(Moves)
	}
}

// failure returns where the tokens say that something does not work, or -1.
func (ts tokens) failure() int {
	for i, t := range ts {
		next := ts.at(i + 1)
		if next.is("quite") {
			next = ts.at(i + 2)
		}
		if t.has(failure) && !ts.at(i-1).is("not", "no") || t.is("not") && next.has(success) && !ts.at(i-2).is("i") {
			return i
		}
	}
	return -1
}

// negates reports whether the writer says "I cannot" or "I am not" of a word with this role.
func (ts tokens) negates(what role) bool {
	for i, t := range ts {
		if t.is("not", "unable", "failed") && ts[i+1:min(len(ts), i+4)].roles()&what != 0 &&
			(i == 0 || slices.ContainsFunc(ts[max(0, i-3):i], func(t token) bool { return t.is("i") })) {
			return true
		}
	}
	return false
}

// phrase reports whether these words come one after another.
func (ts tokens) phrase(first string, second ...string) bool {
	for i, t := range ts {
		if t.text == first && ts.at(i+1).is(second...) {
			return true
		}
	}
	return false
}

func (ts tokens) givesUp() bool { return ts.phrase("give", "up") || ts.phrase("no", "idea") }

func (ts tokens) callsSolvable() bool {
	at := slices.IndexFunc(ts, func(t token) bool { return t.is("solvable") })
	return at > 0 && ts[at-1].is("is", "actually", "indeed") && ts.roles()&(sweeping|bounding) == 0 && !ts.isGeneral()
}

func (ts tokens) needsNoMoves(heading lead) bool {
	if last := ts[len(ts)-1]; last.is("none") || last.isSign("[") {
		return ts.leadTo(len(ts) - 1).under(heading).labels()
	}
	return ts.phrase("already", "solved") && !ts.phrase("not", "already") && ts.roles()&(tileNoun|place) == 0 && !ts.phrase("row", "is") ||
		ts.phrase("no", "moves") && (ts.phrase("moves", "needed", "required") || ts.phrase("are", "needed", "required", "necessary"))
}

func (ts tokens) leadTo(end int) (l lead) {
	for i := range end {
		l.add(ts, i)
	}
	return l
}

// isGeneral reports whether the clause is about "a board", and not this one.
func (ts tokens) isGeneral() bool {
	general := false
	for i, t := range ts {
		if t.is("this") {
			return false
		}
		general = general || t.has(sweeping) && (i < len(ts)-1 || t.is("always")) ||
			t.is("a", "an", "any") && ts[i+1:min(len(ts), i+5)].roles()&boardNoun != 0 && (i == 0 || ts[i-1].is("makes", "for"))
	}
	return general
}

// deniesAt reports whether the words from token i on say that something has no solution.
func (ts tokens) deniesAt(i int) bool {
	t, next := ts[i], ts.at(i+1)
	switch t.text {
	case "unsolvable", "unsolveable", "insolvable", "insoluble", "infeasible":
		return true
	case minusOne:
		return i == len(ts)-1 && (i == 0 || ts[i-1].isSign(":[") || ts[i-1].has(copula))
	case "solvable":
		return next.isSign(":=") && ts.at(i+2).is("no", "false")
	case "impossible":
		return ts.isOfSolving(i, i+1)
	case "unreachable":
		return ts[max(0, i-6):i].roles()&boardNoun != 0 || i == 0 || ts[i-1].isSign(":") || ts.phraseNear(i, "hole")
	case "no":
		return ts.deniesExistence(i)
	case "not", "never":
		switch verb := ts.at(i + 2); {
		case next.is("possible"):
			return ts.isOfSolving(i, i+2)
		case next.is("reachable"), next.is("be") && verb.is("reached"), next.is("reach") && ts.at(i-1).is("can"):
			return ts.phraseNear(i, "goal", "target", "hole", "solved") && !ts.phraseNear(i, "i", "blue")
		case next.is("a", "any") && ts.at(i-2).is("there"):
			return verb.is("solution", "solutions")
		case next.is("exist", "have"):
			return ts.phraseNear(i, "solution", "sequence") && !ts.phraseNear(i, "i")
		default:
			return next.is("solvable") || next.is("be") && verb.is("solved")
		}
	}
	return false
}

func (ts tokens) phraseNear(i int, words ...string) bool {
	const reach = 5
	return slices.ContainsFunc(ts[max(0, i-reach):min(len(ts), i+reach+1)], func(t token) bool { return t.is(words...) })
}

// isOfSolving reports whether the "impossible" from token i to end is said of
// solving the board, and not of one move or of being sure.
func (ts tokens) isOfSolving(i, end int) bool {
	if ts.at(end).is("to") {
		return ts.at(end+1).is("solve", "reach", "get", "transform", "sink", "complete", "win", "achieve")
	}
	subject := ts[max(0, i-4):i]
	return !ts.at(end).has(motion) && !slices.ContainsFunc(subject, func(t token) bool { return t.isMove() || t.is("move", "moving") })
}

// deniesExistence reports whether the "no" at token i says that there is no
// solution, where "no solution comes to mind" only says that the writer has none.
func (ts tokens) deniesExistence(i int) bool {
	noun := i + 1
	for ts.at(noun).has(menu) || ts.at(noun).is("feasible", "such", "finite", "move", "winning") {
		noun++
	}
	if !ts.at(noun).is("solution", "solutions", "sequence", "path", "way") {
		return ts.at(i+1).is("feasible") && len(ts) == i+2
	}
	verb := noun + 1
	if ts.at(verb).is("of") {
		for verb++; ts.at(verb).has(menu | motion | movesNoun); {
			verb++
		}
	}
	before, after := ts.at(i-1), ts.at(verb)
	if ts.at(noun).is("way") {
		return after.is("to") && ts.isOfSolving(i, verb)
	}
	if before.is("is", "are", "has", "exists", "admits", "be") {
		return true
	}
	return (before.class != word || before.has(turn|pronoun) || before.is("means", "and")) &&
		(after.class != word || after.is("exists", "exist", "can", "will", "could", "solves", "reaches", "within", "for", "possible") ||
			after.is("is") && ts.at(verb+1).is("possible"))
}

// readDenial offers the denial at token i, unless its clause takes the force out of it.
func (r *reader) readDenial(s *sentence, clause tokens, i int) {
	all, phrase := clause.roles(), i
	for phrase > 0 && !clause[phrase-1].isSign(",:") {
		phrase--
	}
	negated := slices.ContainsFunc(clause[phrase:i], func(t token) bool { return t.is("not", "doubt", "thought", "could", "either") })
	rest := clause[i:]
	if comma := slices.IndexFunc(rest, func(t token) bool { return t.isSign(",:(-") }); comma >= 0 {
		rest = rest[:comma]
	}
	rival := clause[:i].roles()&alternative != 0 && clause.phraseNear(i, "or", "either", "alternatively") && !slices.ContainsFunc(clause[i:], token.isMove)
	bound, bounded := clause[i:].bound()
	if before, limited := clause[:i].bound(); limited && clause[:i].roles()&bounding != 0 && !bounded {
		bound, bounded = before, true
	}
	switch {
	case all&unsure != 0 && r.choice.Kind == Moves && s.runs > 0, rival && r.choice.Kind == Moves && (s.runs > 0 || clause[0].has(alternative)):
		r.consider(offer{rank: mentioned, rival: true})
	case negated, all&(supposing|unsure) != 0, rest.roles()&personal != 0, clause[i:].roles()&comparing != 0, clause[:min(i+2, len(clause))].isGeneral():
	case clause[0].is("either"), clause.at(i + 1).is("or"), clause.at(i+1).isSign(",") && clause.at(i+2).is("or"):
		r.consider(offer{rank: setApart})
	case bounded && bound > 0:
		r.consider(offer{Answer: Answer{Kind: Denial, Within: bound}, rank: tried})
	case bounded:
	case clause[i].is(minusOne) && clause.leadTo(i).words > 0 && !clause.leadTo(i).has(answerNoun):
	default:
		o := offer{Answer: Answer{Kind: Denial}, rank: s.claimRank(clause[:i+1], r.heading, setApart)}
		o.labelled = o.rank == declared
		if s.runs == 0 && (all&boardNoun != 0 && !clause.phraseNear(i, "otherwise") || i == 0 || clause[0].has(turn)) {
			o.rank = declared
		}
		if s.runs == 0 || !r.choice.labelled && clause[0].has(turn) {
			r.chain.close()
			r.consider(o)
		}
	}
}

// claimRank returns the rank of the claim that a clause ends with.
func (*sentence) claimRank(clause tokens, heading lead, usual rank) rank {
	if l := clause.leadTo(len(clause) - 1); l.has(answerNoun) && slices.ContainsFunc(clause, func(t token) bool { return t.isSign(":") }) ||
		l.labels() || heading.labels() || heading.enclosed {
		return declared
	}
	return usual
}

// bound finds a limit on the number of moves, and its value if a number gives it.
func (ts tokens) bound() (moves int, bounded bool) {
	for i, t := range ts {
		counted := t.class == number || counts[t.text] > 0 || t.is("ten", "few")
		if counted && (ts.at(i+1).is("moves", "steps", "tilts", "move") || ts.at(i-1).is("length", "depth", "within")) {
			if ts.at(i - 1).is("under") {
				return int(t.n) - 1, true
			}
			return int(t.n), true
		}
		bounded = bounded || t.is("within", "limit", "depth")
	}
	return 0, bounded
}
