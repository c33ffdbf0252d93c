package xsb

import (
	"strconv"
	"strings"

	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/solver"
)

const digits = "0123456789"

// run matches a count and what it repeats: one cell, or cells in brackets that have no count left among them.
var run = lazy.Regexp(`([1-9][0-9]{0,2})([^0-9()]|\([^0-9()]+\))`)

// expand writes out a row that counts its runs, as 3#2(-$) does for ###-$-$.
// It reports false if a digit is no such count. A row that is far too long for
// a level is not written out: walls stand for it, of which there are also too many.
func expand(row string) (string, bool) {
	const longest = 4 * solver.MaxSokobanSide
	for len(row) <= longest {
		at := run().FindStringSubmatchIndex(row)
		if at == nil {
			return row, !strings.ContainsAny(row, digits)
		}
		count, _ := strconv.Atoi(row[at[2]:at[3]])
		row = row[:at[0]] + strings.Repeat(strings.Trim(row[at[4]:at[5]], "()"), count) + row[at[1]:]
	}
	return strings.Repeat(string(solver.Wall), longest), true
}
