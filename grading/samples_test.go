package grading_test

import (
	"slices"
	"testing"

	"github.com/fewest/fewest/grading"
)

func TestSamples(t *testing.T) {
	for field, want := range map[string][]string{
		`"DL"`:                      {"DL"},
		`["D", "left", "R2"]`:       {"DLRR"},
		`[2, 5]`:                    {"DR"},
		`[]`:                        {""},
		`[{"move":"up"}]`:           {"U"},
		`["UL", "D"]`:               {"UL", "D"},
		`["Answer: U", "Moves: D"]`: {"U", "D"},
		`[["U", "L"], [2], null]`:   {"UL", "D", ""},
		`[{"role":"user","content":"Answer: D"}, {"role":"assistant","content":"U"}]`:        {"U"},
		`[{"role":"user","content":"Answer: D"}]`:                                            {""},
		`[[{"role":"assistant","content":[{"type":"text","text":"UL"}]}], {"moves": ["D"]}]`: {"UL", "D"},
	} {
		got, _ := grading.AppendSamples(nil, field)
		for i := range got {
			got[i] = grading.Replay(threeAway, got[i], grading.Options{}).Answer
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the samples %q, want %q", field, got, want)
		}
	}
}
