package reply

import "strings"

// A role is a set of parts that a word can play. The rules speak of roles, so
// a new synonym needs only a place in the table below.
type role uint64

const (
	answerNoun  role = 1 << iota // names the answer
	movesNoun                    // names a list of moves, which may be only a part of the answer
	copula                       // ties a name to what it names
	partial                      // "the first moves"
	menu                         // "the legal moves"
	review                       // what follows explains an answer already given
	trial                        // what follows is only tried out
	supposing                    // the clause is a condition, or a line of a program
	unsure                       // the clause is a guess
	alternative                  // what follows competes with what came before
	besides                      // what follows adds to an answer, and leaves it standing
	doubt                        // the writer goes back on something
	failure                      // "that is wrong"
	success                      // what "does not" turns into a failure
	inability                    // what "I cannot" turns into a refusal
	knowing                      // what "I am not" turns into uncertainty
	comparing                    // the clause is about shorter solutions
	bounding                     // the clause is about solutions up to some length
	personal                     // the clause is about the writer's own search
	sweeping                     // the clause is about boards in general
	turn                         // starts a new clause
	opening                      // starts a sequence
	sequel                       // goes on with one
	motion                       // a verb that moves something
	blankNoun
	tileNoun
	boardNoun
	filler   // may stand between two moves
	place    // makes a direction beside it a position: "top left", "left column"
	unit     // makes a number before it an amount
	repeat   // makes a number before it a count of the move before that
	modal    // "could move left"
	pronoun  // may stand for the moves just given
	dangling // cannot end a sentence
)

var roles = index(map[role]string{
	answerNoun: "answer solution boxed output ans",
	movesNoun:  "moves sequence path route steps directions tilts plan actions order slides result",
	copula:     "is are be",
	partial:    "first last next remaining previous initial far current reverse reversed scramble number total count length",
	menu:       "possible valid legal available allowed candidate",
	review: "verification verify verifying check checking explanation explain why trace breakdown walkthrough " +
		"simulation simulate proof",
	trial:       "try trying tried attempt consider test testing example format thought explore",
	supposing:   "if whether unless when whenever suppose assume assuming return returns print",
	unsure:      "maybe might may perhaps possibly probably likely guess suspect",
	alternative: "or either alternatively alternative option options candidate candidates possibility possibilities solutions answers",
	besides:     "another also equivalently equivalent",
	doubt: "wait actually hmm oops mistake correction corrected instead redo retry rather sorry reconsider " +
		"revised scratch apologies",
	failure:   "wrong incorrect fails failed fail illegal invalid",
	success:   "work works solve reach lead help correct right",
	inability: "find solve know determine provide figure give come compute help",
	knowing:   "sure certain know tell prove confirm determine",
	comparing: "fewer shorter less better faster quicker optimal shortest minimal minimum",
	bounding:  "within under most limit depth only just",
	personal: "me my head find found see mind aware know yet far hand mentally manually above these greedy greedily " +
		"computer code tool tools easily directly obvious alone information details i think",
	sweeping:  "some half many certain always sometimes boards puzzles configurations states positions permutations",
	turn:      "but so therefore thus hence however because since although though",
	opening:   "first firstly start begin",
	sequel:    "then next finally lastly afterwards second third fourth fifth sixth now",
	motion:    "move moves moving slide slides sliding tilt tilting go goes push shift swap swapping press action direction",
	blankNoun: "blank empty space gap zero",
	tileNoun:  "tile tiles piece",
	boardNoun: "puzzle board configuration state position instance arrangement level goal",
	filler:    "and the it to followed by again once more step board square one time",
	place:     "top bottom upper lower middle center centre column corner edge side wall half neighbor neighbour",
	unit:      "move moves step steps tilt tilts times inversion inversions tiles slides puzzle",
	repeat:    "times steps spaces cells squares",
	modal:     "can could would should must need needs cannot not",
	pronoun:   "that this it which",
	dangling:  "the a an to and then of is are we i with so but or let if at in need can be which now next",
})

func index(table map[role]string) map[string]role {
	byWord := map[string]role{}
	for part, words := range table {
		for word := range strings.FieldsSeq(words) {
			byWord[word] |= part
		}
	}
	return byWord
}

var directionWords = map[string]byte{
	"down": 'D', "downward": 'D', "downwards": 'D', "south": 'D',
	"left": 'L', "leftward": 'L', "leftwards": 'L', "west": 'L',
	"right": 'R', "rightward": 'R', "rightwards": 'R', "east": 'R',
	"up": 'U', "upward": 'U', "upwards": 'U', "north": 'U',
}

var arrows = map[rune]byte{
	'↓': 'D', '⬇': 'D', '⇓': 'D', '▼': 'D',
	'←': 'L', '⬅': 'L', '⇐': 'L', '◀': 'L',
	'→': 'R', '➡': 'R', '⇒': 'R', '▶': 'R', '⮕': 'R',
	'↑': 'U', '⬆': 'U', '⇑': 'U', '▲': 'U',
}

var latexArrows = map[string]byte{"downarrow": 'D', "leftarrow": 'L', "rightarrow": 'R', "uparrow": 'U'}

// counts are the numbers that prose spells out, as in "left three times".
var counts = map[string]int32{"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}

var (
	letterOf  = [256]byte{'D': 'D', 'L': 'L', 'R': 'R', 'U': 'U', 'd': 'D', 'l': 'L', 'r': 'R', 'u': 'U'}
	compassOf = [256]byte{'S': 'D', 'W': 'L', 'E': 'R', 'N': 'U', 's': 'D', 'w': 'L', 'e': 'R', 'n': 'U'}
)

func spelledIn(alphabet *[256]byte, text string) bool {
	for i := range len(text) {
		if alphabet[text[i]] == 0 {
			return false
		}
	}
	return text != ""
}

func isLetters(text string) bool { return spelledIn(&letterOf, text) }

// appendLetters appends a step for each letter or compass point.
func appendLetters(steps []Step, text string) []Step {
	for i := range len(text) {
		steps = append(steps, Step{Direction: letterOf[text[i]] | compassOf[text[i]], Times: 1})
	}
	return steps
}

// Opposite returns the direction that points the other way.
func Opposite(direction byte) byte { return "URLD"[strings.IndexByte("DLRU", direction)] }
