package reply

import "slices"

// A sentence ends at a stop, or with its line.
type sentence struct {
	tokens
	stop                           token // of class none if it has none
	marker                         marker
	cells                          bool // it is a row of a table
	startsLine, endsLine, indented bool

	roles role
	lead  lead // since the last run
	runs  int  // that were taken
	end   int  // of the last of them
}

func (r *reader) readSentence(s *sentence) {
	s.roles = s.tokens.roles()
	before := r.offers
	if s.roles&doubt != 0 {
		r.choice.question()
		r.chain.close()
	}
	if !s.stop.isSign("?") || s.roles&answerNoun == 0 && s.roles&alternative != 0 {
		r.readRuns(s)
	}
	if !s.stop.isSign("?") {
		r.readClaims(s)
	}
	offered := r.offers > before
	if len(s.tokens) > 0 || s.marker != unmarked {
		r.cutOff = s.isUnfinished(offered, r.choice.rank)
	}
	hasWords := slices.ContainsFunc(s.tokens, func(t token) bool { return t.class == word })
	switch {
	case offered:
		r.heading.forget()
	case s.stop.is(closingTag) && (s.at(len(s.tokens)-2).is(openingTag) || !hasWords && r.heading.labels() && r.heading.has(answerNoun)):
		r.consider(offer{Answer: Answer{Kind: Moves}, rank: declared, labelled: true})
	case hasWords:
		r.chain.adjacent = false
		r.chain.interrupted = r.chain.interrupted || s.startsLine && !s.indented && s.marker == unmarked
		r.readHeading(s)
	}
	if s.stop.is(closingTag) {
		r.chain.close()
		r.heading.forget()
	}
}

func (r *reader) consider(o offer) {
	r.offers++
	r.choice.consider(o)
}

// readHeading notes a sentence without moves that says what the next one is.
func (r *reader) readHeading(s *sentence) {
	const longest = 5 // words of a heading that has no colon
	if s.cells {
		return
	}
	l, last := s.lead, s.at(len(s.tokens)-1)
	title := s.startsLine && s.stop.class == none && 0 < l.words && l.words <= longest && !slices.ContainsFunc(s.tokens, token.isMove)
	if !l.tied && !title && !last.isSign(":") || !s.endsLine {
		r.heading.forget()
		return
	}
	if r.heading.or {
		l.roles |= alternative
	}
	l.tied, l.colon, l.or = true, true, l.words == 1 && s.at(0).is("or", "alternatively")
	if r.heading = l; l.labels() || l.has(alternative|trial) {
		r.chain.close()
		r.numbered.inItem = r.numbered.inItem && !l.has(answerNoun)
	}
}

// isUnfinished reports whether a reply that ended with this sentence would be cut off.
func (s *sentence) isUnfinished(offered bool, standing rank) bool {
	const fewest = 4 // words; a shorter line without a stop is a label or a greeting
	last := s.at(len(s.tokens) - 1)
	switch {
	case s.stop.class != none:
		return false
	case last.class == none, last.has(dangling), last.isSign(string(ellipsis)):
		return true
	case offered:
		return standing == tried && s.end < len(s.tokens)
	case last.isSign(",:(-"):
		return !s.cells && s.roles != 0
	}
	return s.marker == unmarked && !s.indented && s.lead.words >= fewest && (last.class == word || standing == tried)
}

func (r *reader) readRuns(s *sentence) {
	for i := 0; i < len(s.tokens); {
		if !s.startsRun(i) {
			s.lead.add(s.tokens, i)
			i++
			continue
		}
		next := s.readRun(i, s.cells)
		switch taken := r.take(s, next); {
		case taken:
			s.runs, s.end, s.lead = s.runs+1, next.end, lead{}
		case next.class == number: // mere numbers leave a label standing
			for j := i; j < next.end; j++ {
				s.lead.add(s.tokens, j)
			}
		default:
			s.lead.words, s.lead.tied = s.lead.words+1, false
			r.choice.fresh = false
		}
		i = next.end
	}
}

// closes reports whether nothing but punctuation follows token i-1.
func (s *sentence) closes(i int) bool {
	for s.at(i).isSign(",;)|-") || s.at(i).is("again") {
		i++
	}
	return i == len(s.tokens)
}

