package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fewest/fewest/internal/dataset/internal/plan"
)

// A Header names a table's columns. Without one it is zero.
type Header struct {
	// Titles are as they stand, and Names distinct and never empty.
	Titles, Names []string
	// Shifted is set if there are more titles than the first row has cells, and
	// only spaces part them. Some may be words of one title.
	Shifted bool
}

var wideGap = regexp.MustCompile(`\s\s+|\t`)

// readHeader reads the first row as the header, if the plan says that it is.
func (t *table) readHeader() (h Header, err error) {
	if t.Header != plan.Yes {
		return h, nil
	}
	var row Row
	if err := t.Next(&row); errors.Is(err, io.EOF) {
		return h, nil
	} else if err != nil {
		return h, err
	} else if row.Broken != nil {
		return h, fmt.Errorf("the header in line %d: %w", row.Line, row.Broken)
	}
	for _, cell := range row.Fields {
		h.Titles = append(h.Titles, string(cell.Value))
	}
	if bytes.ContainsFunc(t.line, unicode.IsLetter) { // a header of numbers could come again as a board
		t.heading = bytes.Clone(t.line)
	}
	if t.delimiter == ' ' {
		t.fitTitles(&h, strings.TrimSpace(string(t.line)))
	}
	seen := map[string]bool{}
	t.header, t.names, t.width = h.Titles, nil, len(h.Titles)
	for i, title := range h.Titles {
		name := strings.TrimSpace(title)
		if name == "" {
			name = ColumnName(i)
		}
		for seen[name] {
			name = fmt.Sprintf("%s_%d", name, i+1)
		}
		seen[name] = true
		h.Names, t.names = append(h.Names, name), append(t.names, []byte(name))
	}
	return h, nil
}

// fitTitles matches titles that only spaces part to the first row. A title may have
// several words, if wider gaps part the titles.
func (t *table) fitTitles(h *Header, line string) {
	var first Row
	ahead := table{lines: lines{in: t.in.Ahead()}, delimiter: ' '}
	if ahead.Next(&first) != nil || len(first.Fields) < 2 {
		return
	}
	if len(first.Fields) == len(h.Titles)+1 { // as pandas and R print their index
		h.Titles = slices.Insert(h.Titles, 0, "")
	}
	if len(first.Fields) >= len(h.Titles) {
		return
	}
	if titles := wideGap.Split(line, -1); len(titles) == len(first.Fields) {
		h.Titles = titles
	} else {
		h.Shifted = true
	}
}
