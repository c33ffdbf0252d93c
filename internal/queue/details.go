package queue

import (
	"github.com/fewest/fewest/solver"
)

// A task may ask for details: an analysis, or a best effort. Workers that know
// nothing of them must not answer it, so it travels in lanes of its own, and its
// kind has bits set that they would refuse: a puzzle (1) with an analysis is 1 + 256 = 257.
const (
	asksAnalysis = 1 << (8 + iota)
	asksBestEffort
	mostKind = asksBestEffort<<1 - 1
)

// detailsVersion is the version of a stored page of which any row asks for details.
const detailsVersion = "2"

// WantsDetails reports whether an instance needs a worker that gives them.
func WantsDetails(in *solver.Instance) bool { return in.Analyze || in.BestEffort }

func kindNumber(in *solver.Instance) int {
	number := int(in.Kind)
	if in.Analyze {
		number |= asksAnalysis
	}
	if in.BestEffort {
		number |= asksBestEffort
	}
	return number
}

// ResultText returns the text of a result: its moves or its error. Details
// come first, behind a zero byte. They are inside the text so that any client
// can count the rows of a reply.
func ResultText(result *solver.Result) string {
	text := result.Error
	if result.Status == solver.Solved {
		text = result.Moves
	}
	if result.Solutions == 0 && result.FoundMoves == "" && !hasDetails(text) {
		return text
	}
	var room [256]byte
	details := AppendNumber(append(room[:0], 0), result.Solutions)
	return string(append(AppendText(AppendText(details, string(result.Best)), result.FoundMoves), text...))
}

func hasDetails(text string) bool { return text != "" && text[0] == 0 }

// SetResultText is the reverse of ResultText, for a result that has its Status.
func SetResultText(result *solver.Result, text string) error {
	if hasDetails(text) {
		d := Decoder{data: []byte(text), at: 1}
		next := func() string {
			size := len(d.Text())
			return text[d.at-size : d.at]
		}
		result.Solutions = d.Number()
		result.Best = solver.MoveSets(next())
		result.FoundMoves = next()
		text = text[d.at:]
		if d.bad {
			return ErrMalformed
		}
	}
	if result.Status == solver.Solved {
		result.Moves = text
	} else {
		result.Error = text
	}
	return nil
}
