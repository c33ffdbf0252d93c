package worker

import (
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A class is the jobs that need the same sort of thread.
type class int

const (
	cheap   class = iota // any thread will do, the spare one too
	costly               // one of the worker's own threads
	suspect              // the same, while no other suspect runs, so that the blame for a crash is clear
	classes
)

// A laneRule says how a lane's jobs are scheduled. A new sort of work needs only a lane and a rule.
type laneRule struct {
	lane  queue.Lane
	class class
	// urgent jobs go before their batch's others: they have waited once, and hold up its output.
	urgent bool
	// promotable jobs may be taken out of turn. The others are too short to be
	// worth it, or would lose their meaning in another lane.
	promotable bool
}

// lanes is in the order in which the consumers are made. Next is last because a
// fleet can do without it on a server that allows too few, if less fairly.
var lanes = []laneRule{
	{lane: queue.Quick, class: cheap},
	{lane: queue.Brief, class: cheap, promotable: true},
	{lane: queue.Slow, class: costly, promotable: true},
	{lane: queue.Returned, class: costly, urgent: true, promotable: true},
	{lane: queue.Suspect, class: suspect},
	{lane: queue.Next, class: costly},
}

func ruleOf(lane queue.Lane) laneRule {
	for _, rule := range lanes {
		if rule.lane == lane {
			return rule
		}
	}
	return laneRule{}
}

func routesOf(kinds []solver.Kind) (routes []queue.Route) {
	for _, rule := range lanes {
		for _, kind := range kinds {
			routes = append(routes, queue.Route{Kind: kind, Lane: rule.lane})
		}
	}
	return routes
}
