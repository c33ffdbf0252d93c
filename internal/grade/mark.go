package grade

// A grade is a verdict on moves, or a label on a length.
type grade uint8

const (
	unknown grade = iota // it would take a result that no worker could prove
	optimal
	longer
	unsolved
	illegal
	right
	wrong
	unreadable
	grades // how many there are
)

var gradeNames = [grades]string{
	unknown: "unknown", optimal: "optimal", longer: "longer", unsolved: "unsolved", illegal: "illegal",
	right: "right", wrong: "wrong", unreadable: "unreadable",
}

func (g grade) String() string { return gradeNames[g] }

// value returns the grade as a row has it. A row leaves out what is unknown.
func (g grade) value() string {
	if g == unknown {
		return ""
	}
	return g.String()
}

// A mark is a grade and the figures that go with it, each "" if it does not apply.
type mark struct {
	grade                       grade
	excess, remaining, position string
}
