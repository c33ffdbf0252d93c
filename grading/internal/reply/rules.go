package reply

import (
	"slices"
	"strings"
)

// A reply offers answers one after another: a run of moves, a list of them, or a
// denial that there is a solution. These rules choose among the offers.
//
//  1. Thinking is ignored (withoutThinking).
//  2. The last offer stands, unless an earlier one was firmer (consider). How firm
//     one is depends on its place (rank) and on the words before it (offerUnder).
//  3. Second thoughts weaken the standing offer (question). "That is wrong"
//     and a refusal withdraw it (withdraw).
//  4. Two different offers side by side are none (consider, offerUnder).
//  5. A reply that is cut off has only an answer that it gave a title (answer), and
//     none if it ends inside a bracket (cutoff.go).
//  6. A denial counts only if it is asserted, and of this board (asserts).
//  7. An answer that cannot be read withdraws the offers before it (hidesAnswer).

// withoutThinking drops a model's thinking and whatever follows the end of its turn.
// If the thinking never ends, nothing is left.
func withoutThinking(text string) string {
	if !containsAny(text, "<", "THINK]") {
		return text
	}
	for _, end := range thoughtEnds {
		if at := strings.LastIndex(text, end); at >= 0 {
			text = text[at+len(end):]
		}
	}
	for _, end := range turnEnds {
		text, _, _ = strings.Cut(text, end)
	}
	if containsAny(text, thoughtStarts...) {
		return ""
	}
	return text
}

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
	// labelled is set if the reply calls it the answer. Titled is set if it does so as in
	// "Answer:", and not as in "the answer is", which unfinished reasoning says too.
	labelled, titled bool
	// rival is set if it is put beside the offer before it, and not in its place.
	rival bool
}

// A choice holds the offer that stands so far.
type choice struct {
	offer
	// latest is set until other moves are mentioned, and so while "that" means the offer.
	latest bool
	// fresh is set until the end of the sentence that made the offer.
	fresh bool
}

// offerUnder returns an empty offer of moves, with the rank of its place unless its lead says otherwise.
func (c *choice) offerUnder(l lead, place rank) offer {
	o := offer{Answer: Answer{Kind: Moves}, rank: place}
	o.rival = l.has(alternative) && !l.has(rethinking) || // "or"
		l.conditional && c.labelled // "if the tiles move, the answer is"
	switch {
	case l.has(unsure) && (l.has(addition) || !l.has(answerNoun)): // "perhaps", "the answer could also be"
		o.rival = true
	case l.has(supposing) && l.has(failure|success): // "if that is wrong"
		o.rival = true
	case l.has(addition) && !o.rival: // "another solution is"
		o.rank = min(place, mentioned)
	case l.has(trial | supposing), l.has(partial) && l.has(movesNoun) && !l.has(answerNoun): // "the first moves are"
		o.rank = tried
	case l.has(review): // "to verify:"
		o.rank = min(place, setApart)
	case l.labels(), l.enclosed:
		o.rank, o.labelled, o.titled = declared, true, !l.has(copula)
	}
	return o
}

// consider lets an offer replace the standing one, unless that is firmer. Two rivals leave nothing.
func (c *choice) consider(o offer) {
	switch {
	case o.rival && c.stands():
		if c.differsFrom(o.Answer) {
			c.offer = offer{rank: max(c.rank, o.rank, setApart)}
		}
	case o.rank >= c.rank:
		c.offer, c.latest, c.fresh = o, true, true
	}
}

func (c *choice) stands() bool { return c.rank > 0 }

// differsFrom reports whether an answer cannot be the standing one in other words.
func (c *choice) differsFrom(a Answer) bool {
	return a.Kind != c.Kind || !slices.EqualFunc(a.Steps, c.Steps, func(x, y Step) bool {
		x.Mover = y.Mover
		return x == y || (x.Tile == 0) != (y.Tile == 0) // only the board could tell a tile from a direction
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

// answer returns what stands at the end of a reply.
func (c *choice) answer(cutOff bool) Answer {
	if cutOff && (!c.labelled || !c.titled) {
		return Answer{}
	}
	return c.Answer
}

// asserts reports whether a clause means the denial that starts at its token i.
func (ts tokens) asserts(i int) bool {
	before, after := ts[:i], ts[i:]
	return !ts.has(supposing|unsure) && // "if it is unsolvable", "it may be unsolvable"
		!before.afterLast(",:").has(distancing) && // "it is not unsolvable", "I thought it was unsolvable"
		!after.beforeFirst(",:(-").has(personal) && // "it is impossible to solve in my head"
		!after.has(comparing) && // "there is no solution with fewer moves"
		!before.isGeneral() // "half of all boards are unsolvable"
}
