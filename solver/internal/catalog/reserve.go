package catalog

// Reserve makes Within pass over the paths that use up their last few detours
// early. It may then miss solutions, so its finding none proves nothing. Zero
// makes it search every path again.
//
// The tables underestimate a far board by more than a near one. So a real solution
// uses its detours up slowly, while nearly all nodes of a bound have used them all.
func (s *Search) Reserve(detours int) { s.reserve = detours }

// held returns how many detours of a reserve a path must still have, with this many moves
// left. That falls evenly from all at the start to none half-way, as it does on most solutions.
func held(reserve, left, bound int) int {
	return (reserve*max(2*left-bound, 0) + bound/2) / max(bound, 1)
}

// scheduleRefunds says where on a path of bound moves the detours of a reserve are given back.
func (c *course) scheduleRefunds(reserve, bound int) {
	const eachLane = allowedAll / noDetour
	c.refunds = c.refunds[:0]
	for left := 0; left <= bound && reserve > 0; left++ {
		c.refunds = append(c.refunds, eachLane*slack(held(reserve, left, bound)-held(reserve, left-1, bound)))
	}
}
