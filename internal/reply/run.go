package reply

import "math"

// A run is a stretch of moves with only punctuation and small words between them.
type run struct {
	steps      []Step
	start, end int   // its tokens
	class      class // how its first move is spelled; number for tiles
	// faint is set if its tokens could as well be words or signs: "dull", "NEW", "→".
	faint bool
	// spoiled is set if it has two meanings or none: "up 2", "R0", "W A S D".
	spoiled bool
	// notMoves is set for a board, coordinates, or a legend such as "U = up".
	notMoves bool
	// paired is set if it gives tiles their directions: "5 up, 3 left".
	paired bool
	// everyTile is set if it names each tile once, as one who counts inversions does.
	everyTile bool
}

// startsRun reports whether a run may start at token i.
func (ts tokens) startsRun(i int) bool {
	if ts[i].class == number {
		return !ts.at(i + 1).has(unit)
	}
	return ts.isDirection(i) || ts[i].class == multiplier && ts.at(i+1).isMove()
}

// isDirection reports whether token i is a move, and not part of a position such as "top left" or "left of".
func (ts tokens) isDirection(i int) bool {
	if t := ts.at(i); t.class != name {
		return t.isMove()
	}
	before, after := ts.at(i-1), ts.at(i+1)
	if before.isSign("-") && before.tight {
		before = ts.at(i - 2)
	}
	article := before.is("the", "its") && !ts.at(i-2).is("to", "toward", "towards")
	return !before.has(place) && !article && !after.has(place) && !after.is("of")
}

// readRun reads the run that starts at token i. In the row of a table, each cell is on its own.
func (ts tokens) readRun(i int, cells bool) run {
	if ts[i].class != number {
		return ts.readDirections(i, cells)
	}
	// A number before a list of directions is its length.
	next := i + 1
	for ts.at(next).isSign(",:-([") {
		next++
	}
	if ts.isDirection(next) && ts[next].class != arrow {
		if r := ts.readDirections(next, cells); len(r.steps) > 1 {
			r.spoiled = r.spoiled || next == i+1 && int(ts[i].n) != len(r.steps)
			r.start = i
			return r
		}
	}
	return ts.readTiles(i, cells)
}

// gap returns the first token from i on that cannot stand between two moves.
// Words may only follow a comma or a conjunction, since "Left - move the blank left" is one move.
func (ts tokens) gap(i int, cells bool, nouns role) int {
	for joined := false; ; i++ {
		switch t := ts.at(i); {
		case t.isSign(",;") || t.is("and", "followed") || t.has(sequel):
			joined = true
		case t.isSign("->/[()") || t.isSign("|") && !cells:
		case t.is("again", "once"):
		case joined && t.has(filler|motion|nouns) && !t.is("moves", "slides", "goes", "moving", "sliding", "swapping", "swap"):
		default:
			return i
		}
	}
}

// aside returns the token after the remark in brackets that starts at i, or i if there is none.
func (ts tokens) aside(i int) int {
	const longest = 40
	if !ts.at(i).isSign("(") {
		return i
	}
	for j, depth := i, 0; j < min(len(ts), i+longest) && !ts[j].has(alternative|unsure); j++ {
		if ts[j].isSign("(") {
			depth++
		} else if ts[j].isSign(")") {
			if depth--; depth == 0 {
				return j + 1
			}
		}
	}
	return i
}

// count reads how often the move before token i is made, and returns the token after that.
func (ts tokens) count(i int) (times int32, next int) {
	switch t := ts.at(i); {
	case t.class == multiplier:
		return t.n, i + 1
	case t.isSign("(") && ts.at(i+1).class == multiplier && ts.at(i+2).isSign(")"):
		return ts[i+1].n, i + 3
	case len(ts[i-1].text) > 1 && ts[i-1].class != name, !ts.at(i + 1).has(repeat):
	case t.class == number:
		return t.n, i + 2
	case counts[t.text] > 0:
		return counts[t.text], i + 2
	}
	return 1, i
}

