package reply

// A chain gathers the runs that follow each other without numbers.
type chain struct {
	offer
	style style
	class class // of the last run
	// enclosed is set in a tag or a code fence, where an empty line ends nothing.
	enclosed bool
	// adjacent is set while nothing has followed the last run.
	adjacent bool
	// spaced is set if an empty line has, and interrupted if a line of prose has.
	spaced, interrupted bool
}

// A style is the way that a chain began.
type style uint8

const (
	closed    style = iota // nothing may join it
	inline                 // a run within a sentence
	bareLines              // lines of nothing but moves
	loneMoves              // such lines of one move each, which boards and remarks may separate
	bullets
	narrative // "First move left. Then go down."
)

func (c *chain) close() { c.style = closed }

// offerLink offers a run that is in no numbered list, as part of the chain or as the start of a new one.
func (p *parser) offerLink(s *sentence, next *run, l lead) (offered bool) {
	as, place := s.styleOf(next, l)
	if as == closed || p.isLength(s, next, as) {
		return false
	}
	c := &p.chain
	switch {
	case next.garbled && s.runs > 0: // it garbles the chain too
	case s.lead.has(alternative|rethinking) || !c.takes(next, as, s.lead):
		*c = chain{offer: p.choice.offerUnder(l, place), style: as, enclosed: l.enclosed}
	case c.style == loneMoves && as == bareLines:
		c.style = bareLines
	}
	if next.paired && as != bullets && c.style != narrative && !l.has(motion|tileNoun) {
		next.garbled = true // "5 up" may be a tile or a count
	}
	if c.labelled {
		p.numbered.inItem = false
	}
	c.class, c.adjacent, c.spaced, c.interrupted = next.class, s.endsWith(next), false, false
	p.extend(&c.offer, next)
	return true
}

// isLength reports whether a run is a lone number that counts the moves before it, and names no tile.
func (p *parser) isLength(s *sentence, next *run, as style) bool {
	isLone := next.isTiles() && next.isSingle() && !next.paired && !s.at(next.start-1).isSign("[")
	goesOn := as == bullets || as == narrative || p.chain.class == number && p.chain.takes(next, as, lead{})
	return isLone && !goesOn && p.choice.Kind == Moves
}

// takes reports whether a run, which by itself would begin a chain in this style, goes on with this one.
func (c *chain) takes(next *run, as style, l lead) bool {
	mixesFreely := c.style == narrative || c.style == bullets // tiles and directions
	switch {
	case c.style == closed, next.isTiles() != (c.class == number) && !mixesFreely:
		return false
	case as == bullets:
		return c.style == bullets && !c.interrupted
	case l.has(sequel) && !l.has(opening|supposing) && !l.labels(): // "and then down"
		return !c.labelled || !c.spaced && !c.interrupted
	case as == narrative:
		return c.style == narrative && !l.has(opening)
	case as == inline:
		return false
	case as == loneMoves && c.style == loneMoves:
		return true
	}
	respelled := next.class != c.class && !next.isSingle() && len(next.steps) == len(c.Steps) // "U L", then "up, left"
	return c.adjacent && !respelled && (!c.spaced || c.enclosed || c.style == bareLines || c.style == loneMoves)
}

// styleOf returns the style of a chain that began with this run, and the rank of
// its place. The style is closed if the run is not put forward as moves.
func (s *sentence) styleOf(next *run, l lead) (style, rank) {
	first, before := s.at(0), s.at(next.start-1)
	instructs := s.runs == 0 && first.has(motion|opening|sequel) && !first.has(movesNoun) || s.runs > 0 && s.lead.has(sequel)
	namesTiles := before.has(tileNoun) || s.endsWith(next) && (l.has(tileNoun) || before.has(motion))
	switch only := s.isOnly(next) && !instructs; {
	case next.garbled && s.runs > 0:
		return inline, mentioned
	case s.isList(next, l) && s.endsWith(next) && s.marker == unmarked:
		return inline, declared
	case s.isList(next, l):
		return inline, setApart
	case s.lead.labels() && s.fillsLabel(next):
		if next.isTiles() && !l.has(answerNoun|motion|tileNoun) && (next.everyTile || next.isSingle()) { // "Steps: 5"
			return closed, 0
		}
		return inline, setApart
	case s.marker == bullet && s.runs == 0 && s.isStep(next):
		return bullets, setApart
	case only && next.isSingle():
		return loneMoves, setApart
	case only && s.startsLine && s.endsLine && !next.isTiles():
		return bareLines, declared
	case only:
		return bareLines, setApart
	case instructs && s.isStep(next):
		return narrative, setApart
	case next.isTiles() && !next.isSingle() && l.has(motion|sequel) && namesTiles:
		return narrative, setApart // "the tiles to slide are 4, 1, 2"
	}
	if place := s.rankInProse(next, l); place > 0 {
		return inline, place
	}
	return closed, 0
}

// isList reports whether a run is a list in brackets that may be the whole answer. A
// position is not, nor the tiles of a 3x3 board whose inversions are being counted.
func (s *sentence) isList(next *run, l lead) bool {
	const reach, fewestTiles = 3, 8
	isPosition := s.span(next.start-1-reach, next.start).has(locating) && !l.has(answerNoun|movesNoun|tileNoun) || s.at(next.start-2).has(locating)
	isBoard := next.everyTile && len(next.steps) >= fewestTiles && !l.has(answerNoun|motion)
	return next.listed && !isPosition && !isBoard && (!next.isSingle() || s.marker == unmarked && l.words > 0 && s.endsWith(next))
}

// fillsLabel reports whether a run is what the label before it names, unlike the "right" of "Answer: Right now I cannot".
func (s *sentence) fillsLabel(next *run) bool {
	after := s.at(next.end)
	isSubject := next.isTiles() && after.has(copula|motion) // "Result: 7 and 8 are swapped"
	return s.endsWith(next) || next.paired || !next.isSingle() && !isSubject || next.class != compass && after.isSign("-")
}

// rankInProse returns the rank of a run's place inside a sentence, or 0 if it is only a word or a number there.
func (s *sentence) rankInProse(next *run, l lead) rank {
	const reach = 5 // tokens
	ends, after := s.endsWith(next), s.at(next.end)
	switch {
	case s.runs > 0 && l.has(alternative) && l.words <= 2: // the D of "U or D"
		return mentioned
	case next.isSingle() && l.has(answerNoun) && (l.introduces || l.has(alternative)) && after.is("or"): // and its U
		return mentioned
	case next.isSingle(), next.isTiles(), next.faint && (!l.introduces || !ends):
		return 0
	case ends && (l.introduces || l.has(answerNoun) || s.has(rethinking|conjunction)): // "so I get U, L"
		return setApart
	case s.at(next.start - 1).has(answerNoun), after.has(copula) && s.span(next.end, next.end+reach).has(answerNoun): // "UL is the answer"
		return setApart
	}
	return mentioned
}
