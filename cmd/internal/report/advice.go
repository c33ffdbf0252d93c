package report

import "github.com/fewest/fewest/solver"

// Remedies are what a command offers for rows that gave up.
type Remedies struct {
	// Retry is what searches those rows again from their lower bounds, or "".
	Retry string
	// BestEffort says that the command takes --best-effort, and was not given it.
	BestEffort bool
}

// advice notes why rows gave up, to say what would get them an answer.
type advice struct {
	time, memory bool // what any row has lacked
	longest      solver.Need
}

func (a *advice) add(result *solver.Result) {
	switch {
	case result.Status != solver.GaveUp:
	case result.TimedOut():
		a.time = true
		if need, _ := result.Need(); need.Seconds > a.longest.Seconds {
			a.longest = need
		}
	case result.OutOfMemory():
		a.memory = true
	}
}

func (a *advice) hints(r Remedies) (hints []string) {
	if a.longest.Seconds > 0 {
		hints = append(hints, "for the hardest row that gave up, "+a.longest.String())
	}
	var more string
	switch {
	case a.time && a.memory:
		more = "a longer --timeout and more --search-memory"
	case a.time:
		more = "a longer --timeout"
	case a.memory:
		more = "more --search-memory"
	default:
		return nil
	}
	if r.Retry != "" {
		more = r.Retry + ", with " + more + ","
	}
	hints = append(hints, more+" may answer the rows that gave up")
	if r.BestEffort {
		hints = append(hints, "--best-effort looks for a solution that is not proved shortest")
	}
	return hints
}