// take offers a run, alone or as part of a list, and reports whether it was moves at all.
func (r *reader) take(s *sentence, next run) bool {
	l := s.lead
	bare := l.words == 0 && s.runs == 0 && s.closes(next.end)
	if s.runs == 0 {
		l = l.under(r.heading)
	}
	if next.notMoves || s.rejects(next, l) {
		return false
	}
	if s.runs > 0 && s.garbles(next) || s.at(next.end).isSign(",") && s.at(next.end+1).isSign(string(ellipsis)) {
		next.spoiled = true
	}
	for i := range next.steps {
		if step := &next.steps[i]; step.Tile == 0 && (l.mover == Blank || l.has(motion) && (len(next.steps) == 1) != l.tied) {
			step.Mover = l.mover
		}
	}
	announced := s.lead.labels() && (len(next.steps) > 1 || l.has(answerNoun))
	if list := &r.numbered; list.inItem && !announced && (s.marker == numeral || len(next.steps) == 1 || list.filled && !s.startsLine) {
		return r.takeItem(s, next, bare)
	}
	return r.takeLoose(s, next, l, bare)
}

// rejects reports whether the words around a run say that it is not the answer.
func (s *sentence) rejects(next run, l lead) bool {
	const reach = 8 // tokens
	before := s.at(next.start - 1)
	earlier := s.at(next.start - 2)
	negated := before.is("not", "than", "never", "like") || before.class == word && earlier.is("not", "never") || before.is("of") && earlier.is("instead")
	if negated || before.is("far") || earlier.is("far") {
		return true
	}
	introduced := l.words == 0 || l.labels() && l.colon
	if !l.has(answerNoun) && (l.has(menu) || isAlphabet(next.steps) && !introduced) {
		return true
	}
	if l.labels() && l.has(answerNoun) {
		return false
	}
	after := s.tokens[next.end:min(len(s.tokens), next.end+reach)]
	if other := slices.IndexFunc(after, func(t token) bool { return t.has(supposing) || t.isMove() && !t.is("right") }); other >= 0 {
		after = after[:other]
	}
	return after.failure() >= 0
}

// garbles reports whether one stray word parts a run from the one before, as in "U, X, D".
func (s *sentence) garbles(next run) bool {
	between := s.tokens[s.end:next.start]
	stray := slices.IndexFunc(between, func(t token) bool { return t.class != sign })
	if stray < 0 || len(between) > 3 || s.lead.words != 1 || s.lead.roles != 0 || s.lead.tied || next.class == number {
		return false
	}
	return len(between) == 1 && len(between[0].text) == 1 || len(between) == 3 && between[0].isSign(",") && between[2].isSign(",")
}

// isStep reports whether a run in an item of a list is that item's move.
func (s *sentence) isStep(next run, bare bool) bool {
	l, before := s.lead, s.at(next.start-1)
	switch {
	case bare:
		return true
	case l.has(modal | supposing | alternative), s.at(next.end).is("or"):
		return false
	case next.class == number:
		named := before.has(motion|tileNoun) || before.is("with", "the", "and") || l.tied || l.words == 0
		return named && (next.paired || (l.has(motion) || s.cells) && len(next.steps) == 1 && !s.at(next.end).has(copula))
	case next.faint:
		return next.class != arrow && (l.words == 0 && s.at(next.end).class != word || before.has(motion)) || s.cells && before.isSign("|") && s.at(next.end).isSign("|")
	}
	return l.words == 0 || l.tied && l.colon || l.has(motion|blankNoun) || s.cells
}

// takeItem gives the numbered list the first move of an item, and any that "then" adds.
func (r *reader) takeItem(s *sentence, next run, bare bool) bool {
	list := &r.numbered
	adds := s.lead.has(sequel) && !s.lead.has(review) && s.roles&sequel != 0 && !s.at(0).is("now") && (!s.startsLine || s.marker == numeral)
	if list.filled && !adds || !s.isStep(next, bare) {
		return false
	}
	list.filled, r.chain.interrupted = true, false
	r.extend(&list.offer, next)
	return true
}

