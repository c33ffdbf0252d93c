package reply

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

var known = slices.Concat(readings, chats, edges, endings)

func flexible(text string) Answer { return read(text, 0) }

func reading(text string) string { return spell(flexible(text)) }

func spell(answer Answer) string {
	switch {
	case answer.Kind == Nothing:
		return nothing
	case answer.Within > 0:
		return fmt.Sprint(denial, " within ", answer.Within)
	case answer.Kind == Denial:
		return denial
	}
	var words []string
	for _, s := range appendLetters(answer.Steps, answer.Letters) {
		var word string
		if s.Tile > 0 {
			word = fmt.Sprint(s.Tile)
		}
		if s.Direction > 0 {
			word += string(s.Direction)
		}
		if s.Times > 1 {
			word += fmt.Sprint(s.Times)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestReadings(t *testing.T) {
	for _, test := range known {
		if got := reading(test.text); got != test.want {
			t.Errorf("%q reads as %q, want %q", test.text, got, test.want)
		}
	}
}

func TestAReplySaysWhoseWayAMoveIs(t *testing.T) {
	for text, want := range map[string]Mover{
		"up, left":                            Unsaid,
		"Move the blank up, left.":            Blank,
		"Move 0 up.":                          Blank,
		"Blank moves:\nup, left":              Blank,
		"Slide the tile up.":                  Tile,
		"Tile moves: up, left":                Tile,
		"Move the tiles up, left.":            Unsaid,
		"Slide the tile up into the blank.":   Tile,
		"Slide the blank past a tile: up":     Blank,
		"Slide 4 up.":                         Tile,
		"| # | Tile | Move |\n| 1 | 4 | up |": Unsaid,
	} {
		if steps := flexible(text).Steps; len(steps) == 0 || steps[0].Mover != want {
			t.Errorf("%q has the steps %+v, want the mover %d", text, steps, want)
		}
	}
}

func TestALineOfAnyLengthIsReadWhole(t *testing.T) {
	const pairs = mostTokens/2 + 7
	for _, pair := range []string{"U D ", "up, down, "} {
		if got := len(flexible("Answer: " + strings.Repeat(pair, pairs) + "L").Steps); got != 2*pairs+1 {
			t.Errorf("a line of %q has %d of its %d steps", pair, got, 2*pairs+1)
		}
	}
}

func TestAWordOfLettersTakesNoMemory(t *testing.T) {
	var r Reader
	for _, frame := range []string{"%s\n", "So.\nAnswer: %s", "<think>U</think><answer>%s</answer>"} {
		word := strings.Repeat("LR", 1000)
		text := fmt.Sprintf(frame, word)
		for _, answer := range []Answer{r.Strict(text), r.Flexible(text)} {
			if answer.Letters != word || answer.Steps != nil {
				t.Errorf("in %q it has %d letters and %d steps", frame, len(answer.Letters), len(answer.Steps))
			}
		}
	}
}

func TestEverySpellingReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	names := map[byte]string{'D': "down", 'L': "Left", 'R': "RIGHT", 'U': "up"}
	for range 5000 {
		var want []Step
		var words []string
		tiles := random.IntN(4) == 0
		for range 1 + random.IntN(30) {
			s := Step{Direction: "DLRU"[random.IntN(4)], Times: 1 + random.Int32N(3)}
			word := pick(string(s.Direction), strings.ToLower(string(s.Direction)), names[s.Direction])
			if tiles {
				s = Step{Tile: uint16(1 + random.IntN(99)), Times: 1}
				word = strconv.Itoa(int(s.Tile))
			} else if s.Times > 1 {
				word += fmt.Sprint(pick("", "x", " × "), s.Times)
			}
			want, words = append(want, s), append(words, word)
		}
		frame := pick("%s", "[%s]", "Hmm, up?\n```\n%s\n```\nDone.", "```text\n%s```", "I see.\nAnswer: %s")
		text := fmt.Sprintf(frame, strings.Join(words, pick(" ", ",", ", ", "\n", " -> ")))
		if got := flexible(text).Steps; !slices.Equal(got, want) {
			t.Fatalf("%q reads as %v, want %v", text, got, want)
		}
	}
}

// rival matches a word that can make the line after it the other of two answers.
var rival = regexp.MustCompile(`(?i)(^|[^a-z])(or|alternatively)([^a-z]|$)`)

// checkAnyText checks that every step can be played, and that a last line in the
// form that prompts ask for is read whatever comes before it.
func checkAnyText(t *testing.T, text string) {
	t.Helper()
	IsMoves(gjson.Parse(text))
	new(Reader).Strict(text)
	for _, s := range flexible(text).Steps {
		if s.Times < 1 || s.Direction == 0 && s.Tile == 0 || s.Tile > 0 && s.Times > 1 {
			t.Fatalf("%q has the step %+v", text, s)
		}
	}
	if withoutThinking(text) != text || rival.MatchString(text) {
		return
	}
	for answer, want := range map[string]string{"R U U": "R U U", "D": "D", "[5, 12]": "5 12", "[7]": "7", "unsolvable": denial, "none": ""} {
		if got := spell(new(Reader).Strict(text + "\nAnswer: " + answer)); got != want {
			t.Fatalf("after %q, the answer %s reads strictly as %q", text, answer, got)
		}
		if got := reading(text + "\nAnswer: " + answer); got != want {
			t.Fatalf("after %q, the answer %s reads as %q", text, answer, got)
		}
	}
}

// TestJumbledReplies splices pieces of the known replies, which reaches deeper than random bytes.
func TestJumbledReplies(t *testing.T) {
	var pieces []string
	for _, test := range known {
		pieces = append(pieces, regexp.MustCompile(`\pL+|\d+|(?s:.)`).FindAllString(test.text, -1)...)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			from := random.IntN(len(pieces))
			text.WriteString(strings.Join(pieces[from:min(from+1+random.IntN(6), len(pieces))], ""))
		}
		checkAnyText(t, text.String())
	}
}

func FuzzRead(f *testing.F) {
	for _, test := range known {
		f.Add(test.text)
	}
	f.Fuzz(checkAnyText)
}

// BenchmarkRead shows that the time for a byte does not grow with the reply, whatever it repeats.
func BenchmarkRead(b *testing.B) {
	for _, piece := range []string{
		"U", "U, ", "up\n", "1. up\n", "5 ", "1 2\n", "(", "U (", "{\n", "{\"a\":\n", "[\n", "```", "<", "no ", "no valid ", "\n", " ", "-", "5 - ", "U or ",
		"not solvable, ", "Answer: ", "The blank goes up and that is not wrong. ", "{}", "none; ", "U,,,", "U then ", "5 the ", "| ",
	} {
		for _, size := range []int{1 << 20, 16 << 20} {
			text := strings.Repeat(piece, size/len(piece))
			b.Run(fmt.Sprintf("%q/%dMiB", piece, size>>20), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					flexible(text)
				}
			})
		}
	}
}
