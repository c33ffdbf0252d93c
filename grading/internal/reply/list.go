package reply

import "slices"

// A marker is what makes a sentence an item of a list.
type marker uint8

const (
	unmarked marker = iota
	numeral         // "2." or "Step 2:"
	bullet          // "-", or a row of a table
)

// A numberedList gathers a move from each of its items, whatever lies between them.
type numberedList struct {
	offer
	first  int32 // the number of its first item
	starts []int // where the steps of each item begin
	inItem bool  // sentences still belong to the last item
	filled bool  // the last item has its move
	spaced bool  // an empty line came last
}

func (l *numberedList) next() int32 { return l.first + int32(len(l.starts)) }

func (l *numberedList) expects(n int32) bool { return len(l.starts) > 0 && n == l.next() }

// continuesAt reports whether the next item starts in the middle of a line, at token i: "1. up 2. left".
func (l *numberedList) continuesAt(ts tokens, i int) bool {
	n, size := ts[i:].numeral()
	return size > 0 && n == l.next() && i+size < len(ts) && (ts[i-1].isMove() || ts[i-1].isSign(",;>/"))
}

// beginItem starts item n, of the list so far or of a new one.
func (p *parser) beginItem(n int32) {
	l := &p.numbered
	switch {
	case l.expects(n):
	case n == 1 && l.first == 1 && len(l.starts) == 1 && l.filled && !p.chain.interrupted: // Markdown lets every item be "1."
	case max(l.first, 1) < n && n < l.next(): // a number that goes back replaces the items from there on
		l.Steps, l.starts = l.Steps[:l.starts[n-l.first]], l.starts[:n-l.first]
	default:
		*l = numberedList{offer: p.choice.offerUnder(p.heading, setApart), first: n}
		if n > 1 {
			l.rank = tried // its start is missing
		}
	}
	if n == l.next() {
		l.starts = append(l.starts, len(l.Steps))
	}
	l.inItem, l.filled = true, false
	p.heading, p.chain = lead{}, chain{}
}

// offerItem gives the numbered list the first move of an item, and any that "then" adds on the item's line.
func (p *parser) offerItem(s *sentence, next *run) (offered bool) {
	list := &p.numbered
	adds := s.lead.has(sequel) && !s.lead.has(review) && !s.at(0).is("now") && (!s.startsLine || s.marker == numeral)
	if list.filled && !adds || !s.isStep(next) {
		return false
	}
	list.filled, p.chain.interrupted = true, false
	p.extend(&list.offer, next)
	return true
}

// extend adds a run to a list or a chain, and offers the whole.
func (p *parser) extend(list *offer, next *run) {
	const usualSteps = 32
	begins := len(list.Steps) == 0
	if cap(list.Steps)-len(list.Steps) < len(next.steps) { // doubling leaves a huge list less garbage than append does
		list.Steps = slices.Grow(list.Steps, max(len(list.Steps), len(next.steps), usualSteps))
	}
	list.Steps = append(list.Steps, next.steps...)
	if next.garbled || list.rival && !begins && !next.isSingle() { // "Options: 1. UR 2. RD"
		list.Kind = Nothing
	}
	o := *list
	o.rival = o.rival && begins // and only of what came before it
	switch {
	case o.Kind == Nothing:
		o.Steps, o.labelled = nil, false
	case o.labelled:
	case isAlphabet(o.Steps) && next.isSingle(): // a list of the four directions
		o.Answer = Answer{}
	case len(o.Steps) == 1: // one item is no list yet
		o.rank = min(o.rank, mentioned)
	}
	if o.rival && p.choice.stands() && p.choice.differsFrom(o.Answer) {
		list.Kind = Nothing
	}
	p.consider(o)
}

// readMarker notes the marker that a sentence starts with, and returns its size.
func (p *parser) readMarker(ts tokens, s *sentence) (size int) {
	if s.startsLine {
		s.marker, size = ts.bullet(p.inTable)
		s.inTable = p.inTable
	}
	n, width := ts[size:].numeral()
	if count, next := ts.at(size), ts.at(size+1); s.startsLine && count.class == number {
		// Without a stop, only the count itself shows that a number is no tile.
		counts := count.n == 1 || count.n == p.numbered.next()
		switch {
		case next.isSign("|") && (p.inTable || ts.at(size+2).isMove() && (counts || size > 0)): // "1 | Up"
			n, width, s.inTable = count.n, 2, true
		case counts && next.class == name && !ts.at(size+2).isSign(",;"): // "1 Up"
			n, width = count.n, 1
		}
	}
	isTile := size+width == len(ts) && ts.at(size).class == number // "5."
	if width == 0 || !p.numbered.expects(n) && (isTile || !s.startsLine && n != 1) {
		return size
	}
	size += width
	if again, width := ts[size:].numeral(); again == n && ts.at(size).has(itemNoun) { // "1. Step 1:"
		size += width
	}
	p.beginItem(n)
	s.marker = numeral
	return size
}

// numeral returns the number of the item that the tokens start with, and how many of them say so.
func (ts tokens) numeral() (n int32, size int) {
	named := ts.at(0).has(itemNoun)
	if named || ts.at(0).isSign("(") {
		size++
	}
	t, after := ts.at(size), ts.at(size+1)
	mayBeTile := ts.at(0).is("move") // "Move 5." and "Move 5 up"
	switch {
	case t.class != number || t.n < 0:
	case after.isSign(":)"), after.isSign(".") && (!mayBeTile || len(ts) > size+2):
		return t.n, size + 2
	case after.isSign("-") && !after.tight && ts.at(size+2).class != number: // "1 - Up", but not "1 - 2 - 5"
		return t.n, size + 2
	case named && (!mayBeTile || after.isSign("(")):
		return t.n, size + 1
	}
	return 0, 0
}

// bullet returns the marker, other than a number, that a line starts with, and its size.
func (ts tokens) bullet(inTable bool) (marker, int) {
	switch first, second := &ts[0], ts.at(1); {
	case first.isSign("-"), inTable:
		return bullet, 1
	case first.isSign("|"):
		return unmarked, 1
	case len(first.text) == 1 && first.small && second.isSign(")"): // "a)"
		return bullet, 2
	case first.isOneDirection() && second.isSign(":->") && len(ts) > 2 && !ts[2].isMove(): // "Up: 4 slides down"
		return bullet, 0
	}
	return unmarked, 0
}
