package game

// PollEvery is about the number of nodes that a depth-first search expands
// between two looks at its Budget.
const PollEvery = 1 << 12

// A Poller interrupts a depth-first search now and then.
type Poller struct {
	// Poll is called after about Every nodes, and stops the search by returning an error.
	Poll  func() error
	Every int
	// Nodes counts those since the last call.
	Nodes int
}

// Due reports whether it is time to call Ask.
func (p *Poller) Due() bool { return p.Nodes >= p.Every }

// Ask returns why the search must stop, or nil.
func (p *Poller) Ask() error {
	err := p.Poll()
	p.Nodes = 0
	return err
}

// An Outcome is what a search of the paths under one prefix came to.
type Outcome struct {
	// Found says that Path is the alphabetically first solution. If the search
	// was stopped instead, there is no solution before Path.
	Found bool
	Path  string
}

// Recorded is the number of moves that a Trail holds.
const Recorded = 32

// A Trail is the start of a path: two bits a move, the first lowest.
type Trail uint64

// Spell returns as much of a path of this many moves as is recorded.
func (t Trail) Spell(moves int) string {
	letters := make([]byte, min(moves, Recorded))
	for i := range letters {
		letters[i] = Letters[t>>(2*i)&3]
	}
	return string(letters)
}
