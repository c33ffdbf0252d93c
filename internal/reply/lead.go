package reply

// A lead is what the words before a run say about it.
type lead struct {
	roles role
	words int // that are no mere filler
	mover Mover
	// tied is set after a colon or "is", until a word that is no filler.
	tied bool
	// colon is set if it was a colon.
	colon bool
	// enclosed is set if the run is the first thing in a code fence or a tag.
	enclosed bool
	// or is set for a heading that is only that word.
	or bool
}

// add takes in token i.
func (l *lead) add(ts tokens, i int) {
	t, next := ts[i], ts.at(i+1)
	switch {
	case t.isSign(":=") || t.has(copula):
		l.tied, l.colon = true, t.isSign(":")
		if t.class == word {
			l.words++
		}
		return
	case t.has(turn) && !next.is("far"), t.isSign(";"):
		*l = lead{words: l.words + 1}
		return
	case t.class == number && t.n == 0:
		t.role = blankNoun
	case t.class == sign:
		return
	}
	if l.mover == Unsaid && t.has(blankNoun) {
		l.mover = Blank
	} else if l.mover == Unsaid && t.has(tileNoun) {
		l.mover = Tile
	}
	if t.has(answerNoun) && !ts.at(i-1).has(trial) && !ts.at(i-1).is("an") {
		l.roles &^= trial | supposing | review | partial | menu
	}
	if t.has(answerNoun) && (next.class == number && next.n > 1 || next.is("b")) && ts.at(i+2).isSign(":") {
		t.role |= alternative // "Solution 2:"
	}
	if t.is("could") {
		t.role |= unsure
	}
	if !next.is("move", "moves", "directions", "actions", "tilts") {
		t.role &^= menu
	}
	if t.is("length", "total", "count", "number") && l.roles&answerNoun != 0 {
		t.role &^= partial
	}
	l.roles, l.enclosed = l.roles|t.role, l.enclosed || t.is(openingTag)
	if !t.has(filler|motion|blankNoun|tileNoun|sequel|opening) || t.has(movesNoun) {
		l.words, l.tied = l.words+1, false
	}
}

// forget drops a heading's label, when something else than moves follows it.
func (l *lead) forget() { *l = lead{} }

func (l lead) has(r role) bool { return l.roles&r != 0 }

// labels reports whether the lead calls what follows the answer.
func (l lead) labels() bool {
	if l.has(trial | supposing | review) {
		return false
	}
	return l.tied && (l.has(answerNoun) || l.has(movesNoun) && !l.has(partial|menu))
}

// under returns the lead of a run that has no words of its own before it, but a heading above.
func (l lead) under(heading lead) lead {
	if heading.or {
		l.roles |= alternative
	}
	if l.words > 0 {
		return l
	}
	heading.roles |= l.roles & (motion | tileNoun)
	if l.mover != Unsaid {
		heading.mover = l.mover
	}
	heading.words = 0
	return heading
}

// offer returns an empty offer of moves under this lead, whose rank is usual unless the lead says otherwise.
func (l lead) offer(usual rank) offer {
	o := offer{Answer: Answer{Kind: Moves}, rank: usual, rival: l.has(alternative) && !l.has(doubt)}
	switch {
	case l.has(unsure) && (l.has(besides) || !l.has(answerNoun)), l.has(supposing) && l.has(failure|success) && l.has(pronoun):
		o.rival = true // "it could also be", "if that is wrong"
	case l.has(besides) && !o.rival:
		o.rank = min(usual, mentioned)
	case l.has(trial | supposing), l.has(partial) && l.has(movesNoun) && !l.has(answerNoun):
		o.rank = tried
	case l.labels(), l.enclosed && !l.has(review):
		o.rank, o.labelled = declared, true
	case l.has(review):
		o.rank = min(usual, setApart)
	}
	return o
}
