package reply

import "math"

// isTile reports whether token i is a number, and no amount such as "3 moves".
func (ts tokens) isTile(i int) bool { return ts.at(i).class == number && !ts.at(i+1).has(unit) }

// readTiles reads a run of tiles, each of which may have its direction.
func (ts tokens) readTiles(i int, inTable bool) run {
	r := run{start: i, class: number}
	var numbers numberSet
	rows, nested := 1, false
	for ts.isTile(i) {
		n := ts[i].n
		numbers.add(int(n))
		r.garbled = r.garbled || n < 0
		step := Step{Tile: uint16(min(n, math.MaxUint16)), Times: 1}
		r.end = ts.skipAside(i + 1)
		if at := ts.directionOfTile(r.end); at > 0 && n > 0 {
			step.Direction, r.paired, r.end = ts[at].direction(), true, ts.skipAside(at+1)
			if !inTable { // where the direction may be the blank's
				step.Mover = Tile
			}
		}
		r.steps = append(r.steps, step)
		i = ts.skipGap(r.end, inTable, tileNoun)
		for ts.at(i).mayJoin() {
			i = ts.skipGap(i+1, inTable, tileNoun)
		}
		for _, t := range ts[r.end:i] {
			nested = nested || t.isSign("[(") && ts.at(i).class == number
			if t.isSign("/|;") {
				rows++
			}
		}
	}
	r.everyTile = numbers.isBoard()
	coordinates := len(r.steps) == 2 && r.start > 1 && ts[r.start-1].isSign("(")
	inRows := r.everyTile && 1 < rows && rows < len(r.steps) // "1 2 3 / 4 5"
	r.notMoves = numbers.hasBlank || nested || coordinates || inRows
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
