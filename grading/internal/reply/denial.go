package reply

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// nearby is how many tokens may lie between a denial and the words that say what it is of.
const nearby = 5

// readDenial offers the denial at token i, unless its clause takes the force out of it.
func (p *parser) readDenial(s *sentence, clause tokens, i int) {
	afterOr := clause.span(i-nearby, i).hasWord("or", "either", "alternatively") && !clause[i:].hasMove()
	beforeOr := clause[0].is("either") || clause.at(i+1).is("or") || clause.at(i+1).isSign(",") && clause.at(i+2).is("or")
	limit, limited := clause.limit(i)
	switch {
	case p.choice.Kind == Moves && (s.runs > 0 && (afterOr || clause.has(unsure)) || afterOr && clause[0].has(alternative)):
		p.consider(offer{rank: mentioned, rival: true}) // "UR, or it is unsolvable"
	case !clause.asserts(i):
	case beforeOr: // "unsolvable or UR"
		p.consider(offer{rank: setApart})
	case limited && limit > 0:
		p.consider(offer{Answer: Answer{Kind: Denial, Within: limit}, rank: tried})
	case limited: // "within the limit"
	case s.runs == 0, !p.choice.labelled && clause[0].has(conjunction): // after moves it must be a conclusion: "U, R fails, so"
		o := offer{Answer: Answer{Kind: Denial}, rank: p.rankOfClaim(clause[:i+1], setApart)}
		o.labelled, o.titled = o.rank == declared, !clause.has(copula)
		if s.runs == 0 && (clause.has(boardNoun) || i == 0 || clause[0].has(conjunction)) { // it is the sentence's point
			o.rank = declared
		}
		p.chain.close()
		p.consider(o)
	}
}

// limit finds the most moves that the denial at a token speaks of. It is 0 if no number gives it.
func (ts tokens) limit(denial int) (moves int, limited bool) {
	if !ts[:denial].has(bounding) { // as it has in "within 10 moves there is no solution"
		ts = ts[denial:]
	}
	for i := range ts {
		t, before := &ts[i], ts.at(i-1)
		isNumber := t.class == number || t.has(spelledNumber)
		switch {
		case !isNumber || !ts.at(i+1).is("moves", "steps", "tilts", "move") && !before.is("length", "depth", "within"):
		case before.is("under"):
			return int(t.n) - 1, true
		default:
			return int(t.n), true
		}
	}
	return 0, ts.hasWord("within", "limit", "depth")
}

// The parts of denials. Each word is followed by a space.
const (
	thisBoard  = `(it|this|that|one|task|puzzle|board|configuration|state|position|arrangement|level|goal|solution) `
	theGoal    = `(goal|target|hole|solved) `
	noSolution = `no ((possible|valid|legal|feasible|such|finite|move|winning) )*(solutions?|sequence|path) (of (\S+ )?moves )?`
	noWord     = `$|[^a-z]`
)

// denials has the ways to say that there is no solution, each under the words without which it cannot
// match. "No solution comes to mind" and "that move is impossible" are not among them.
var denials = []struct {
	words   string
	pattern pattern
}{
	{"solvable be_solved", phrase(`(not|never) (solvable|be_solved) |solvable [:=] (no|false) `)},
	{"impossible possible way", phrase(`(impossible|not possible|no way) to (solve|reach|get|transform|sink|complete|win|achieve) `)},
	{"impossible possible unreachable", phrase(`([:.] |` + thisBoard + `is (\S+ly )?)(impossible|not possible|unreachable) (` + noWord + `|(due|from|given|with|within|in|as) )`)},
	{"be_reached reachable unreachable", phrase(theGoal + `(\S+ ){0,3}((not|never) (be_reached|reachable)|unreachable) `)},
	{"reach", phrase(`(` + thisBoard + `|(we|you|red|red marble|the marble) )can (not|never) reach (\S+ ){0,3}` + theGoal)},
	{"there does", phrase(`(there (is|does) not (exist )?|` + thisBoard + `does not have )(a|any) (solution|sequence) |(solution|sequence) does not exist `)},
	{"no", phrase(`(is|are|be|has|exists|admits) ` + noSolution)},
	{"no", phrase(`([^a-z]|so|but|therefore|thus|hence|that|means|and) ` + noSolution + `(` + noWord + `|(exists?|can|will|could|solves|reaches|within|for|(is )?possible) )`)},
}

// A pattern is compiled when it is first used, since most commands read no reply.
type pattern func() *regexp.Regexp

func compile(text string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

func phrase(text string) pattern { return compile(` (` + text + `)`) }

// denial returns the token at which a clause says that there is no solution, or -1.
func (ts tokens) denial() int {
	if at := ts.index(func(t *token) bool { return t.is(minusOne) }); at >= 0 && (at == len(ts)-1 || ts[at+1].is("or")) {
		if l := ts.leadTo(at); l.words == 0 || l.labels() {
			return at
		}
	}
	if at := ts.index(func(t *token) bool { return t.has(denying) }); at >= 0 || !ts.has(negative) || !ts.has(solving) {
		return at
	}
	text := []byte(" . ") // the end of the sentence before
	for _, t := range ts {
		text = append(append(text, cmp.Or(t.text, string(max(t.sign, '#')))...), ' ')
	}
	for _, way := range denials {
		if !ts.hasWord(strings.Fields(way.words)...) {
			continue
		} else if match := way.pattern().FindIndex(text); match != nil {
			start := max(0, bytes.Count(text[:match[0]], []byte(" "))-1)
			return start + ts[start:].index(func(t *token) bool { return t.has(negative) })
		}
	}
	return -1
}