func (ts tokens) readDirections(i int, cells bool) run {
	r := run{start: i, faint: true}
	var drawn []Step // arrows, which beside other moves only join or adorn them
	var classes [arrow + 1]int
	for ; ts.isDirection(i) || ts.at(i).class == multiplier && ts.at(i+1).isMove(); i = ts.gap(r.end, cells, blankNoun) {
		before := int32(1)
		if ts[i].class == multiplier {
			before, i = ts[i].n, i+1
		}
		t, steps := ts[i], &r.steps
		r.spoiled = r.spoiled || i > r.start && ts.areRivals(r.end-1, i)
		switch t.class {
		case arrow:
			steps = &drawn
			fallthrough
		case name:
			*steps = append(*steps, Step{Direction: t.sign, Times: 1})
		default:
			*steps = appendLetters(*steps, t.text)
		}
		if classes[t.class]++; r.class == none || r.class == arrow {
			r.class = t.class
		}
		r.faint = r.faint && (t.class == compass || t.class == letters && t.small || t.class == arrow && t.sign == 'R')
		last := &(*steps)[len(*steps)-1]
		if ts.restates(i, last.Direction) {
			r.notMoves = r.notMoves || ts[i+1].isSign("=") || ts[i+1].class == word
			i += 2
		}
		last.Times, i = ts.count(i + 1)
		r.spoiled = r.spoiled || min(last.Times, before) < 1
		last.Times = max(last.Times, before)
		r.end = ts.aside(i)
		loneNumber := ts.at(i).class == number && ts.at(i+1).class != number && !ts.at(i+1).has(unit)
		r.spoiled = r.spoiled || loneNumber
	}
	if len(r.steps) == 0 {
		r.steps = drawn
	}
	r.faint = r.faint && (classes[letters]+classes[compass] < 3)
	r.spoiled = r.spoiled || classes[compass] > 0 && classes[letters] > 0
	return r
}

// areRivals reports whether two tokens are whole answers side by side: "URDR / RULD".
func (ts tokens) areRivals(i, j int) bool {
	const shortest = 3
	whole := func(t token) bool { return t.class == letters && len(t.text) >= shortest }
	return whole(ts.at(i)) && whole(ts[j]) && (ts[j-1].isSign("/") || ts[j-1].is("and"))
}

// restates reports whether the move at token i is followed by itself in other words: "U = up".
func (ts tokens) restates(i int, direction byte) bool {
	link, other := ts.at(i+1), ts.at(i+2)
	if !link.isSign("=:-|") && !link.is("for", "means", "is") || other.class == ts[i].class {
		return false
	}
	return other.class == name && other.sign == direction || len(other.text) == 1 && letterOf[other.text[0]] == direction
}

func (ts tokens) readTiles(i int, cells bool) run {
	r := run{start: i, class: number}
	var numbers numberSet
	rows, brackets := 1, 0
	for ts.at(i).class == number && (i == r.start || !ts.at(i+1).has(unit)) {
		n := ts[i].n
		numbers.add(int(n))
		r.spoiled = r.spoiled || n < 0
		step := Step{Tile: uint16(min(n, math.MaxUint16)), Times: 1}
		r.end = ts.aside(i + 1)
		if at := ts.wayOfTile(r.end); at > 0 && n > 0 {
			step.Direction, r.paired = ts[at].direction(), true
			if !cells {
				step.Mover = Tile
			}
			r.end = ts.aside(at + 1)
		}
		r.steps = append(r.steps, step)
		for i = ts.gap(r.end, cells, tileNoun); ts.at(i).class == arrow && ts[i].sign == 'R'; {
			i = ts.gap(i+1, cells, tileNoun)
		}
		for _, t := range ts[r.end:i] {
			if t.isSign("[(") && ts.at(i).class == number {
				brackets++
			} else if t.isSign("/|;") {
				rows++
			}
		}
	}
	r.everyTile = numbers.isBoard()
	coordinates := len(r.steps) == 2 && ts.at(r.start-1).isSign("(") && r.start > 1
	r.notMoves = numbers.hasBlank || brackets > 0 || coordinates || rows > 1 && rows < len(r.steps) && numbers.isBoard()
	return r
}

// wayOfTile returns the token from i on that gives the direction of the tile before it, or 0.
func (ts tokens) wayOfTile(i int) int {
	for range 4 {
		switch t := ts.at(i); {
		case t.class == name, t.class == letters && len(t.text) == 1, t.class == arrow && t.sign != 'R':
			return i
		case t.isSign(":|->/") || t.class == arrow || t.is("to", "the") || t.has(tileNoun|motion):
			i++
		}
	}
	return 0
}

// A numberSet tells the tiles of a board from a list of moves, which has no blank and seldom every tile once.
type numberSet struct {
	count, sum, largest int
	hasBlank            bool
}

func (s *numberSet) add(n int) {
	s.count, s.sum, s.largest, s.hasBlank = s.count+1, s.sum+n, max(s.largest, n), s.hasBlank || n == 0
}

func (s *numberSet) isBoard() bool {
	return s.hasBlank || s.count > 4 && s.largest == s.count && s.sum == s.count*(s.count+1)/2
}

// isAlphabet reports whether steps only list the four directions, as "up, down, left and right" does.
func isAlphabet(steps []Step) bool {
	if len(steps) != 4 || steps[0].Direction == 0 || steps[2].Direction == 0 {
		return false
	}
	a, b := steps[0].Direction, steps[2].Direction
	return steps[1].Direction == Opposite(a) && steps[3].Direction == Opposite(b) && b != a && b != Opposite(a)
}
