package reply

import "slices"

// A rank says how firmly an answer is put forward.
type rank uint8

const (
	tried     rank = iota + 1 // "let me try R, R"
	mentioned                 // inside a sentence
	setApart                  // a list, or what a sentence leads up to
	declared                  // under a label, or alone on its line
)

// An offer is something that may be the answer.
type offer struct {
	Answer
	rank rank
	// labelled is set if the reply calls it the answer. Only such a one outlives a reply that is cut off.
	labelled bool
	// rival is set if it is put beside the offer before it, and not in its place.
	rival bool
}

// A choice holds the offer that stands so far.
type choice struct {
	offer
	// fresh is set until other moves are mentioned, and so while "that" means the offer.
	fresh bool
}

// consider lets an offer replace the standing one, unless that is firmer. Two rivals leave nothing.
func (c *choice) consider(o offer) {
	switch {
	case o.rival && c.rank > 0:
		if !c.sameAs(o.Answer) {
			c.offer = offer{rank: max(c.rank, o.rank, setApart)}
		}
	case o.rank >= c.rank:
		c.offer, c.fresh = o, true
	}
}

// sameAs reports whether an answer may be the standing one in other words.
func (c *choice) sameAs(a Answer) bool {
	if a.Kind != c.Kind || len(a.Steps) != len(c.Steps) {
		return false
	}
	if len(a.Steps) > 0 && (a.Steps[0].Tile == 0) != (c.Steps[0].Tile == 0) {
		return true // only the board could tell
	}
	return slices.EqualFunc(a.Steps, c.Steps, func(x, y Step) bool {
		x.Mover = y.Mover
		return x == y
	})
}

// question lets a list or a conclusion replace even a declared answer.
func (c *choice) question() { c.rank, c.labelled = min(c.rank, setApart), false }

// withdraw drops the standing offer if it is of this kind.
func (c *choice) withdraw(kind Kind) {
	if c.Kind == kind {
		*c = choice{}
	}
}

func (c *choice) answer(cutOff bool) Answer {
	if cutOff && !c.labelled {
		return Answer{}
	}
	return c.Answer
}
