package reply

import (
	"slices"
	"strings"
)

// A role is a set of parts that a word can play. The other files speak of roles and
// of grammar's small words, so a new synonym needs only a place in the table below.
type role uint64

// What a lead says of the moves after it.
const (
	answerNoun  role = 1 << iota // names the answer
	finalNoun                    // does so beyond doubt, where a "solution" or an "output" may be a board
	movesNoun                    // names a list of moves, which may be only a part of the answer
	copula                       // ties a name to what it names
	partial                      // "the first moves"
	unfinished                   // "the moves so far"
	menu                         // "the legal moves"
	menuNoun                     // what a menu lists
	review                       // what follows explains an answer already given
	trial                        // what follows is only tried out
	supposing                    // the clause is a condition, or a line of a program
	unsure                       // the clause is a guess
	alternative                  // what follows competes with what came before
	addition                     // what follows adds to an answer, and leaves it standing
	rejecting                    // what follows at once is not the answer
	musing                       // starts a sentence of one who thinks aloud
	intending                    // "let me", "I should"
	confirming                   // the answer holds
	farewell                     // "let me know"
	rethinking                   // the writer goes back on something
	modal                        // "could move left"

	// What holds moves together.
	conjunction // starts a new clause
	opening     // starts a sequence
	sequel      // goes on with one
	motion      // a verb that moves something
	remarking   // one that describes the move before it: "left, sliding 4 right"
	blankNoun
	tileNoun
	filler   // may stand between two moves
	locating // makes a number or a list after it a position: "at [1, 2]", "row 2"
	place    // makes a direction beside it a position: "top left", "left column"
	unit     // makes a number before it an amount
	repeat   // makes a number before it a count of the move before that
	itemNoun // makes a number after it that of an item
	spelledNumber
	dangling // cannot end a sentence

	// What a clause claims.
	negative
	failure // "that is wrong"
	success // what "does not" turns into a failure
	ability // what "I cannot" turns into a refusal
	knowing // what "I am not" turns into uncertainty
	refusal
	claiming  // is needed for a claim, but has none of these roles
	atGoal    // the board needs no moves
	necessity // what "no moves" must be followed by for that
	pronoun   // may stand for the moves just given
	boardNoun
	denying    // a denial in one word
	solving    // a word that a negative may turn into a denial
	distancing // the writer does not hold what follows
	comparing  // the clause is about shorter solutions
	bounding   // the clause is about solutions up to some length
	personal   // the clause is about the writer's own search
	sweeping   // the clause is about boards in general

	startsIdiom // is the first of two words that are one token
)

// roles gives each word its roles. An idiom is two words with "_" between them.
var roles = map[role]string{
	answerNoun: "answer solution boxed output ans",
	finalNoun:  "answer boxed ans",
	movesNoun:  "moves sequence path route steps directions tilts plan actions order slides result",
	copula:     "is are be gives yields",
	partial:    "first last next remaining previous initial so_far thus_far current reverse reversed scramble number total count length",
	unfinished: "so_far thus_far",
	menu:       "possible valid legal available allowed candidate",
	menuNoun:   "move moves directions actions tilts",
	review: "verification verify verifying check checking explanation explain why trace breakdown walkthrough " +
		"simulation simulate proof",
	trial:       "try trying tried attempt consider test testing example format thought explore",
	supposing:   "if whether unless when whenever otherwise suppose assume assuming return returns print",
	unsure:      "maybe might may perhaps possibly probably likely guess suspect",
	alternative: "or either alternatively alternative option options candidate candidates possibility possibilities solutions answers",
	addition:    "another also equivalently equivalent",
	rejecting:   "not never than like instead_of",
	rethinking: "wait actually hmm oops mistake correction corrected instead instead_of redo retry rather sorry reconsider " +
		"revised scratch apologies",
	musing:     "okay ok alright hmm wait oops",
	intending:  "let should need",
	farewell:   "hope me_know",
	confirming: "yes works correct holds matches solved solves reached reaches done complete confirmed optimal shortest minimum total takes",
	modal:      "can could would should must need needs not",

	conjunction:   "but so therefore thus hence however because since although though",
	opening:       "first firstly start begin",
	sequel:        "then next finally lastly afterwards second third fourth fifth sixth now",
	motion:        "move moves moving slide slides sliding tilt tilting go goes push shift bring swap swapping swapped exchange press action direction",
	remarking:     "moves slides goes moving sliding swapping swap",
	blankNoun:     "blank empty space gap zero",
	tileNoun:      "tile tiles piece",
	filler:        "and the it to followed by again once more step board square one time",
	locating:      "at from to position positions index row rows col column cell coordinates",
	place:         "top bottom upper lower middle center centre column corner edge side wall half neighbor neighbour",
	unit:          "move moves step steps tilt tilts times inversion inversions tiles slides puzzle",
	repeat:        "times steps spaces cells squares",
	itemNoun:      "step move tilt action turn",
	spelledNumber: "few",
	dangling:      "the a an to and then of is are we i with so but or let if at in need can be which now next me",

	negative:   "no not never impossible unreachable",
	denying:    "unsolvable unsolveable insolvable insoluble infeasible",
	failure:    "wrong incorrect fails failed fail illegal invalid",
	success:    "work works solve reach lead help correct right",
	ability:    "find solve know determine provide figure give come compute help",
	knowing:    "sure certain know tell prove confirm determine",
	refusal:    "give_up no_idea",
	claiming:   "-1 none unable solvable",
	atGoal:     "already_solved no_moves",
	necessity:  "needed required necessary",
	pronoun:    "that this it which",
	boardNoun:  "puzzle board configuration state position instance arrangement level goal",
	solving:    "solvable be_solved possible impossible reach reachable be_reached unreachable solution solutions sequence path way",
	distancing: "not doubt thought could either",
	comparing:  "fewer shorter less better faster quicker optimal shortest minimal minimum",
	bounding:   "within under most limit depth only just",
	personal: "me my head find found see mind aware know yet so_far thus_far hand mentally manually above these greedy greedily " +
		"computer code tool tools easily directly obvious alone information details i think",
	sweeping: "some half many certain always sometimes boards puzzles configurations states positions permutations",
}

