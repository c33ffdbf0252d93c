package marble

// A census counts a board's cells by kind, 16 bits a kind, so that counting a
// cell is one addition and no branch.
type census uint64

const (
	oneRed census = 1 << (16 * iota)
	oneBlue
	oneHole
	oneOther
)

var censusOf = [256]census{Red: oneRed, Blue: oneBlue, Hole: oneHole, Wall: oneOther, Floor: oneOther}

// countPortably is count for any processor.
func countPortably(cells []byte) (c census) {
	for ; len(cells) >= 8; cells = cells[8:] {
		c += censusOf[cells[0]] + censusOf[cells[1]] + censusOf[cells[2]] + censusOf[cells[3]] +
			censusOf[cells[4]] + censusOf[cells[5]] + censusOf[cells[6]] + censusOf[cells[7]]
	}
	for _, cell := range cells {
		c += censusOf[cell]
	}
	return c
}

func (c census) of(kind census) int { return int(uint16(c / kind)) }
func (c census) marbles() int       { return c.of(oneRed) + c.of(oneBlue) }