// extend adds a run to a list and offers the whole.
func (r *reader) extend(list *offer, next run) {
	if list.Steps == nil {
		list.Steps = next.steps
	} else {
		list.Steps = append(list.Steps, next.steps...)
	}
	if next.spoiled || list.rival && len(list.Steps) > len(next.steps) && len(next.steps) > 1 {
		list.Kind = Nothing
	}
	o := *list
	switch {
	case o.Kind == Nothing:
		o.Steps, o.labelled = nil, false
	case isAlphabet(o.Steps) && !o.labelled && len(next.steps) == 1:
		o.Answer = Answer{}
	case len(o.Steps) == 1 && !o.labelled:
		o.rank = min(o.rank, mentioned)
	}
	// A list is a rival only as it begins, and only of what came before it.
	if list.rival && r.choice.rank > 0 && (len(list.Steps) == len(next.steps)) && !r.choice.sameAs(o.Answer) {
		list.Kind = Nothing
	}
	o.rival = o.rival && len(list.Steps) == len(next.steps)
	r.consider(o)
}

// takeLoose offers a run that is in no numbered list.
func (r *reader) takeLoose(s *sentence, next run, l lead, bare bool) bool {
	as, usual := s.styleOf(next, l, bare)
	if as == closed || next.class == number && len(next.steps) == 1 && !s.at(next.start-1).isSign("[") && r.isLength(next, l, as) {
		return false
	}
	c := &r.chain
	switch {
	case next.spoiled && s.runs > 0:
	case s.lead.has(alternative|doubt) || !c.takes(next, as, s.lead):
		*c = chain{offer: l.offer(usual), style: as, enclosed: l.enclosed}
		c.rival = c.rival || s.runs > 0 && s.stop.isSign("?")
	case c.style == loneMoves && as == bareLines:
		c.style = bareLines
	}
	if next.paired && as != bullets && !l.has(motion|tileNoun) && c.style != narrative {
		next.spoiled = true // "5 up" may be a tile or a count
	}
	if c.labelled {
		r.numbered.inItem = false
	}
	c.last, c.adjacent, c.spaced, c.interrupted = next, s.closes(next.end), false, false
	r.extend(&c.offer, next)
	return true
}

// isLength reports whether a lone number counts the moves, and names no tile.
func (r *reader) isLength(next run, l lead, as style) bool {
	if as == bullets || as == narrative || next.paired || r.chain.last.class == number && r.chain.takes(next, as, lead{}) {
		return false
	}
	standing := &r.choice
	return standing.Kind == Moves && (len(standing.Steps) == int(next.steps[0].Tile) || standing.rank >= setApart || !l.has(answerNoun))
}

// styleOf returns the style and usual rank of a chain that began with this run, or closed if it is no moves.
func (s *sentence) styleOf(next run, l lead, bare bool) (style, rank) {
	several, closes := len(next.steps) > 1, s.closes(next.end)
	told := s.at(0).has(motion|opening|sequel) && !s.at(0).has(movesNoun) && s.runs == 0 || s.lead.has(sequel) && s.runs > 0
	switch {
	case next.spoiled && s.runs > 0:
		return inline, mentioned
	case s.lead.labels() && (several && (closes || next.class != number || !s.at(next.end).has(copula|motion)) || closes || next.paired ||
		next.class != compass && s.at(next.end).isSign("-")):
		if next.class == number && !l.has(answerNoun|motion|tileNoun) && (next.everyTile || !several) {
			return closed, 0
		}
		return inline, setApart
	case s.marker == bullet && s.runs == 0 && s.isStep(next, bare):
		return bullets, setApart
	case bare && !several && !told:
		return loneMoves, setApart
	case bare && !told && s.startsLine && s.endsLine && next.class != number:
		return bareLines, declared
	case bare && !told:
		return bareLines, setApart
	case told && s.isStep(next, bare), next.class == number && several && l.has(motion) && l.has(tileNoun) && (closes || s.at(next.start-1).has(tileNoun)):
		return narrative, setApart
	case s.runs > 0 && l.has(alternative) && l.words <= 2:
		return inline, mentioned
	case !several && l.has(answerNoun) && (l.tied || l.has(alternative)) && s.at(next.end).is("or"):
		return inline, mentioned
	case !several || next.class == number || next.faint && (!l.tied || !closes):
		return closed, 0
	case closes && (l.tied || l.has(answerNoun) || s.roles&(doubt|turn) != 0), s.at(next.start - 1).has(answerNoun):
		return inline, setApart
	case s.at(next.end).has(copula) && s.tokens[next.end:min(len(s.tokens), next.end+5)].roles()&answerNoun != 0:
		return inline, setApart // "LDRR is the answer"
	}
	return inline, mentioned
}
