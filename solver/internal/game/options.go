package game

// Options say how a board is searched. The same value is set by the flags, sent
// with a job and stored with a batch, as JSON, so the names in the tags never change.
// The fields are documented on solver.Instance.
type Options struct {
	LengthOnly  bool `json:"length_only,omitempty"`
	AnyShortest bool `json:"any_shortest,omitempty"`
	Analyze     bool `json:"analyze,omitempty"`
	BestEffort  bool `json:"best_effort,omitempty"`
	Stats       bool `json:"stats,omitempty"`
	KnownBound  int  `json:"known_bound,omitempty"`
}

// With returns options that ask for all that either o or other does.
func (o Options) With(other Options) Options {
	return Options{
		LengthOnly:  o.LengthOnly || other.LengthOnly,
		AnyShortest: o.AnyShortest || other.AnyShortest,
		Analyze:     o.Analyze || other.Analyze,
		BestEffort:  o.BestEffort || other.BestEffort,
		Stats:       o.Stats || other.Stats,
		KnownBound:  max(o.KnownBound, other.KnownBound),
	}
}

// TakesAny reports whether any shortest solution will do in place of the alphabetically first.
func (o Options) TakesAny() bool { return (o.LengthOnly || o.AnyShortest) && !o.Analyze }
