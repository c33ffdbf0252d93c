package grade

import (
	"slices"
	"strings"
	"unicode"
)

// denials are the runs of words that say a board has no solution.
var denials = [][]string{
	{"unsolvable"},
	{"unsolveable"},
	{"insoluble"},
	{"infeasible"},
	{"impossible"},
	{"no", "solution"},
	{"no", "solutions"},
	{"no", "feasible"},
	{"no", "valid", "solution"},
	{"no", "possible", "solution"},
	{"not", "solvable"},
	{"not", "be", "solved"},
}

// Every denial has one of the stems, so most texts need not be split into words.
var stems = []string{"sol", "sible"}

// hedges make the rest of a sentence a supposition.
var hedges = []string{"if", "whether", "unless", "maybe", "might"}

// spelledOut leaves one way to write "not", and ends a sentence after a question mark.
var spelledOut = strings.NewReplacer("n't", " not", "n’t", " not", "cannot", "can not", "?", "?\n")

// deniesSolution reports whether some sentence of a text states a denial.
func deniesSolution(text []byte) bool {
	lower := strings.ToLower(string(text))
	if !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(lower, stem) }) {
		return false
	}
	isStop := func(r rune) bool { return r == '.' || r == '!' || r == '\n' }
	for sentence := range strings.FieldsFuncSeq(spelledOut.Replace(lower), isStop) {
		if !strings.HasSuffix(sentence, "?") && statesDenial(sentence) {
			return true
		}
	}
	return false
}

func statesDenial(sentence string) bool {
	words := strings.FieldsFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) })
	for i, word := range words {
		if slices.Contains(hedges, word) {
			return false
		}
		startsHere := func(denial []string) bool { return slices.Equal(denial, words[i:min(i+len(denial), len(words))]) }
		if negated := i > 0 && words[i-1] == "not"; !negated && slices.ContainsFunc(denials, startsHere) {
			return true
		}
	}
	return false
}
