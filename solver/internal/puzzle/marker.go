package puzzle

// mostMarks bounds a finding's marks. The same paths take about seven times as long
// at the next bound, and 8 to 15 marks are enough to cut them into parts of the same time again.
const mostMarks = 16

// A marker notes where an engine is at even steps of its work, without knowing how long that will be.
type marker struct {
	engine engine // nil outside a search
	marks  []string
	// Whenever marks is full, every second mark is dropped, and new ones are made half as often.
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
