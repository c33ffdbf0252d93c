package reply

// A sentence ends at a stop, or with its line.
type sentence struct {
	tokens
	roles                          role   // of all its tokens
	stop                           *token // of class none if it has none
	marker                         marker
	inTable                        bool // it is a row
	startsLine, endsLine, indented bool

	lead lead // since the last run that was offered
	runs int  // that were offered
	end  int  // of the last of them
}

func (s *sentence) has(r role) bool  { return s.roles&r != 0 }
func (s *sentence) isQuestion() bool { return s.stop.isSign("?") }

func (p *parser) readSentence(s *sentence) {
	before := p.offers
	if s.has(rethinking) {
		p.choice.question()
		p.chain.close()
	}
	if !s.isQuestion() {
		p.readRuns(s)
		p.readClaims(s)
	} else if s.has(alternative) && p.choice.stands() { // a question can only offer a rival: "Or R, D?"
		p.readRuns(s)
	}
	offered := p.offers > before
	if len(s.tokens) > 0 || s.marker != unmarked {
		p.noteProgress(s, offered)
	}
	closesTag := s.stop.is(closingTag)
	switch hasWords := s.hasClass(word); {
	case offered:
		p.heading = lead{}
	case closesTag && (s.at(len(s.tokens)-2).is(openingTag) || !hasWords && p.heading.labels()): // "<answer></answer>"
		p.consider(offer{Answer: Answer{Kind: Moves}, rank: declared, labelled: true, titled: true})
	case s.hidesAnswer(p.heading, p.choice.labelled):
		p.choice = choice{}
		fallthrough
	case hasWords:
		p.chain.adjacent = false
		p.chain.interrupted = p.chain.interrupted || s.startsLine && !s.indented && s.marker == unmarked
		if !s.inTable {
			p.readHeading(s)
		}
	}
	if closesTag {
		p.chain.close()
		p.heading = lead{}
	}
}

// readHeading notes whether a sentence without moves says what the next one is: "## Answer", "Let me try:".
func (p *parser) readHeading(s *sentence) {
	const longestTitle = 5 // words
	l := s.lead
	isTitle := s.startsLine && s.stop.class == none && 0 < l.words && l.words <= longestTitle && !s.hasMove()
	if !s.endsLine || !isTitle && !l.introduces {
		p.heading = lead{}
		return
	}
	if p.heading.onlyOr {
		l.roles |= alternative
	}
	l.introduces, l.colon, l.onlyOr = true, true, l.words == 1 && s.at(0).is("or", "alternatively")
	p.heading = l
	if l.labels() || l.has(alternative|trial) { // what follows is a new start
		p.chain.close()
		p.numbered.inItem = p.numbered.inItem && !l.has(answerNoun)
	}
}

// hidesAnswer reports whether a sentence that offers nothing stands where the answer should: after
// "Answer:", under such a heading, or as a list of tiles. One that counts the moves or points back to them does not.
func (s *sentence) hidesAnswer(heading lead, labelled bool) bool {
	list := s.afterLast("[")
	if s.last().closes == 1 && list.isTile(0) && len(list) > len("1,2") && !labelled && s.marker == unmarked && !s.has(locating) &&
		s.has(answerNoun|motion|copula|conjunction|pronoun) && !list.readRun(0, false, nil).everyTile { // "that makes [4, ?, 2]"
		return true
	}
	colon := len(s.beforeFirst(":"))
	label, rest := s.leadTo(min(colon+1, len(s.tokens))), s.span(colon+1, len(s.tokens))
	if colon == len(s.tokens) && !labelled && s.marker == unmarked && !s.has(copula|modal) {
		label, rest = heading, s.tokens
	}
	counts := len(rest) == 1 && rest[0].class == number || rest.has(unit) && rest.hasClass(number) || rest.hasWord("above", "solved")
	return label.labels() && (label.has(finalNoun) || label.has(answerNoun) && !labelled) && label.words <= 3 && !label.has(partial) && len(rest) > 0 && !counts
}

func (p *parser) readRuns(s *sentence) {
	for i := 0; i < len(s.tokens); {
		if !s.startsRun(i) {
			s.lead.add(s.tokens, i)
			i++
			continue
		}
		next := s.readRun(i, s.inTable, p.steps)
		switch offered := p.offerRun(s, &next); {
		case offered:
			s.runs, s.end, s.lead = s.runs+1, next.end, lead{}
		case next.isTiles(): // mere numbers leave a label standing
			for j := i; j < next.end; j++ {
				s.lead.add(s.tokens, j)
			}
		default:
			s.lead.words, s.lead.introduces = s.lead.words+1, false
			p.choice.latest = false
		}
		i, p.steps = next.end, next.steps
	}
}

