package proof

import (
	"time"

	"github.com/fewest/fewest/solver/internal/shorten"
)

// A best effort shares its time between proving and shortening. First they take
// turns, until a trial has shown about how long the solution is. With that, the
// forecast says whether a proof can be had in the time, and the rest goes accordingly.
const (
	// The trial is this part of the time, and at most longestTrial. The proof gets twice as much beside it.
	trialShare   = 25
	longestTrial = 2 * time.Second
	// doubtfulShare is the part for shortening when a proof is neither likely nor hopeless.
	doubtfulShare = 4
	// endlessShare is the part for shortening when there is no limit.
	endlessShare = 16
	// headStart is what the proof has to itself. Most boards end in it.
	headStart = 20 * time.Millisecond
	// excess is about the most by which a trial's solution is too long, as a share of it.
	excess = 0.06
	// mostTableCells is the size of the largest board that gets tables.
	mostTableCells = 25
)

// An effort is what a checkpoint keeps of the shortening.
type effort struct {
	// Shortest is the best solution so far, which nothing has proved.
	Shortest  string        `json:"shortest,omitempty"`
	Shortened time.Duration `json:"shortened_ns,omitempty"`
}

// allowance returns the time that shortening is to have in all, as things stand,
// and whether that is still its trial.
func (p *Proof) allowance() (_ time.Duration, trial bool) {
	trialTime := min(p.timeout/trialShare, longestTrial)
	switch proving := p.Spent - p.Shortened; {
	case !p.task.BestEffort || !p.couldShorten():
		return 0, false
	case p.timeout <= 0:
		return p.Spent / endlessShare, false
	case p.Shortened < trialTime:
		return trialTime, true
	case p.timeToProve(len(p.Shortest)) <= (p.timeout - p.Spent).Seconds():
		return trialTime, false
	case p.hopeless():
		return p.timeout - proving, false
	}
	return p.timeout / doubtfulShare, false
}

// hopeless reports whether even a lucky proof would take far longer than is left.
func (p *Proof) hopeless() bool {
	const far = 3
	if p.Tier == 0 && len(p.task.Cells) <= mostTableCells {
		return false // its tables may change everything
	}
	lucky := len(p.Shortest) - 2 - int(excess*float64(len(p.Shortest)))
	return p.timeToProve(max(lucky, p.Bound)) > far*(p.timeout-p.Spent).Seconds()
}

// timeToProve forecasts the seconds for the rest of every bound up to this length.
func (p *Proof) timeToProve(length int) float64 {
	size := max(p.Forecast.expected(), p.Forecast.Nodes, 1)
	return p.Forecast.seconds(size*boundsUpTo(p.Bound, min(length, p.task.MaxMoves)) - p.Forecast.Nodes)
}

// shorteningIsDue reports whether the next slice should go to shortening.
func (p *Proof) shorteningIsDue() bool {
	allowance, trial := p.allowance()
	proving := p.Spent - p.Shortened
	switch {
	case p.findAllowance()-p.Shortened >= shortestFind:
		return true
	case p.Shortened >= allowance:
		return false
	case p.timeout <= 0:
		return proving >= headStart && allowance-p.Shortened >= shortestSlice
	case trial:
		return proving >= min(headStart, 2*allowance) && proving >= 2*p.Shortened
	}
	return true
}

// provingMustWait reports whether other threads would use up the time that is meant for shortening.
func (p *Proof) provingMustWait() bool {
	allowance, trial := p.allowance()
	proving := p.Spent - p.Shortened
	if trial {
		return proving >= 2*allowance
	}
	return p.timeout > 0 && p.Shortened < allowance && proving >= p.timeout-allowance
}

// turn returns how long a thread may prove or shorten before the choice is made again.
func (p *Proof) turn() time.Duration {
	return min(max(p.Spent/4, min(headStart, p.timeout/trialShare), time.Millisecond), longestSlice)
}

// shortening returns a part that takes the Shortener along. If that part is
// lost, another starts from the best solution so far.
func (p *Proof) shortening() Part {
	part := p.part(Shorten, Span{To: End})
	part.Slice, part.Shortener, p.shortener = p.turn(), p.shortener, nil
	allowance, _ := p.allowance()
	if finding := p.findAllowance(); p.timeout > 0 || finding > allowance {
		part.Allowance = max(allowance, finding) - p.Shortened
		if p.timeout > 0 {
			part.Allowance = min(part.Allowance, p.timeout-p.Spent)
		}
		part.Slice = min(part.Slice, part.Allowance)
	}
	if part.Shortener == nil {
		part.Shortener = shorten.New(p.task.Rows, p.task.Cols, p.task.Cells, p.task.Goal)
	}
	if p.Shortest != "" {
		part.Shortener.Offer(p.Shortest)
	}
	return part
}

// DealHere is Deal for a thread of this process, which may also get a part to shorten.
func (p *Proof) DealHere(now time.Time) (Part, bool) {
	if p.done || p.shortenerSlot.isOut(now) || !p.shorteningIsDue() {
		return p.Deal(now)
	}
	part := p.shortening()
	p.shortenerSlot.due = now.Add(part.Slice + grace)
	return part, true
}

func (p *Proof) recordShortening(part Part, f Finding) {
	p.shortener, p.shortenerSlot = part.Shortener, slot{}
	p.Shortened += f.Spent
	if p.checkFound(f.Found.First) == nil {
		p.offer(f.Found.First)
	}
	if !p.task.BestEffort && !p.shorteningIsDue() {
		p.shortener = nil // its beam would hold memory through a whole bound
	}
}

func (p *Proof) offer(moves string) {
	if moves != "" && (p.Shortest == "" || len(moves) < len(p.Shortest)) {
		p.Shortest = moves
	}
}

// bestFound returns the best solution of a search that has given up.
func (p *Proof) bestFound() string {
	p.offer(p.Known)
	if p.Mode == Count {
		p.offer(p.Found.First)
	}
	if p.Shortest == "" {
		p.Shortest = shorten.New(p.task.Rows, p.task.Cols, p.task.Cells, p.task.Goal).Moves()
	}
	return p.Shortest
}
