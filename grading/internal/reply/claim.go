package reply

// readClaims reads what each clause of a sentence says in words.
func (p *parser) readClaims(s *sentence) {
	mayClaim := s.has(negative|denying|failure|refusal|atGoal|claiming) || s.last().isSign("[")
	for start := 0; mayClaim && start < len(s.tokens); {
		end := start + 1
		for end < len(s.tokens) && !s.startsClause(end) {
			end++
		}
		p.readClause(s, s.tokens[start:end], end > s.end)
		start = end
	}
}

func (ts tokens) startsClause(i int) bool {
	t := &ts[i]
	return t.has(conjunction) || t.isSign(";") || ts[i-1].isSign(",") && t.is("and", "which")
}

// readClause reads one clause. It is last if no run of its sentence is offered after it.
func (p *parser) readClause(s *sentence, clause tokens, last bool) {
	if i := clause.denial(); i >= 0 {
		p.readDenial(s, clause, i)
		return
	}
	failed, uncertain := clause.failure(), clause.writerLacks(knowing)
	switch {
	case clause.has(supposing) && !uncertain: // a condition claims nothing, but "I am not sure if" does
	case clause.callsSolvable():
		p.choice.withdraw(Denial)
	case clause.needsNoMoves(p.heading):
		p.consider(offer{Answer: Answer{Kind: Moves}, rank: p.rankOfClaim(clause, tried)})
	case !last, clause.has(comparing): // it is not about the standing offer: "I cannot find a shorter one"
	case failed >= 0 && s.marker == unmarked:
		p.chain.close()
		// It is surely the standing offer that fails in "wait, wrong" and "that is wrong".
		if surely := s.has(rethinking) || clause.span(failed-3, failed).has(pronoun); p.choice.latest && surely {
			p.choice.withdraw(p.choice.Kind)
		} else if p.choice.latest {
			p.choice.question()
		}
	case uncertain && p.choice.Kind == Denial:
		p.choice.withdraw(Denial)
	case clause.has(refusal):
		p.choice.withdraw(Moves)
	case clause.writerLacks(ability) && s.runs == 0 && (!p.choice.labelled || clause.has(answerNoun|pronoun|boardNoun)):
		p.choice.withdraw(Moves) // "I can't solve this", but after a label not "I can't provide a picture"
	}
}

// rankOfClaim returns the rank of the claim that a clause ends with.
func (p *parser) rankOfClaim(clause tokens, unlabelled rank) rank {
	if clause.leadTo(len(clause)-1).has(answerNoun) || p.heading.labels() || p.heading.enclosed {
		return declared
	}
	return unlabelled
}

// failure returns where the tokens say that something does not work, or -1.
func (ts tokens) failure() int {
	for i := range ts {
		t, next := &ts[i], ts.at(i+1)
		undoes := t.has(negative) && t.is("not") && (next.has(success) || next.is("quite")) && !ts.at(i-2).is("i")
		if undoes || t.has(failure) && !ts.at(i-1).is("not", "no") {
			return i
		}
	}
	return -1
}

// writerLacks reports whether the writer says "I cannot" or "I am not" of a word with this role.
func (ts tokens) writerLacks(what role) bool {
	const reach = 3 // tokens
	for i := range ts {
		if ts[i].class == word && ts[i].is("not", "unable", "failed") && ts.span(i+1, i+1+reach).has(what) && (i == 0 || ts.span(i-reach, i).hasWord("i")) {
			return true
		}
	}
	return false
}

// callsSolvable finds "it is solvable", said of this board.
func (ts tokens) callsSolvable() bool {
	at := ts.index(func(t *token) bool { return t.is("solvable") })
	return at > 0 && ts[at-1].is("is", "actually", "indeed") && !ts.has(sweeping|bounding) && !ts.isGeneral()
}

// needsNoMoves finds "Answer: none", "Answer: []", "it is already solved" and "no moves are needed".
func (ts tokens) needsNoMoves(heading lead) bool {
	if last := ts.last(); last.is("none") || last.isSign("[") {
		return ts.leadTo(len(ts) - 1).under(heading).labels()
	}
	at := ts.index(func(t *token) bool { return t.has(atGoal) })
	if at < 0 || ts[at].is("no_moves") {
		return at >= 0 && ts.span(at, at+3).has(necessity)
	}
	subject := ts.at(at - 1)
	if subject.has(copula) {
		subject = ts.at(at - 2)
	}
	return subject.class != word && subject.class != number || subject.has(boardNoun|pronoun) // and not a row or a tile
}

// isGeneral reports whether the words are about "a board" or "some boards", and not this one.
func (ts tokens) isGeneral() bool {
	const reach = 4 // tokens from an article to its noun
	general := ts.has(sweeping)
	for i := range ts {
		isTopic := i == 0 || ts[i-1].is("makes", "for")
		general = general || isTopic && ts[i].is("a", "an", "any") && ts.span(i+1, i+1+reach).has(boardNoun)
	}
	return general && !ts.hasWord("this")
}
