package producer

import (
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

const (
	// DefaultTimeout is how long a worker searches one instance.
	DefaultTimeout = time.Minute
	// NoTimeout lets a search take as long as it needs.
	NoTimeout time.Duration = -1
	// DefaultWindow is the bytes of rows that may wait in memory for an earlier one.
	DefaultWindow = 64 << 20
)

// Config configures a Producer. The zero value is ready to use.
type Config struct {
	// Timeout bounds each instance's search. The default is DefaultTimeout.
	Timeout time.Duration
	// Each of these sets the field of its name in every row's Instance.
	LengthOnly, AnyShortest, Analyze, BestEffort, Stats bool
	// Window bounds the bytes in memory of the rows between Source and Sink, with
	// their Values and results. The default is DefaultWindow.
	Window int64
	// FirstIndex is the index of the first row of Run, for a batch that continues another.
	FirstIndex int64
	Log        zerolog.Logger
	// Name and Owner label each batch for Status. The default Owner is user@host.
	Name, Owner string
	Priority    Priority
	// Namespace is the fleet to use; the default is the server's plain one.
	Namespace string
	// ReadOnly is for a Producer that only looks, as Status does. It makes no stream.
	ReadOnly bool
	// Backup, if set, keeps the answers of Run that cannot be written yet, and has those of earlier runs.
	Backup Backup
	// OnSearch, if set, hears about twice a second how each long search of a batch stands.
	OnSearch func(Search)
}

// SetOptions sets the fields that say how every row is searched.
func (c *Config) SetOptions(o solver.Options) {
	c.LengthOnly, c.AnyShortest, c.Analyze, c.BestEffort, c.Stats = o.LengthOnly, o.AnyShortest, o.Analyze, o.BestEffort, o.Stats
}

func (c *Config) options() solver.Options {
	return solver.Options{LengthOnly: c.LengthOnly, AnyShortest: c.AnyShortest, Analyze: c.Analyze, BestEffort: c.BestEffort, Stats: c.Stats}
}

// A Priority is a batch's claim on the threads. Its text is low, normal or high.
type Priority = queue.Priority

// Batches with work waiting share the search time 1 : 4 : 16.
const (
	Low    = queue.Low
	Normal = queue.Normal
	High   = queue.High
)

// A Search describes a puzzle search that has proved long, and that threads share.
type Search = queue.Search
