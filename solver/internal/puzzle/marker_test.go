package puzzle

import (
	"slices"
	"strconv"
	"testing"
)

// A counter is an engine whose front is the number of polls so far.
type counter struct {
	engine
	polls int
}

func (c *counter) Front() string { return strconv.Itoa(c.polls) }

func TestMarksComeAtEvenSteps(t *testing.T) {
	c := new(counter)
	m := marker{engine: c}
	for c.polls = 1; c.polls <= 75; c.polls++ {
		m.poll()
	}
	if want := []string{"8", "16", "24", "32", "40", "48", "56", "64", "72"}; !slices.Equal(m.marks, want) {
		t.Errorf("got %v, want %v", m.marks, want)
	}
}
