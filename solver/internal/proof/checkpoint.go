package proof

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// checkpointVersion changes when a field changes its meaning.
const checkpointVersion = 1

// A checkpoint is a Proof as it is stored.
type checkpoint struct {
	Version int `json:"version"`
	// Task tells it from the checkpoint of any other search.
	Task string `json:"task"`
	state
	effort
	Open []Span `json:"open"`
}

func (p *Proof) identity() string {
	t := p.task
	return fmt.Sprintf("%dx%d %x %x %d %t %t", t.Rows, t.Cols, t.Cells, t.Goal, t.MaxMoves, t.LengthOnly || t.AnyShortest, t.Analyze)
}

// Checkpoint returns what Restore needs to go on from here. Spans that touch
// are joined, but for some even cuts: without them the next leader's threads
// would start far apart, and most of their work might lie behind the solution.
func (p *Proof) Checkpoint() ([]byte, error) {
	c := checkpoint{Version: checkpointVersion, Task: p.identity(), state: p.state, effort: p.effort}
	const keptCuts = 64
	stride := len(p.open)/keptCuts + 1
	for i, s := range p.open {
		if last := len(c.Open) - 1; i%stride != 0 && c.Open[last].To == s.From {
			c.Open[last].To = s.To
		} else {
			c.Open = append(c.Open, s.Span)
		}
	}
	return json.Marshal(c)
}

// Restore goes on from a checkpoint of the same task, unless the Proof is at a higher bound.
func (p *Proof) Restore(data []byte) error {
	var c checkpoint
	if err := json.Unmarshal(data, &c); err != nil {
		return fmt.Errorf("the checkpoint is malformed: %w", err)
	}
	if err := p.checkCheckpoint(&c); err != nil {
		return err
	}
	defer p.endIfBoundsMeet()
	p.offer(c.Shortest)
	if c.Bound < p.Bound {
		p.Spent = max(p.Spent, c.Spent) // it counts towards the timeout all the same
		return nil
	}
	p.Shortened = c.Shortened
	p.state, p.tuning, p.profile = c.state, slot{}, profile{}
	p.pass, p.early = pass{}, nil
	// A checkpoint has no profile. Spans are dealt in order, so all earlier work is entered at the first path.
	p.work.add(Part{}, Finding{Nodes: int64(c.Forecast.Nodes), Spent: c.Spent})
	p.needsPlan = c.Forecast.Sampled == 0 // else the checkpoint has the plan for its bound
	for _, span := range c.Open {
		p.open = append(p.open, slot{Span: span})
	}
	return nil
}

func (p *Proof) checkCheckpoint(c *checkpoint) error {
	switch {
	case c.Version != checkpointVersion:
		return fmt.Errorf("the checkpoint has version %d, and this release of fewest knows only version %d", c.Version, checkpointVersion)
	case c.Task != p.identity():
		return errors.New("the checkpoint is of another search")
	case c.Bound < 0 || c.Bound > min(mostMoves, p.task.MaxMoves) || c.Bound != p.nextPossible(c.Bound) || c.Shortened < 0 || c.Spent < c.Shortened || c.Nodes < 0,
		!slices.Contains([]Mode{Forward, Backward, Count}, c.Mode), len(c.Open) == 0 || len(c.Open) > mostOpen,
		c.Mode == Count && c.Found.Count == 0, c.Reserve < 0 || c.Reserve > firstReserve || c.Reserve > 0 && !p.task.TakesAny():
		return errors.New("the checkpoint is malformed")
	}
	for i, span := range c.Open {
		if !span.valid(c.Bound) || i > 0 && span.From < c.Open[i-1].To {
			return errors.New("the checkpoint's spans are malformed")
		}
	}
	if c.Shortest != "" {
		if err := p.checkFound(c.Shortest); err != nil {
			return err
		}
	}
	if c.Known != "" {
		if err := p.checkTally(Forward, c.Bound, One(c.Known)); err != nil {
			return err
		}
	}
	return p.checkTally(c.Mode, c.Bound, c.Found)
}
