package reply

import "slices"

// A run is a stretch of moves with only punctuation and small words between them.
type run struct {
	steps      []Step
	start, end int   // its tokens
	class      class // how its first move is spelled; number for tiles
	// faint is set if its tokens could as well be words or signs: "dull", "NEW", "→".
	faint bool
	// garbled is set if it has two meanings or none: "up 2", "R0", "W A S D".
	garbled bool
	// notMoves is set for a board, coordinates, or a legend such as "U = up".
	notMoves bool
	// paired is set if it gives tiles their directions: "5 up, 3 left".
	paired bool
	// everyTile is set if it names each tile once, as one who counts inversions does.
	everyTile bool
	// listed is set if it is all that a pair of square brackets holds.
	listed bool
}

func (r *run) isTiles() bool  { return r.class == number }
func (r *run) isSingle() bool { return len(r.steps) == 1 }

// startsRun reports whether a run may start at token i.
func (ts tokens) startsRun(i int) bool { return ts.isTile(i) || ts.startsDirection(i) }

// startsDirection reports whether token i is a move, or the count before one.
func (ts tokens) startsDirection(i int) bool {
	return ts.isDirection(i) || ts.at(i).class == multiplier && ts.at(i+1).isMove()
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
	isNoun := before.is("the", "its") && !ts.at(i-2).is("to", "toward", "towards")
	return !before.has(place) && !after.has(place) && !isNoun && !after.is("of")
}

// readRun reads the run that starts at token i into spare memory. In the row of a table, each cell is on its own.
func (ts tokens) readRun(i int, inTable bool, spare []Step) run {
	r := ts.readMoves(i, inTable, spare[:0])
	r.start, r.listed = i, ts.at(i-1).isSign("[") && ts[r.end-1].closes > 0
	r.notMoves = r.notMoves || r.isTiles() && (ts.at(i-2).isSign("[") && r.listed || ts[r.end-1].closes > 1) // "[[1, 2],"
	return r
}

func (ts tokens) readMoves(i int, inTable bool, spare []Step) run {
	if ts[i].class != number {
		return ts.readDirections(i, inTable, spare)
	}
	// A number before a list of directions is its length: "3: R U L".
	next := i + 1
	for ts.at(next).isSign(",:-([") {
		next++
	}
	if ts.isDirection(next) && ts[next].class != arrow {
		if r := ts.readDirections(next, inTable, spare); !r.isSingle() {
			r.garbled = r.garbled || next == i+1 && int(ts[i].n) != len(r.steps) // "2 up, left, down"
			return r
		}
	}
	return ts.readTiles(i, inTable, spare)
}

func (ts tokens) readDirections(i int, inTable bool, spare []Step) run {
	r := run{steps: spare, faint: true}
	var drawn []Step // arrows, which beside other moves only join or adorn them
	var seen [arrow + 1]int
	for ; ts.startsDirection(i); i = ts.skipGap(r.end, inTable, blankNoun) {
		timesBefore := int32(1)
		if ts[i].class == multiplier {
			timesBefore, i = ts[i].n, i+1
		}
		t, steps := &ts[i], &r.steps
		if t.class == arrow {
			steps = &drawn
		}
		*steps = t.appendSteps(*steps)
		seen[t.class]++
		if r.class == none || r.class == arrow {
			r.class = t.class
		}
		r.faint = r.faint && (t.class == compass || t.class == letters && t.small || t.mayJoin())
		r.garbled = r.garbled || r.end > 0 && ts.areRivals(r.end-1, i)
		last := &(*steps)[len(*steps)-1]
		if ts.restates(i, last.Direction) {
			r.notMoves = r.notMoves || !ts[i+1].isSign(":-|") // "U = up" is a legend, and "U: up" a step
			i += 2
		}
		last.Times, i = ts.timesAfter(i)
		r.garbled = r.garbled || min(last.Times, timesBefore) < 1 || ts.isTile(i) && ts.at(i+1).class != number // "R0", "up 2"
		last.Times, r.end = max(last.Times, timesBefore), ts.skipAside(i)
	}
	if len(r.steps) == 0 {
		r.steps = drawn
	}
	r.faint = r.faint && seen[letters]+seen[compass] < 3
	r.garbled = r.garbled || seen[compass] > 0 && seen[letters] > 0
	return r
}

func (t *token) appendSteps(steps []Step) []Step {
	if t.class == name || t.class == arrow {
		return append(steps, Step{Direction: t.sign, Times: 1})
	}
	return appendLetters(steps, t.text)
}

// skipGap returns the first token from i on that cannot stand between two moves of these nouns.
// Words may only follow a comma or a conjunction, since "Left - move the blank left" is one move.
func (ts tokens) skipGap(i int, inTable bool, nouns role) int {
	for joined := false; ; i++ {
		switch t := ts.at(i); {
		case t.isMove():
			return i
		case t.isSign(",;"), t.is("and", "followed"), t.has(sequel):
			joined = true
		case t.isSign("->/[()"), t.isSign("|") && !inTable, t.is("again", "once"):
		case joined && t.has(filler|motion|nouns) && !t.has(remarking):
		default:
			return i
		}
	}
}

// skipAside returns the token after the remark in brackets that starts at i, or
// i if there is none. "(or perhaps D)" is more than a remark.
func (ts tokens) skipAside(i int) int {
	const longest = 40
	for end, depth := i, 0; end < i+longest && !ts.at(end).has(alternative|unsure); end++ {
		switch t := ts.at(end); {
		case t.isSign("("):
			depth++
		case depth == 0:
			return i
		case t.isSign(")") && depth == 1:
			return end + 1
		case t.isSign(")"):
			depth--
		}
	}
	return i
}

// timesAfter reads how often the move at token i is made, and returns the token after that.
func (ts tokens) timesAfter(i int) (times int32, next int) {
	switch t, after := ts.at(i+1), ts.at(i+2); {
	case t.class == multiplier: // "up x2"
		return t.n, i + 2
	case after.class == multiplier && t.isSign("(") && ts.at(i+3).isSign(")"): // "up (x2)"
		return after.n, i + 4
	case after.has(repeat) && (t.class == number || t.has(spelledNumber)) && (ts[i].class == name || len(ts[i].text) <= 1):
		return t.n, i + 3 // "up 2 steps", but not "ULD 3 steps"
	}
	return 1, i + 1
}

// areRivals reports whether two tokens are whole answers side by side: "URDR / RULD".
func (ts tokens) areRivals(i, j int) bool {
	const shortest = 3
	isWhole := func(t *token) bool { return t.class == letters && len(t.text) >= shortest }
	return isWhole(&ts[j]) && isWhole(ts.at(i)) && (ts[j-1].isSign("/") || ts[j-1].is("and"))
}

// restates reports whether the move at token i is followed by itself in other words: "U = up".
func (ts tokens) restates(i int, direction byte) bool {
	link, other := ts.at(i+1), ts.at(i+2)
	return other.class != ts[i].class && other.isOneDirection() && other.sign == direction &&
		(link.isSign("=:-|") || link.is("for", "means", "is"))
}

// isAlphabet reports whether steps only list the four directions, as "up, down, left and right" does.
func isAlphabet(steps []Step) bool {
	return len(steps) == 4 && slices.Contains([]string{"UDLR", "UDRL", "DULR", "DURL", "LRUD", "LRDU", "RLUD", "RLDU"},
		string([]byte{steps[0].Direction, steps[1].Direction, steps[2].Direction, steps[3].Direction}))
}
