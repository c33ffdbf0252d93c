package main

import (
	"cmp"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// A byteSize is a flag such as 500MB or 2GiB.
type byteSize int64

func (*byteSize) Type() string { return "size" }

func (b *byteSize) String() string {
	if *b == 0 {
		return "0"
	}
	return humanize.IBytes(uint64(*b))
}

func (b *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	*b = byteSize(min(n, 1<<62))
	return err
}

// cacheFlags say where tables are kept.
type cacheFlags struct {
	dir   string
	limit byteSize
}

func (f *cacheFlags) register(cmd *cobra.Command) {
	f.limit = solver.DefaultCacheLimit
	addFlags(cmd, resourceFlags, func(flags *pflag.FlagSet) {
		flags.StringVar(&f.dir, "cache-dir", "", "`folder` for tables (default: fewest in the user's cache folder)")
		flags.Var(&f.limit, "cache-limit", "the most that the tables on disk may take")
	})
}

func (a *app) tables(f cacheFlags, threads int) *solver.Tables {
	tables := solver.NewTables(solver.TablesConfig{
		Dir: f.dir, CacheLimit: max(int64(f.limit), 1), Threads: threads, Progress: a.progress.Building,
		Trouble: func(name string, err error) {
			a.log.Warn().Err(err).Str("tables", name).Msg("tables are not cached or not used, which costs speed only")
		},
	})
	a.opened = append(a.opened, tables)
	return tables
}

// searchFlags configure the threads that search in this process.
type searchFlags struct {
	threads int
	memory  byteSize
	slice   time.Duration
	cache   cacheFlags
}

func (f *searchFlags) register(cmd *cobra.Command, defaultThreads string) {
	cmd.Flags().IntVar(&f.threads, "workers", 0, "threads that search in this process (default: "+defaultThreads+")")
	addFlags(cmd, resourceFlags, func(flags *pflag.FlagSet) {
		flags.Var(&f.memory, "search-memory", "the most that one search may take (default: a share of the machine's)")
	})
	cmd.Flags().DurationVar(&f.slice, "slice", worker.DefaultSlice, "the longest that a long puzzle search keeps a thread at a time")
	_ = cmd.Flags().MarkHidden("slice") // it is for tests; this fails only for an unknown flag
	f.cache.register(cmd)
}

func (a *app) workerConfig(f searchFlags) (worker.Config, error) {
	const mostThreads = 4096
	if f.threads < 0 || f.threads > mostThreads {
		return worker.Config{}, usagef("--workers is from 1 to %d, not %d", mostThreads, f.threads)
	}
	threads := cmp.Or(f.threads, runtime.GOMAXPROCS(0))
	config := solver.Config{Tables: a.tables(f.cache, threads), Memory: int64(f.memory), Solvers: threads}
	return worker.Config{Threads: threads, Slice: f.slice, NewSolver: func() worker.Solver { return solver.New(config) }, Log: a.log}, nil
}

// A timeoutFlag is --timeout.
type timeoutFlag struct{ limit time.Duration }

func (f *timeoutFlag) register(cmd *cobra.Command, subject string) {
	cmd.Flags().DurationVar(&f.limit, "timeout", producer.DefaultTimeout, "how long to search "+subject+" before giving up; 0 for no limit")
}

// value returns the flag as producer.Config takes it.
func (f timeoutFlag) value() (time.Duration, error) {
	if f.limit < 0 {
		return 0, usagef("--timeout cannot be negative")
	}
	return cmp.Or(f.limit, producer.NoTimeout), nil
}