// offerRun offers a run, alone or as part of a list, unless it is no answer at all.
func (p *parser) offerRun(s *sentence, next *run) (offered bool) {
	l := s.lead
	if s.runs == 0 {
		l = l.under(p.heading)
	}
	l.enclosed = l.enclosed || s.stop.is(closingTag) && s.endsWith(next)
	if next.notMoves || s.rejects(next, l) || s.isQuestion() && !l.has(alternative) {
		return false
	}
	trailsOff := s.at(next.end).isSign(",") && s.at(next.end+1).isSign(ellipsis)
	next.garbled = next.garbled || trailsOff || s.runs > 0 && s.followsStray(next)
	// "Slide the tile up" and "the tile moves: U, L" say whose way it is. "Move the tiles up, left" is loose talk.
	if l.mover == Blank || l.has(motion) && next.isSingle() != l.introduces {
		for i := 0; i < len(next.steps) && !next.isTiles(); i++ {
			next.steps[i].Mover = l.mover
		}
	}
	list := &p.numbered
	labelled := s.lead.labels() && (!next.isSingle() || l.has(answerNoun))
	if list.inItem && !labelled && !s.isList(next, l) && (s.marker == numeral || next.isSingle() || list.filled && !s.startsLine) {
		return p.offerItem(s, next)
	}
	return p.offerLink(s, next, l)
}

// endsWith reports whether nothing but punctuation follows a run.
func (s *sentence) endsWith(r *run) bool {
	i := r.end
	for s.at(i).isSign(",;)|-") || s.at(i).is("again") {
		i++
	}
	return i == len(s.tokens)
}

// isOnly reports whether a run is all that the sentence says.
func (s *sentence) isOnly(r *run) bool { return s.lead.words == 0 && s.runs == 0 && s.endsWith(r) }

// rejects reports whether the words around a run say that it is not the answer.
func (s *sentence) rejects(next *run, l lead) bool {
	before, earlier := s.at(next.start-1), s.at(next.start-2)
	switch {
	case before.has(rejecting), before.class == word && earlier.is("not", "never"): // "not U, R", "don't play U, R"
		return true
	case s.span(next.start-2, next.start).has(unfinished): // "the moves so far are U, R"
		return true
	case l.has(answerNoun):
		return !l.labels() && s.failsAfter(next)
	case l.has(menu), isAlphabet(next.steps) && l.words > 0 && (!l.labels() || !l.colon): // "you can move up, down, left and right"
		return true
	}
	return s.failsAfter(next)
}

// failsAfter reports whether the next words say that a run fails: "U, R does not work".
func (s *sentence) failsAfter(r *run) bool {
	const reach = 8 // tokens
	after := s.span(r.end, r.end+reach)
	if other := after.index(func(t *token) bool { return t.has(supposing) || t.isMove() && !t.has(success) }); other >= 0 {
		after = after[:other]
	}
	return after.failure() >= 0
}

// followsStray reports whether one unknown word parts a run from the one before: "U, X, D" or "U X D".
func (s *sentence) followsStray(next *run) bool {
	gap := s.tokens[s.end:next.start]
	if s.lead.words != 1 || s.lead.roles != 0 || s.lead.introduces || next.isTiles() {
		return false
	}
	return len(gap) == 1 && len(gap[0].text) == 1 || len(gap) == 3 && gap[0].isSign(",") && gap[2].isSign(",")
}

// isStep reports whether a run in an item of a list is that item's move.
func (s *sentence) isStep(next *run) bool {
	l, before, after := s.lead, s.at(next.start-1), s.at(next.end)
	switch {
	case s.isOnly(next):
		return true
	case l.has(modal | supposing | alternative), after.is("or"): // "we could go left"
		return false
	case next.isTiles(): // "slide tile 4 down", "swap with 4"
		return !before.has(locating) && (next.paired || (l.has(motion) || s.inTable) && next.isSingle() && !after.has(copula))
	case next.faint: // "move e", "e: frees the corner"
		return next.class != arrow && (before.has(motion) || l.words == 0 && after.class != word)
	}
	return l.words == 0 || l.introduces && l.colon || l.has(motion|blankNoun) || s.inTable
}
