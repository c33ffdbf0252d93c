// Package reply finds the answer in the text that a person or a model wrote.
// It never sees the board, so it cannot favour a reading that solves it.
//
// Start with rules.go, which decides among the answers that a reply offers.
// The other files only find those offers, in one pass over the text:
//
//	words.go             the vocabulary, as the roles that words play
//	lexer.go, markup.go  a line's tokens
//	run.go, tiles.go     a run of moves: "up, up, left"
//	lead.go              what the words before a run say of it: "let me try"
//	lines.go, board.go   sentences, among fences and pictures of boards
//	sentence.go          which runs of a sentence are offered
//	list.go, chain.go    the runs that together are one offer, with numbers or without
//	claim.go, denial.go  what is said in words: "that is wrong", "there is no solution"
//	json.go              an answer in JSON
//
// Each byte is looked at a bounded number of times.
package reply

import "strings"

// An Answer is what a reply puts forward.
type Answer struct {
	Kind  Kind
	Steps []Step // of Moves
	// Within is the bound of a Denial such as "there is none within 10 moves", or 0.
	Within int
}

// A Kind is a sort of Answer.
type Kind uint8

// The kinds.
const (
	Nothing Kind = iota // a refusal, a hedge, a cut-off thought, or just prose
	Moves
	Denial // the claim that there is no solution
)

// A Step is a direction, a tile, or a tile and the way it goes.
type Step struct {
	Direction byte // D, L, R, U or 0
	Mover     Mover
	Tile      uint16 // or 0
	Times     int32  // at least 1
}

// A Mover is what a reply says goes in a Step's direction.
type Mover uint8

// The movers.
const (
	Unsaid Mover = iota
	Blank
	Tile
)

// Read returns the answer in a reply.
func Read(text string) Answer { return new(Reader).Read(text) }

// A Reader reads one reply after another, and reuses its memory.
type Reader struct {
	depth int // how many JSON values its texts lie inside
	lexer lexer
	steps []Step
}

// Read returns the answer in a reply. Its Steps are good until the next call.
func (r *Reader) Read(text string) Answer {
	if isLetters(text) { // as programs write them
		r.steps = appendLetters(r.steps[:0], text)
		return Answer{Kind: Moves, Steps: r.steps}
	}
	said := withoutThinking(text)
	if strings.Trim(said, " \t\r\n[]\"'`*.") != "" {
		p := parser{Reader: r}
		p.readLines(said)
		return p.choice.answer(p.cutOff)
	}
	if said != text && !strings.Contains(said, "[") {
		return Answer{} // the thinking never ended, or nothing came of it
	}
	return Answer{Kind: Moves} // an empty list
}
