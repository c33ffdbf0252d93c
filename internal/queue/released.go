package queue

import (
	"github.com/fewest/fewest/solver"
)

// This file reads what earlier releases stored in batches. Nothing writes these forms now.

// isReleasedPage reports whether stored rows are of version 1 or 2. Those lack
// only the list of options with which a page now begins.
func isReleasedPage(version string) bool { return version == "1" || version == "2" }

// optionsInKind returns the options that the jobs and rows of 7a4a16c have in the
// high bits of each kind: a puzzle (1) with an analysis is 1 + 256.
func optionsInKind(kind int64) solver.Options {
	return solver.Options{Analyze: kind&256 != 0, BestEffort: kind&512 != 0}
}

// takeDetails moves into a result the fields that 7a4a16c kept at the start of
// its text, behind a zero byte, and returns the rest of the text.
func takeDetails(r *solver.Result, text string) string {
	d := resultDecoder{Decoder{data: []byte(text), at: 1}, text}
	solutions, best, found := d.Number(), d.text(), d.text()
	if d.bad {
		return text
	}
	r.Solutions, r.Best, r.FoundMoves = solutions, solver.MoveSets(best), found
	return text[d.at:]
}
