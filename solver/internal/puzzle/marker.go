package puzzle

// A finding has fewer than mostMarks, and at least half as many if its part is long enough.
// A part so cuts into enough pieces for the next bound, which is several times as large.
const mostMarks = 16

// A marker notes where an engine is at even steps of its work, without knowing how long that will be.
type marker struct {
	engine engine // nil outside a search
	marks  []string
	// Each time that marks is full, every other one goes, and they come half as often.
	polls, halvings int
}

func (m *marker) poll() {
	m.polls++
	if m.engine == nil || m.polls%(1<<m.halvings) != 0 {
		return
	}
	m.marks = append(m.marks, m.engine.Front())
	if len(m.marks) == mostMarks {
		for i := range mostMarks / 2 {
			m.marks[i] = m.marks[2*i+1]
		}
		m.marks, m.halvings = m.marks[:mostMarks/2], m.halvings+1
	}
}
