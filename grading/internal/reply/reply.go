// Package reply finds the answer in the text that a person or a model wrote.
// It never sees the board, so it cannot favour a reading that solves it.
//
// The strict reader is in strict.go. For the flexible one start with rules.go, which decides
// among the answers that a reply offers. The other files find those offers, in linear time:
//
//	words.go             the vocabulary, as the roles that words play
//	lexer.go, markup.go  a line's tokens
//	run.go, tiles.go     a run of moves: "up, up, left"
//	lead.go              what the words before a run say of it: "let me try"
//	lines.go, board.go   sentences, among fences and pictures of boards
//	sentence.go          which runs of a sentence are offered
//	list.go, chain.go    the runs that together are one offer, with numbers or without
//	claim.go, denial.go  what is said in words: "that is wrong", "there is no solution"
//	cutoff.go            whether the reply came to its end
//	json.go              an answer in JSON
package reply

import (
	"strings"

	"github.com/tidwall/gjson"
)

// An Answer is what a reply puts forward.
type Answer struct {
	Kind Kind
	// Moves are in Steps, unless the answer is one word of Letters. That takes no memory, however long it is.
	Steps   []Step
	Letters string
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

// A Reader reads one reply after another, and reuses its memory.
type Reader struct {
	depth int // how many JSON values its texts lie inside
	lexer lexer
	steps []Step // of the last run
}

// Flexible returns the answer in a reply of any style.
func (r *Reader) Flexible(text string) Answer {
	if word := strings.TrimSpace(text); isLetters(word) {
		return Answer{Kind: Moves, Letters: word}
	}
	said := withoutThinking(text)
	before, ending := splitEnding(said)
	switch {
	case endsOpen(said):
		return r.Strict(said)
	case strings.Trim(said, " \t\r\n[]\"'`*.") == "" && (said == text || strings.Contains(said, "]")):
		return Answer{Kind: Moves} // an empty list
	case strings.HasPrefix(said, `["`) && gjson.Valid(said):
		return readValue(gjson.Parse(said), r.depth+1)
	case before == "" && isLetters(ending), strings.HasSuffix(before, "\n"): // a set form on a line of its own settles it, unless it may be a length.
		if answer := r.readEnding(before, ending); answer.Kind == Denial || answer.Letters != "" || len(answer.Steps) > 1 {
			return answer
		}
	}
	p := parser{Reader: r}
	p.readLines(said)
	return p.choice.answer(p.cutOff || p.progress == working)
}
