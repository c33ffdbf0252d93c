package reply

import "testing"

// The replies here are model-written and model-labelled. Each is about how a reply ends.
var endings = []struct{ text, want string }{
	// The last list, whatever leads up to it.
	{"@@result@@ [3, 6, 5]", "3 6 5"},
	{"I make it \\(\\text{list} = [3, 6, 5]\\).", "3 6 5"},
	{"What has to trade places with the gap, in turn, is [2, 1, 3, 4, 5].", "2 1 3 4 5"},
	{"One swap does it, so we return [6].", "6"},
	{"Moves: [3]\nMoves: [3, 6]\nAll in all, that makes [3, 6, 5].", "3 6 5"},
	{"1. Find the gap.\n2. Search.\n3. This leaves us with [3, 6, 5].", "3 6 5"},
	{"1. Swap 3 and _: [3]\n2. Swap _ and 6: [3, 6]\n3. Swap it with number 5.", "3 6 5"},
	{"Then we slide 3, 6, 5.", "3 6 5"},
	{"[(3, 'down'), (6, 'left')]", "3D 6L"},
	{"[\n  3,\n  6,\n  5\n]", "3 6 5"},
	{"RD\n\nanswer>UL</answer>", "U L"},
	{"[3, 6]\nThe gap is now at [2, 1].", "3 6"},

	// A printed board is no answer.
	{"[3, 6]\n\nNow: [[1, 2, '_'],\n [4, 5, 3],\n [7, 8, 6]]", "3 6"},
	{"[3, 6]\n\n[1, 2, 3]\n[4, None, 5]\n[7, 8, 6]", "3 6"},
	{"Start: [[1, 0, 2],\n [4, 5, 3]]", nothing},
	{"Row 1: [1, 2, 3]\nRow 2: [4, 5, 0]", nothing},
	{"Without the gap we have [2, 1, 3, 4, 5, 6, 7, 8].", nothing},
	{"Up\n#####\n#@$.#\n#####\nRight", "U R"},

	// Nor is an earlier step, if the last answer cannot be read.
	{"1. Up\n2. Left\n\nAnswer: (0, 1) to (0, 0)", nothing},
	{"Answer: UL\nFinal answer: the other way round", nothing},
	{"Moves: U, L\n<answer>see my notes</answer>", nothing},
	{"1. Up\n2. Left\n\nFinal answer:\nA1-B1, B1-B2", nothing},
	{"1. Up\n2. Left\n\nAnswer:\n1 2\n3 0", nothing},
	{"[3]\nAnswer: [3, 0, 5]", nothing},
	{"[3]\nIn all, that makes [3, 6, q, 5].", nothing},
	{"[3]\nIn all, that makes [3, 0, 6, 6].", nothing},
	{"Swap it with 3.\n/answer/ [3, '_', 6, '_']", nothing},
	{"Answer: U, L, X, D", nothing},
	{"1. Up\n2. Left\n\nAnswer: 2 moves, as above.", "U L"},
	{"1. Up\n2. Left\n\n### Answer\nIt can be solved with that sequence.", "U L"},
	{"1. Up\n2. Left\n\nFinal solution:\n1 2\n3 0", "U L"},
	{"Moves: U L\nOutput: 1 2 3 0", "U L"},

	// A farewell does not cut a reply off.
	{"The solution is: UL. Let me know if you have questions", "U L"},
	{"So the moves are U, L. Let me know if I should check anything!", "U L"},
	{"The solution is: UL. You should check it yourself.", "U L"},

	// Cut off.
	{"[3, 6, 5", nothing},
	{"Answer: [3, 6, 5", nothing},
	{"[", nothing},
	{"3, 6, 5,", nothing},
	{`\boxed{\text{U L}`, nothing},
	{"<answer>U L", nothing},
	{`{"moves": "UL`, nothing},
	{"1. Swap 3 with the gap\n2. Swap the gap with the tile", nothing},
	{"Moves:\n1. Swap 3 with the gap\n2. Swap the gap with the tile", nothing},
	{"Answer: U L\n<think>Or is it", nothing},
	{"So the answer is: U L. That would put the gap in the", nothing},
	{"So the answer is: U L. The rows are then 1 2 and then 3", nothing},
	{"So the answer is: U L. Let me check that.", nothing},
	{"Answer: U L\nLet me verify. The gap first goes to the", nothing},
	{"The answer is U L. Wait.", nothing},

	// Thinking that is cut off at a full stop.
	{"So the answer is: U L. Let me check that. The gap starts in the corner.", nothing},
	{"So the answer is: U L. I should verify that it is correct. Tile 4 comes down.", nothing},
	{"So the answer is: U L. But wait, the gap is in the second row. That is where 4 goes.", nothing},
	{"Okay, so the answer is: U L. That puts the gap in the corner.", nothing},
	{"So the answer is: U L. Let me make sure. The gap starts in the corner.", nothing},
	{"So the answer is: U L. But is there a shorter one?", nothing},
	{"Okay, the gap is low. So I get U, L.", nothing},
	{"Answer: U L\nLet me verify. The gap starts in the corner.", nothing},
	{"The answer is U L. Let me check. Yes, that works. Hmm, the corner looks odd.", nothing},
	{"The answer is U L. Let me check. The gap starts in the corner. That reaches the goal. Have fun.", "U L"},
	{"Okay, here we go. The solution is: U L. This solves the puzzle.", "U L"},
	{"Okay, here we go.\nU L", "U L"},
	{"Okay, here we go.\n1. Up\n2. Left", "U L"},

	// A bracket in a string is not left open.
	{"{\n\"reasoning\": \"Push it (the box [1 first.\",\n\"solution\": [\"UP\", \"LEFT\"]\n}", "U L"},
	{`"[3, 6, 5`, nothing},
	{`[{"move": "U"}, {"move": "L"}`, nothing},
}

func TestStrict(t *testing.T) {
	for want, texts := range map[string][]string{
		"U L": {
			"UL", "u l\n", "up, left", `["U", "L"]`, "Answer: U L", "I see.\n**Answer:** U, L.", "Answer: R\nFinal answer: UL",
			"<think>Answer: R</think>UL", "Hm.</think>\nAnswer: U L<|im_end|>", "So <answer>\nU L\n</answer>\n", `So $\boxed{\text{U, L}}$.`,
			"\\[\n\\boxed{UL}\n\\]", `Answer: \boxed{UL}`,
		},
		"3 6":  {"[3, 6]", "Answer: [3, 6]", "3 6"},
		"":     {"Answer: none", "[]"},
		denial: {"Answer: unsolvable", "-1", `\boxed{\text{Unsolvable}}`},
		nothing: {
			"", "Answer:", "<answer></answer>", "The answer is: U L", "Answer: U L\nDone.", "Answer: U L, I think", "Answer: U L (or R)",
			"Answer: UR or UL", "Answer: URD / RUL", "Answer: R\nor\nAnswer: UL", `\boxed{R} or $\boxed{UL}$`, "Answer: U L,", "Answer: U L ...",
			"Answer: [3, 6", "<answer>U L", `\boxed{\text{UL}`, "<think>\nAnswer: U L", "Answer: U L\n<think>", "<answer>UL</answer> is wrong",
			"1. Up\n2. Left", "1 2\n3 0", "It is unsolvable.", "Answer: U L?",
		},
	} {
		for _, text := range texts {
			if got := spell(new(Reader).Strict(text)); got != want {
				t.Errorf("%q reads as %q, want %q", text, got, want)
			}
		}
	}
}
