package source

import "bytes"

const (
	// batchSize is how much text is searched at a time.
	batchSize = 1 << 20
	// longestMatch is how far a match may reach past that. The largest board takes half of it.
	longestMatch = 64 << 10
)

// BoardIn returns the place of the board in a match: that of its first group that took part, or else its own.
func BoardIn(match []int) (start, end int) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

// matches makes a board of each match of --board-pattern, which may take several lines.
type matches struct {
	lines
	text    []byte  // whole lines, each with a line feed
	found   [][]int // the matches in it that are still to be given
	next    int     // where in it the next search starts
	counted int     // how much of it line has counted
	line    int64
	end     error // what follows it
}

func (m *matches) Next(row *Row) error {
	for len(m.found) == 0 {
		if m.end != nil && m.next == len(m.text) {
			return m.end
		}
		m.search()
	}
	start, end := BoardIn(m.found[0])
	m.found = m.found[1:]
	row.Reset(m.lineAt(start), true)
	row.Add(BoardName, m.text[start:end])
	row.Layout = 1
	return nil
}

func (m *matches) lineAt(offset int) int64 {
	m.line += int64(bytes.Count(m.text[m.counted:offset], []byte("\n")))
	m.counted = offset
	return m.SkippedLines() + m.line + 1
}

// search finds the matches that start in the next batch of lines.
func (m *matches) search() {
	m.lineAt(m.next)
	m.text, m.counted = m.text[:copy(m.text, m.text[m.next:])], 0
	m.next = m.fill(batchSize)
	batch := m.next
	m.fill(batch + longestMatch)
	const most = 1 << 17 // which bounds the memory for one huge line
	for i, match := range m.Pattern.FindAllSubmatchIndex(m.text, most) {
		if match[0] >= batch {
			break
		}
		m.found, m.next = append(m.found, match), max(batch, match[1])
		if i == most-1 {
			m.next = match[1]
		}
	}
}

// fill adds lines until the text has a size, and returns the size that it then has.
func (m *matches) fill(size int) int {
	for len(m.text) < size && m.end == nil {
		var line []byte
		if line, m.end = m.in.Line(); m.end == nil {
			m.text = append(append(m.text, line...), '\n')
		}
	}
	return len(m.text)
}