// lexicon has the meaning of every known word.
var lexicon = func() map[string]meaning {
	known := map[string]meaning{"twice": {class: multiplier, n: 2}, "thrice": {class: multiplier, n: 3}}
	for part, words := range roles {
		for word := range strings.FieldsSeq(words) {
			known[word] = meaning{role: known[word].role | part}
			if first, _, isIdiom := strings.Cut(word, "_"); isIdiom {
				known[first] = meaning{role: known[first].role | startsIdiom}
			}
		}
	}
	for direction, names := range map[byte][2]string{'D': {"down", "south"}, 'L': {"left", "west"}, 'R': {"right", "east"}, 'U': {"up", "north"}} {
		for _, word := range []string{names[0], names[0] + "ward", names[0] + "wards", names[1]} {
			known[word] = meaning{role: known[word].role, class: name, sign: direction}
		}
		known[names[0]+"arrow"] = meaning{class: arrow, sign: direction} // of LaTeX
	}
	for i, word := range strings.Fields("two three four five six seven eight nine ten") {
		known[word] = meaning{role: spelledNumber, n: int32(i) + 2}
	}
	return known
}()

// The marks with which models start and end their thinking, and those after which they no longer speak.
var (
	thoughtStarts = []string{"<think>", "<thinking>", "<thought>", "<reasoning>", "<scratchpad>", "[THINK]", "<|channel|>analysis"}
	thoughtEnds   = []string{"</think>", "</thinking>", "</thought>", "</reasoning>", "</scratchpad>", "[/THINK]", "<|channel|>final<|message|>"}
	turnEnds      = []string{"<|im_end|>", "<|eot_id|>", "<|endoftext|>", "<|return|>", "<|end|>", "<end_of_turn>", "</s>"}
)

var arrows = map[rune]byte{
	'↓': 'D', '⬇': 'D', '⇓': 'D', '▼': 'D',
	'←': 'L', '⬅': 'L', '⇐': 'L', '◀': 'L',
	'→': 'R', '➡': 'R', '⇒': 'R', '▶': 'R', '⮕': 'R',
	'↑': 'U', '⬆': 'U', '⇑': 'U', '▲': 'U',
}

// letterOf gives the direction of a letter or a compass point.
var letterOf = [256]byte{
	'D': 'D', 'L': 'L', 'R': 'R', 'U': 'U', 'd': 'D', 'l': 'L', 'r': 'R', 'u': 'U',
	'S': 'D', 'W': 'L', 'E': 'R', 'N': 'U', 's': 'D', 'w': 'L', 'e': 'R', 'n': 'U',
}

func isLetters(text string) bool {
	for _, c := range []byte(text) {
		if direction := letterOf[c]; direction == 0 || direction != c&^('a'-'A') { // a compass point is not its own direction
			return false
		}
	}
	return text != ""
}

// appendLetters appends a step for each letter or compass point.
func appendLetters(steps []Step, text string) []Step {
	steps = slices.Grow(steps, len(text))
	for i := range len(text) {
		steps = append(steps, Step{Direction: letterOf[text[i]], Times: 1})
	}
	return steps
}
