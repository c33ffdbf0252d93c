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

// hedges make the rest of a sentence a supposition, or a line of a program.
var hedges = []string{"if", "whether", "unless", "maybe", "might", "suppose", "assume", "thought", "return", "print"}

// comparisons turn a denial into the claim that nothing beats a solution.
var comparisons = []string{"fewer", "shorter", "less", "better", "faster"}

// conditions make "solvable" part of a rule, and no verdict on the board in hand.
var conditions = []string{"if", "iff", "when", "only", "whether", "must", "be"}

// spelledOut leaves one way to write "not", and ends a sentence after a question mark.
var spelledOut = strings.NewReplacer("n't", " not", "n’t", " not", "cannot", "can not", "?", "?\n")

// deniesSolution reports whether a sentence of a text states a denial, and nothing
// after that takes it back by offering moves or calling the board solvable.
func deniesSolution(text []byte) (denied bool) {
	lower := strings.ToLower(string(text))
	if !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(lower, stem) }) {
		return false
	}
	isStop := func(r rune) bool { return r == '.' || r == '!' || r == '\n' }
	var since []string // the words after the last denial
	for sentence := range strings.FieldsFuncSeq(spelledOut.Replace(lower), isStop) {
		if strings.HasSuffix(sentence, "?") {
			continue
		}
		words := wordsOf(sentence)
		if at := findDenial(words); at >= 0 {
			denied, since, words = true, since[:0], words[at:]
		}
		if denied = denied && !callsSolvable(words); denied {
			since = append(since, words...)
		}
	}
	return denied && !offersMoves(since)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasAny(words, choices []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(choices, word) })
}

// findDenial returns where a sentence starts to state a denial, or -1.
func findDenial(words []string) int {
	ofMove := false // "impossible" is then said of that move
	for i, word := range words {
		if slices.Contains(hedges, word) {
			break
		}
		ofMove = ofMove || word == "move" || slices.Contains(directions, word)
		if i > 0 && words[i-1] == "not" || ofMove && strings.HasSuffix(word, "sible") {
			continue
		}
		startsHere := func(denial []string) bool { return slices.Equal(denial, words[i:min(i+len(denial), len(words))]) }
		if !slices.ContainsFunc(denials, startsHere) {
			continue
		}
		if hasAny(words[i:], comparisons) {
			break
		}
		return i
	}
	return -1
}

func callsSolvable(words []string) bool {
	at := slices.Index(words, "solvable")
	return at > 0 && slices.Contains([]string{"is", "s", "actually", "indeed"}, words[at-1]) && !hasAny(words, conditions)
}

// offersMoves reports whether the words have a run of move letters, or two moves in a row.
func offersMoves(words []string) bool {
	inRow := 0
	for _, word := range words {
		switch {
		case allMoves([]byte(word)):
			inRow += len(word)
		case slices.Contains(directions, word):
			inRow++
		case word != "then":
			inRow = 0
		}
		if inRow > 1 {
			return true
		}
	}
	return false
}
