package grade

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	denial  = "(no solution)"
	nothing = "(unreadable)"
)

var readings = []struct{ text, want string }{
	{"DRD", "D R D"},
	{" d r\td\n", "D R D"},
	{"", ""},
	{"[]", ""},
	{"Up, then LEFT and down.", "U L D"},
	{"move up; move right", "U R"},
	{"U -> L → D", "U L D"},
	{"R2U", "R2 U"},
	{"UR12d3", "U R12 D3"},
	{"right x2, up × 3, Lx4, D*2", "R2 U3 L4 D2"},
	{`["up", "L"]`, "U L"},
	{"['U','L']", "U L"},
	{"1. Up\n2. Left\n3) down", "U L D"},
	{"Step 1: U\nStep 2: R2", "U R2"},
	{"- up\n- left", "U L"},
	{"Moves: **UL**", "U L"},
	{`{"moves": ["U", "L"]}`, "U L"},

	{"5", "5"},
	{"1.", "1"},
	{"[2, 5, 12]", "2 5 12"},
	{"(1, 2)", "1 2"},
	{"2-1-3", "2 1 3"},
	{"1. 5\n2. 3", "5 3"},

	{"First ```\nUU\n``` or rather\n```\nLD\n```\nDone.", "L D"},
	{"```text\nLD\n```", "L D"},
	{"```json\r\n[2, 5]\r\n```", "2 5"},
	{"```\nUU\n```\n```\nLD\n```", "L D"},
	{"```LD```", "L D"},
	{"```U\nL\n```", "U L"},
	{"````\nLD\n````", "L D"},
	{"Cut short:\n```\nLD", "L D"},
	{"It might be unsolvable. It is impossible to be sure.\n```\nLD\n```", "L D"},
	{"Thinking about U and D. <answer>L, D</answer>", "L D"},
	{`So \boxed{LD}.`, "L D"},
	{"Odd parity means no solution, but this is even.\n**Final Answer:** LD\n\nThat takes two moves.", "L D"},
	{"<think>No solution? Try\n```\nUU\n```\nIt is unsolvable.</think>\nLD<|im_end|>", "L D"},
	{"```\n1 2 3\n4 5 6\n7 8 0\n```\nAnswer: LD", "L D"},
	{"```python\nprint('No solution')\n```\nThe shortest solution is: LD", "L D"},
	{"So.\n**Answer**: `LD` (2 moves)\nLet me know if that helps!", "L D"},
	{"So.\nAnswer:\n1. Left\n\n2. Down\n\nThe blank ends up right.", "L D"},
	{"So.\r\nAnswer: LD\r\n\r\n1. L\r\n2. D", "L D"},
	{"Answer: LD\n\nThis solution is optimal.", "L D"},
	{"So. <answer>Solution: LD</answer>", "L D"},
	{"So. <solution>L\n\nD</solution>", "L D"},
	{`So $\boxed{\text{L} \to \text{D}}$.`, "L D"},
	{`So \boxed{{L},{D}}.`, "L D"},
	{`{"why": "Up is impossible.", "solvable": true, "moves": ["L", "D"], "length": 2}`, "L D"},

	{"-1", denial},
	{"−1", denial},
	{"So.\nAnswer: -1\nThe parity is odd.", denial},
	{"```json\n{\"solvable\": false, \"moves\": []}\n```", denial},
	{"It looks like it is solvable. I tried left, down. It is impossible.", denial},
	{"Unsolvable. A board is solvable only with even parity.", denial},
	{"No solution: a tilt left or right drops the blue.", denial},
	{"Every move fails, so there is no solution.", denial},
	{"[-1]", denial},
	{"The answer is -1.", denial},
	{"UNSOLVABLE", denial},
	{"no_solution", denial},
	{"No solution: the parity is odd.", denial},
	{"```\nNo feasible move path exists.\n```", denial},
	{"```unsolvable\n```", denial},
	{"The parities do not match, so it can't be solved.", denial},
	{"```\n1 2 3\n4 5 6\n8 7 0\n```\nThis isn’t solvable.", denial},

	{"null", nothing},
	{"...I go up and hope.", nothing},
	{"Let me check whether it is unsolvable", nothing},
	{"Is it unsolvable? Let me see.", nothing},
	{"It is not unsolvable.", nothing},
	{"It looks unsolvable.\n```\nUX\n```", nothing},
	{"<think>It is unsolvable. Answer: LD", nothing},
	{"<think>It is unsolvable.</think>", nothing},
	{"Up is impossible.", nothing},
	{"There is no solution with fewer moves.", nothing},
	{"Odd parity makes a board unsolvable. So go down, then right.", nothing},
	{"Odd boards are unsolvable. This one is solvable.", nothing},
	{"I thought it was unsolvable.", nothing},
	{"```python\nreturn 'No solution'\n```", nothing},
	{"So.\nAnswer: left\nand finally down", nothing},
	{"So.\nAnswer: 2 5\nand finally 6", nothing},
	{"So.\nAnswer:\n1. Left\n\n2. Down again", nothing},
	{"5 up, 3 left", nothing},
	{"up 2", nothing},
	{"2R3U", nothing},
	{"R0", nothing},
	{"R99999999999", nothing},
	{"-2", nothing},
	{"1.5", nothing},
	{"3 moves", nothing},
	{"[[1,2],[3,4]]", nothing},
	{"UL\xff", nothing},
}

