package catalog

import "github.com/fewest/fewest/solver/internal/pattern"

// fitted5x5 lists the Large tables of 5x5. Each has the cells of a pattern, a row to each five bits, and a cell of the goal's blank.
//
// They leave about a sixth fewer nodes than the 30 that chooseTables would pick. The list comes from
// samples of the search trees of 260 random boards, taken in both directions with 100 tables. A list was
// judged by the nodes that its best four partitions left in each tree. The least useful table was dropped
// until 30 were left, and then one was swapped for a better.
var fitted5x5 = []struct {
	home  pattern.Set
	blank int
}{
	{0b00000_00100_00111_00110, 0},
	{0b00000_00000_00111_00111, 3},
	{0b00000_00100_00111_00011, 2},
	{0b00000_00001_00011_00111, 3},
	{0b00000_00001_00111_00110, 0},
	{0b00000_00000_00011_11110, 0},
	{0b00000_00110_00110_00110, 0},
	{0b00000_00000_00111_01110, 0},
	{0b00000_00100_00110_00111, 3},
	{0b00000_00000_00111_01101, 1},
	{0b00000_00000_00110_01111, 4},
	{0b00000_00001_00111_00011, 2},
	{0b00000_00000_00010_11111, 5},
	{0b00000_00000_00001_11111, 6},
	{0b00000_00000_01111_00110, 0},
	{0b00000_00000_00011_01111, 4},
	{0b00000_00010_00110_00111, 3},
	{0b00000_00111_11100_00000, 0},
	{0b00000_00000_01111_00011, 2},
	{0b00000_00000_00101_01111, 4},
	{0b00000_00000_01110_00111, 3},
	{0b00000_00001_00011_01110, 0},
	{0b00000_00001_00101_00111, 3},
	{0b00000_00110_11110_00000, 0},
	{0b00000_01110_01110_00000, 0},
	{0b00000_00001_00001_01111, 4},
	{0b00000_00000_01001_01111, 4},
	{0b00100_01110_00110_00000, 0},
	{0b00010_01110_00110_00000, 0},
	{0b00010_01110_01100_00000, 0},
}
