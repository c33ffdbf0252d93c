package grid

import "github.com/fewest/fewest/solver"

// A Script is a way to write cells.
type Script uint8

// The scripts.
const (
	Prose   Script = iota // no cells
	Numbers               // as a puzzle's tiles are
	Symbols               // a character a cell, as on a marble board
)

// A Line is what one line of text looks like, before its place is known.
type Line struct {
	// Script is that of most of the line.
	Script Script
	// Width counts the cells.
	Width int
	// Words counts the runs of characters between separators.
	Words int
	// Walls is set if there is no cell but walls.
	Walls bool
	// Tidy is set if there is nothing but digits and gaps, or marble cells.
	Tidy bool
}

// The traits of a byte.
const (
	traitDigit = 1 << iota
	traitGap
	traitWall
	traitOpen // a marble board's other cells
	traitOther
)

var traitOf = func() (traits [256]uint8) {
	for c := range traits {
		switch {
		case isDigit(byte(c)):
			traits[c] = traitDigit
		case classOf[c] == gap:
			traits[c] = traitGap
		case marbleCells[c] == solver.Wall:
			traits[c] = traitWall
		case marbleCells[c] != 0:
			traits[c] = traitOpen
		default:
			traits[c] = traitOther
		}
	}
	return traits
}()

// Classify looks at a line. It forgives a few strange cells, so that a row with
// a slip in it is still a row, and its board is rejected as a whole.
func Classify(text []byte) Line {
	var traits, last uint8
	numbers := 0
	for _, c := range text {
		trait := traitOf[c]
		numbers += int(trait &^ last & traitDigit)
		traits, last = traits|trait, trait
	}
	switch {
	case traits == traitDigit:
		return Line{Script: Numbers, Width: len(text), Words: 1, Tidy: true}
	case traits == traitDigit|traitGap && numbers > 1:
		return Line{Script: Numbers, Width: numbers, Words: numbers, Tidy: true}
	case traits != 0 && traits&^(traitWall|traitOpen) == 0:
		return Line{Script: Symbols, Width: len(text), Words: 1, Walls: traits == traitWall, Tidy: true}
	}
	if n := dashedTiles(text); n > 0 {
		return Line{Script: Numbers, Width: n, Words: n}
	}
	return classifyWords(text)
}

func classifyWords(text []byte) Line {
	var words, numeric, characters, cells, walls int
	for word := range eachWord(text) {
		words++
		characters += len(word)
		if isNumeric(word) {
			numeric++
		}
		for _, c := range word {
			cells += int(min(marbleCells[c], 1))
			if marbleCells[c] == solver.Wall {
				walls++
			}
		}
	}
	switch {
	case characters > 0 && 3*cells >= 2*characters:
		return Line{Script: Symbols, Width: characters, Words: words, Walls: walls == characters}
	case 3*numeric < words || numeric < 3 && 2*numeric <= words || text[0] == '#':
		return Line{Words: words}
	case words == 1:
		return Line{Script: Numbers, Width: characters, Words: 1}
	}
	return Line{Script: Numbers, Width: words, Words: words}
}

func isNumeric(word []byte) bool {
	return isDigit(word[0]) || isBlank(word) || isDigitString(word) || len(word) == 9 && isDigitString(word[1:]) || len(word) > 1 && word[0] == '-' && isDigit(word[1])
}
