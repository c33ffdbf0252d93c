package game

import (
	"fmt"
	"strconv"
	"strings"
)

// A Need is a forecast of the search time of a whole proof. It is told in the
// error of a search that timed out, which is all that a row keeps of it.
type Need struct {
	Seconds float64
	// AtLeast says that the length is wholly unknown, so that only the bound at hand is counted.
	AtLeast bool
}

const needIntro = "a whole proof needs "

var timeUnits = []struct {
	seconds float64
	name    string
}{{365 * 24 * 3600, "years"}, {24 * 3600, "days"}, {3600, "hours"}, {60, "minutes"}, {1, "seconds"}}

// String spells the Need as a clause, in round numbers.
func (n Need) String() string {
	const mostYears = 1000
	if ages := mostYears * timeUnits[0].seconds; n.Seconds > ages {
		n = Need{ages, true}
	}
	amount := fmt.Sprintf("%.1f seconds", max(n.Seconds, 0.1))
	for _, unit := range timeUnits {
		if n.Seconds >= 2*unit.seconds {
			amount = fmt.Sprintf("%.0f %s", n.Seconds/unit.seconds, unit.name)
			break
		}
	}
	if n.AtLeast {
		return needIntro + "at least " + amount + " of search"
	}
	return needIntro + "about " + amount + " of search"
}

// FindNeed returns the Need that an error tells of, if any.
func FindNeed(text string) (n Need, found bool) {
	_, text, _ = strings.Cut(text, needIntro)
	text, n.AtLeast = strings.CutPrefix(strings.TrimPrefix(text, "about "), "at least ")
	number, text, _ := strings.Cut(text, " ")
	count, err := strconv.ParseFloat(number, 64)
	for _, unit := range timeUnits {
		if err == nil && strings.HasPrefix(text, unit.name) {
			n.Seconds = count * unit.seconds
			return n, true
		}
	}
	return Need{}, false
}