func reading(text string) string {
	steps, denied, ok := new(reader).read([]byte(text))
	switch {
	case denied:
		return denial
	case !ok:
		return nothing
	}
	var words []string
	for _, s := range steps {
		switch {
		case s.letter == 0:
			words = append(words, fmt.Sprint(s.n))
		case s.n == 1:
			words = append(words, string(s.letter))
		default:
			words = append(words, fmt.Sprintf("%c%d", s.letter, s.n))
		}
	}
	return strings.Join(words, " ")
}

func TestReadings(t *testing.T) {
	for _, test := range readings {
		if got := reading(test.text); got != test.want {
			t.Errorf("%q reads as %q, want %q", test.text, got, test.want)
		}
	}
}

func TestEveryDenialIsRead(t *testing.T) {
	for _, words := range denials {
		if text := strings.Join(words, " "); reading(text) != denial {
			t.Errorf("%q reads as %q", text, reading(text))
		}
	}
}

func TestEverySpellingReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	names := map[byte]string{'D': "down", 'L': "Left", 'R': "RIGHT", 'U': "up"}
	for range 2000 {
		var want []step
		var words []string
		tiles := random.IntN(4) == 0
		for range 1 + random.IntN(30) {
			s := step{"DLRU"[random.IntN(4)], 1 + random.Int32N(3)}
			word := pick(string(s.letter), strings.ToLower(string(s.letter)), names[s.letter])
			if tiles {
				s = step{n: 1 + random.Int32N(99)}
				word = strconv.Itoa(int(s.n))
			} else if s.n > 1 {
				word += fmt.Sprint(pick("", "x", " × "), s.n)
			}
			want, words = append(want, s), append(words, word)
		}
		frame := pick("%s", "[%s]", "Hmm, up?\n```\n%s\n```\nDone.", "```text\n%s```", "I see.\nAnswer: %s")
		text := fmt.Sprintf(frame, strings.Join(words, pick(" ", ",", ", ", "\n", " -> ")))
		field, err := json.Marshal(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, _, _ := new(reader).read(textOf(field)); !slices.Equal(got, want) {
			t.Fatalf("%q reads as %v, want %v", text, got, want)
		}
	}
}

// FuzzReader checks that whatever is read can be played, and reads the same when spelled plainly.
func FuzzReader(f *testing.F) {
	for _, test := range readings {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		steps, _, _ := new(reader).read(textOf([]byte(text)))
		for _, s := range steps {
			if s.n < 1 || (s.letter == 0) != namesTiles(steps) {
				t.Fatalf("%q reads as %v", text, steps)
			}
		}
		new(player).play(&threeAway, steps, false)
		if plain := reading(text); len(steps) > 0 && plain != nothing && plain != denial && reading(plain) != plain {
			t.Fatalf("%q reads as %q, and that as %q", text, plain, reading(plain))
		}
	})
}
