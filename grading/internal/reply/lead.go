package reply

import "cmp"

// A lead is what the words before a run say about it.
type lead struct {
	roles role
	words int // that are no mere filler
	mover Mover
	// introduces is set after a colon or "is", until a word that is no filler.
	introduces bool
	// colon is set if it was a colon.
	colon bool
	// conditional is set if it names the answer after a condition: "if the blank moves, the answer is".
	conditional bool
	// enclosed is set if the run is the first thing in a code fence or a tag.
	enclosed bool
	// onlyOr is set for a heading that is only "or", or the like.
	onlyOr bool
}

// leadTo returns the lead of token end.
func (ts tokens) leadTo(end int) (l lead) {
	for i := range end {
		l.add(ts, i)
	}
	return l
}

// add takes in token i.
func (l *lead) add(ts tokens, i int) {
	switch t := &ts[i]; {
	case t.isSign(":="):
		l.introduces, l.colon = true, t.isSign(":")
	case t.has(copula):
		l.introduces, l.colon, l.words, l.roles = true, false, l.words+1, l.roles|copula
	case t.has(conjunction), t.isSign(";"): // what came before is another clause's
		*l = lead{words: l.words + 1}
	case t.class != sign:
		l.addWord(ts, i)
	}
}

func (l *lead) addWord(ts tokens, i int) {
	r, before := ts.roleAt(i), ts.at(i-1)
	switch {
	case l.mover != Unsaid:
	case r&blankNoun != 0:
		l.mover = Blank
	case r&tileNoun != 0:
		l.mover = Tile
	}
	if l.has(answerNoun) && ts[i].has(partial) && !ts[i].has(unfinished|sequel|opening) { // "the solution of length 5"
		r &^= partial
	}
	// "After checking, the answer is" gives the answer. "Example answer" and "an answer is" do not.
	if r&answerNoun != 0 && !before.has(trial) && !before.is("an") {
		l.conditional = l.conditional || l.has(supposing)
		l.roles &^= trial | supposing | review | partial | menu
	}
	l.roles, l.enclosed = l.roles|r, l.enclosed || ts[i].is(openingTag)
	if r&(filler|motion|blankNoun|tileNoun|sequel|opening) == 0 || r&movesNoun != 0 {
		l.words, l.introduces = l.words+1, false
	}
}

// roleAt returns the roles that token i has in a lead, among its neighbours.
func (ts tokens) roleAt(i int) role {
	switch t, next := &ts[i], ts.at(i+1); {
	case t.class == number && t.n == 0:
		return blankNoun
	case t.is("could"):
		return t.role | unsure
	case t.has(answerNoun) && (next.class == number && next.n > 1 || next.is("b")) && ts.at(i+2).isSign(":"): // "Solution 2:"
		return t.role | alternative
	case t.is("optimal", "shortest", "best", "final") && next.isSign(":"): // the noun is left out
		return t.role | movesNoun
	case !next.has(menuNoun): // "a valid sequence" is no menu
		return t.role &^ menu
	default:
		return t.role
	}
}

func (l lead) has(r role) bool { return l.roles&r != 0 }

// labels reports whether the lead calls what follows the answer: "Answer:", "the moves are".
func (l lead) labels() bool {
	return l.introduces && !l.has(trial|supposing|review) && (l.has(answerNoun) || l.has(movesNoun) && !l.has(partial|menu))
}

// under returns the lead of the first run below a heading. Words of its own come before the heading's.
func (l lead) under(heading lead) lead {
	if heading.onlyOr {
		l.roles |= alternative
	}
	if l.words > 0 {
		return l
	}
	heading.roles |= l.roles & (motion | tileNoun)
	heading.mover, heading.words = cmp.Or(l.mover, heading.mover), 0
	return heading
}
