package reply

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
	starts []int // where the steps of each item begin, from item first on
	first  int32
	inItem bool // sentences still belong to the last item
	filled bool // the last item has its move
	spaced bool // an empty line came last
}

func (l *numberedList) next() int32 { return l.first + int32(len(l.starts)) }

// begin starts item n. A number that goes back replaces the items from there on.
func (l *numberedList) begin(n int32, heading lead, adjacent bool) {
	switch allOnes := n == 1 && l.first == 1 && adjacent; {
	case len(l.starts) > 0 && (n == l.next() || allOnes && l.filled && l.onlyOnes()):
	case len(l.starts) > 0 && n > max(l.first, 1) && n < l.next():
		kept := l.starts[n-l.first]
		l.Steps, l.starts = l.Steps[:kept], l.starts[:n-l.first]
	default:
		*l = numberedList{offer: heading.offer(setApart), first: n}
		if n > 1 {
			l.rank = tried // its start is missing
		}
	}
	if n == l.next() {
		l.starts = append(l.starts, len(l.Steps))
	}
	l.inItem, l.filled = true, false
}

// onlyOnes reports whether every item so far has had the number 1, as Markdown allows.
func (l *numberedList) onlyOnes() bool { return len(l.starts) == 1 }

// leave ends the last item, unless it still waits for its move.
func (l *numberedList) leave() { l.inItem = l.inItem && !l.filled }

// continuesAt reports whether the next item starts in the middle of a line, at token i.
func (l *numberedList) continuesAt(ts tokens, i int) bool {
	n, size := ts[i:].numeral()
	afterMove := ts[i-1].isMove() || ts[i-1].isSign(",;>/")
	return l.inItem && size > 0 && n == l.next() && afterMove && i+size < len(ts)
}

// numeral returns the number of the item that the tokens start with, and how many of them say so.
func (ts tokens) numeral() (n int32, size int) {
	named := ts.at(0).is("step", "move", "tilt", "action", "turn")
	if named || ts.at(0).isSign("(") {
		size++
	}
	t, after := ts.at(size), ts.at(size+1)
	switch {
	case t.class != number || t.n < 0:
	case after.isSign(":)"), after.isSign(".") && (!ts[0].is("move") || len(ts) > size+2), after.isSign("-") && !after.tight && ts.at(size+2).class != number:
		return t.n, size + 2
	case named && (!ts[0].is("move") || after.isSign("(")):
		return t.n, size + 1
	}
	return 0, 0
}

// bullet returns the marker, other than a number, that a line starts with, and its size.
func (ts tokens) bullet(table bool) (marker, int) {
	switch first, second := ts[0], ts.at(1); {
	case first.isSign("-"), first.isSign("|") && table:
		return bullet, 1
	case first.isSign("|"):
		return unmarked, 1
	case len(first.text) == 1 && first.small && second.isSign(")"):
		return bullet, 2
	case (first.class == name || first.class == letters && len(first.text) == 1) && second.isSign(":->") && len(ts) > 2 && !ts[2].isMove():
		return bullet, 0 // "Up: 4 slides down"
	}
	return unmarked, 0
}

// readMarker notes the marker that a sentence starts with, and returns its size.
func (r *reader) readMarker(ts tokens, s *sentence) (size int) {
	if s.startsLine {
		s.marker, size = ts.bullet(r.table)
		s.cells = r.table
	}
	n, width := ts[size:].numeral()
	if count, next := ts.at(size), ts.at(size+1); s.startsLine && count.class == number {
		// Without a stop, only the count itself shows that a number is no tile.
		counts := count.n == 1 || count.n == r.numbered.next()
		switch {
		case next.isSign("|") && (r.table || ts.at(size+2).isMove() && (counts || size > 0)):
			n, width, s.cells = count.n, 2, true
		case counts && next.class == name && !ts.at(size+2).isSign(",;"):
			n, width = count.n, 1
		}
	}
	expected := len(r.numbered.starts) > 0 && n == r.numbered.next()
	alone := size+width == len(ts) && ts.at(size).class == number // "5." is a tile
	if width == 0 || !expected && (alone || !s.startsLine && n != 1) {
		return size
	}
	size += width
	if again, width := ts[size:].numeral(); width > 0 && again == n && ts[size].class == word {
		size += width // "1. Step 1:"
	}
	r.numbered.begin(n, r.heading, r.numbered.inItem && r.chain.style == closed && !r.chain.interrupted)
	r.heading.forget()
	r.chain = chain{}
	s.marker = numeral
	return size
}

// A chain gathers moves that follow each other without numbers.
type chain struct {
	offer
	style style
	last  run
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

// takes reports whether a run, which by itself would begin a chain in this style, goes on with this one.
func (c *chain) takes(next run, as style, l lead) bool {
	if c.style == closed || (next.class == number) != (c.last.class == number) && c.style != narrative && c.style != bullets {
		return false
	}
	if l.has(sequel) && !l.has(opening|supposing) && !l.labels() && as != bullets {
		return !c.labelled || !c.spaced && !c.interrupted
	}
	switch as {
	case bareLines, loneMoves:
		if as == loneMoves && c.style == loneMoves {
			return true
		}
		respelled := next.class != c.last.class && len(next.steps) > 1 && len(next.steps) == len(c.Steps)
		return c.adjacent && !respelled && (!c.spaced || c.enclosed || c.style == bareLines || c.style == loneMoves)
	case bullets:
		return c.style == bullets && !c.interrupted
	case narrative:
		return c.style == narrative && !l.has(opening)
	}
	return false
}
