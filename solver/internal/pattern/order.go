package pattern

// MaxTiles is the size of the largest pattern.
const MaxTiles = 8

// Orders returns the number of orders of this many tiles, which is their factorial.
//
// An order counts, for the pattern's k-th tile, k! for each smaller tile that
// comes after it. That numbers the permutations from 0, the goal's, and a move
// changes the number only by the tiles that it passes. The sequence 2 0 1 has
// two smaller tiles after tile 2 and none after tile 1, so its order is 2×2! = 4.
func Orders(tiles int) int {
	product := 1
	for ; tiles > 1; tiles-- {
		product *= tiles
	}
	return product
}

// Words returns the 64-bit words that hold the entries of one room.
func Words(tiles int) int { return (Orders(tiles) + 63) / 64 }

// Sequence returns the permutation that an order numbers.
func Sequence(order, tiles int) (sequence [MaxTiles]uint8) {
	for tile := range tiles {
		at := tile - order%(tile+1)
		order /= tile + 1
		copy(sequence[at+1:], sequence[at:tile])
		sequence[at] = uint8(tile)
	}
	return sequence
}

// Reorderings tabulates every move of one tile past at most reach others:
// tables[i][j] gives each order after its i-th tile has become the j-th.
func Reorderings(tiles, reach int) (tables [MaxTiles][MaxTiles][]uint16) {
	orders := Orders(tiles)
	var weight [MaxTiles]int
	for tile := range weight {
		weight[tile] = Orders(tile)
	}
	for order := range orders {
		sequence := Sequence(order, tiles)
		for i, tile := range sequence[:tiles] {
			for _, step := range [...]int{-1, 1} {
				next := order
				for j := i + step; j >= max(0, i-reach) && j <= min(tiles-1, i+reach); j += step {
					if other := sequence[j]; other > tile {
						next += step * weight[other]
					} else {
						next -= step * weight[tile]
					}
					if order == 0 {
						tables[i][j] = make([]uint16, orders)
					}
					tables[i][j][order] = uint16(next)
				}
			}
		}
	}
	return tables
}
