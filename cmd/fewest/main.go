// Command fewest finds the provably shortest solution of every board in a data set.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/internal/host"
	"github.com/fewest/fewest/producer"
)

// The exit statuses.
const (
	exitUnfinished  = 1
	exitUsage       = 2
	exitUnanswered  = 3
	exitFlawed      = 4
	exitInterrupted = 130
)

// shutdownGrace is longer than handing work back takes. It ends a process
// that is stuck, as on a log that nobody reads.
const shutdownGrace = 8 * time.Second

// errUnanswered ends a run that finished, but with a row that has no answer.
// The summary has said so already.
var errUnanswered = errors.New("some rows have no answer")

// errFlawed ends a run under --strict in which a row is not optimal or right.
var errFlawed = errors.New("some rows are not optimal or right")

// A usageError is the user's to mend.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() { os.Exit(execute()) }

func execute() int {
	tuneCollector()
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is then an error that can be reported
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, func() {
		stop() // a second signal ends the process at once
		time.AfterFunc(shutdownGrace, func() { os.Exit(exitInterrupted) })
	})

	a := newApp()
	if err := host.Check(); err != nil {
		a.log.Error().Msg(err.Error())
		return exitUnfinished
	}
	a.interrupt = stop
	err := a.rootCommand().ExecuteContext(ctx)
	for _, tables := range a.opened {
		tables.Close()
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFlawed):
		return exitFlawed
	case errors.Is(err, errUnanswered):
		return exitUnanswered
	case ctx.Err() != nil:
		a.log.Warn().Msg("interrupted")
		return exitInterrupted
	}
	a.log.Error().Msg(withoutSecrets(err))
	if !a.parsed || is[usageError](err) || is[*read.InputError](err) || is[outfile.RefusalError](err) || is[options.OptionError](err) ||
		errors.Is(err, producer.ErrAmbiguous) {
		return exitUsage
	}
	return exitUnfinished
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// ballast is never touched, so it takes no memory. It counts as live, which
// keeps the collector from running every few chunks while the heap is small.
var ballast []byte //nolint:unused // it works by being reachable

// tuneCollector makes the collector rest while memory is plentiful, and work
// harder before a container's limit kills the process.
func tuneCollector() {
	memory := host.Memory()
	// Making the ballast sets off a collection, which a run of a few boards can do without.
	const briefRun = 30 * time.Millisecond
	percent := debug.SetGCPercent(-1)
	time.AfterFunc(briefRun, func() {
		ballast = make([]byte, min(18<<20, memory/64))
		debug.SetGCPercent(percent)
	})
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memory / 10 * 8)
	}
}
