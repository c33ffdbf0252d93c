// Package reply finds the answer in the text that a person or a model wrote.
//
// It never sees the board, so it cannot favour a reading that solves it. Text
// becomes tokens (token.go), tokens become runs of moves (run.go), and each
// sentence offers its runs, alone or as steps of a list (sentence.go, list.go),
// or denies that there is a solution (denial.go). The last offer wins, unless
// an earlier one was put forward more firmly and still stands (choice.go).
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
func Read(text string) Answer { return read(text, 0) }

// read reads a text that lies inside depth JSON values.
func read(text string, depth int) Answer {
	if isLetters(text) {
		return Answer{Kind: Moves, Steps: appendLetters(make([]Step, 0, len(text)), text)}
	}
	said := spoken(text)
	if strings.Trim(said, " \t\r\n[]\"'`*.") == "" {
		if said != text && !strings.Contains(said, "[") {
			return Answer{} // the thinking never ended, or nothing came of it
		}
		return Answer{Kind: Moves}
	}
	const usualLine = 64 // tokens
	r := reader{depth: depth, lexer: lexer{tokens: make(tokens, 0, min(len(said), usualLine))}}
	r.readLines(said)
	return r.choice.answer(r.cutOff)
}

var (
	thoughtEnds = []string{"</think>", "</thinking>", "</thought>", "</reasoning>", "</scratchpad>", "[/THINK]", "<|channel|>final<|message|>"}
	speechEnds  = []string{
		"<think>", "<thinking>", "<thought>", "<scratchpad>", "[THINK]", "<|channel|>analysis",
		"<|im_end|>", "<|eot_id|>", "<|endoftext|>", "<|return|>", "<|end|>", "<end_of_turn>", "</s>",
	}
)

// spoken drops a model's thinking, and whatever follows the end of its turn.
func spoken(text string) string {
	if !strings.ContainsAny(text, "<[") {
		return text
	}
	for _, end := range thoughtEnds {
		if at := strings.LastIndex(text, end); at >= 0 {
			text = text[at+len(end):]
		}
	}
	for _, end := range speechEnds {
		text, _, _ = strings.Cut(text, end)
	}
	return text
}
