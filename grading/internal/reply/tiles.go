package reply

import (
	"math"
	"slices"
)

// isTile reports whether token i is a number, and no amount such as "3 moves".
func (ts tokens) isTile(i int) bool { return ts.at(i).class == number && !ts.at(i+1).has(unit) }

// readTiles reads a run of tiles, each of which may have its direction.
func (ts tokens) readTiles(i int, inTable bool, spare []Step) run {
	r, sum := run{steps: spare, start: i, class: number}, 0
	for ts.isTile(i) {
		n := ts[i].n
		sum, r.garbled = sum+int(n), r.garbled || n < 0
		step := Step{Tile: uint16(min(n, math.MaxUint16)), Times: 1}
		r.end = ts.skipAside(i + 1)
		if ts.at(i+1).isSign(",") && ts.at(i+2).isOneDirection() && ts.at(i+3).isSign(")") { // "(5, left)"
			step.Direction, r.end = ts[i+2].sign, i+4
		} else if at := ts.directionOfTile(r.end); at > 0 && n > 0 {
			step.Direction, r.paired, r.end = ts[at].sign, true, ts.skipAside(at+1)
		}
		if step.Direction != 0 && !inTable { // in a table the direction may be the blank's
			step.Mover = Tile
		}
		r.steps = append(r.steps, step)
		i = ts.skipGap(r.end, inTable, tileNoun)
		for ts.at(i).mayJoin() {
			i = ts.skipGap(i+1, inTable, tileNoun)
		}
	}
	isBlank, count := func(s Step) bool { return s.Tile == 0 }, len(r.steps)
	if count == 2 && sum > 0 && ts.at(r.start-1).has(motion) { // "swap 5 and 0"
		r.steps = slices.DeleteFunc(r.steps, isBlank)
	}
	r.everyTile = count >= 5 && sum == count*(count+1)/2 // "1 2 3" may well be moves
	coordinates := count == 2 && r.start > 1 && ts[r.start-1].isSign("(") && r.steps[0].Direction == 0
	r.notMoves = slices.ContainsFunc(r.steps, isBlank) || coordinates
	return r
}

// directionOfTile returns the token from i on that gives the way of the tile before it, or 0: "5 to the left".
func (ts tokens) directionOfTile(i int) int {
	const reach = 4
	for range reach {
		switch t := ts.at(i); {
		case t.isOneDirection(), t.class == arrow && !t.mayJoin():
			return i
		case t.isSign(":|->/"), t.mayJoin(), t.is("to", "the"), t.has(tileNoun | motion):
			i++
		}
	}
	return 0
}
