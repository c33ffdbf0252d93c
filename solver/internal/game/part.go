package game

// PollEvery is about the number of nodes that a depth-first search expands
// between two looks at its Budget.
const PollEvery = 1 << 12

// An Outcome is what a search of the paths under one prefix came to.
//
// The alphabetically first solution is under the first branch in Rest that has
// any. If none has, it is Moves, or there is none.
type Outcome struct {
	Found bool
	Moves string
	// Rest lists, in alphabetical order, the prefixes that a stopped search did not finish.
	Rest []string
}
