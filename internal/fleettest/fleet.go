// Package fleettest runs a fleet in virtual time, for tests of what happens
// when parts of it fail.
//
// The server is the real one, with its store in files, and clients reach it with
// connect.Dial. Only the network and the duration of searches are simulated.
// Everything runs in a bubble of testing/synctest, whose clock jumps ahead
// whenever all goroutines wait, so a lease or a day passes in moments. That
// fixes the clock, though not the order in which goroutines run.
//
// The clock stands still while a goroutine waits for a sync.Mutex. If a test
// hangs, look in its stacks for a lock that is held across a call to the server.
package fleettest

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/broker"
	"github.com/fewest/fewest/solver"
)

// Patience is how long a test waits for something before it counts as never happening.
const Patience = 10 * time.Minute

// memoryDisk holds the store where the system has it, since a real disk would take most of a test's time.
const memoryDisk = "/dev/shm"

// A Fleet is a broker and the processes around it.
type Fleet struct {
	t      *testing.T
	began  time.Time
	store  string
	tables *solver.Tables

	mu        sync.Mutex
	broker    *broker.Broker // nil while it is down
	processes []*Process
	boards    map[string]*board // by their cells
	log       bytes.Buffer
}

// Run runs a test on a new Fleet whose broker is up, and prints the fleet's log if it fails.
// The test runs in a Bubble.
func Run(t *testing.T, test func(t *testing.T, f *Fleet)) {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "NATS_") {
			t.Setenv(name, "")
		}
	}
	if info, err := os.Stat(memoryDisk); err == nil && info.IsDir() {
		t.Setenv("GOTMPDIR", memoryDisk)
	}
	dir := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", dir) // so that no nats context applies
	Bubble(t, func(t *testing.T) {
		f := &Fleet{
			t: t, began: time.Now(), store: dir + "/store", boards: map[string]*board{},
			tables: solver.NewTables(solver.TablesConfig{Dir: dir + "/tables"}),
		}
		defer f.close()
		f.StartBroker(broker.Config{})
		test(t, f)
	})
}

// Bubble is synctest.Test for a test that uses NATS. Neither the test nor its parent may be parallel:
// the NATS libraries share timers across the process, and one that passes into or out of a bubble ends it.
func Bubble(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	emptyPools()
	defer emptyPools()
	synctest.Test(t, test)
}

// emptyPools drops the timers that nats.go keeps in a sync.Pool, which takes two collections.
func emptyPools() {
	runtime.GC()
	runtime.GC()
}

func (f *Fleet) close() {
	if f.t.Failed() || testing.Verbose() {
		f.t.Log("the fleet logged:\n" + f.Logs())
	}
	for _, p := range f.allProcesses() {
		p.Kill()
	}
	f.KillBroker()
	f.tables.Close()
	// The clock stops when the test returns, and any goroutine that is left then fails it.
	time.Sleep(time.Minute)
}

func (f *Fleet) allProcesses() []*Process {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.processes
}

// Check ends the test on an error.
func (f *Fleet) Check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// Await waits until something holds, and ends the test if that takes longer than Patience.
func (f *Fleet) Await(what string, holds func() bool) {
	f.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(10*time.Millisecond + time.Since(start)/20) {
		if time.Since(start) > Patience {
			f.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// StartBroker starts the broker on what its store holds. The Fleet chooses the Store and the Log.
func (f *Fleet) StartBroker(config broker.Config) {
	f.t.Helper()
	config.Store, config.Log = f.store, f.logger("broker")
	started, err := broker.Start(config)
	f.Check(err)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.broker = started
}

// KillBroker stops the broker with no word to its clients. Messages on their way are lost.
func (f *Fleet) KillBroker() {
	f.mu.Lock()
	running := f.broker
	f.broker = nil
	f.mu.Unlock()
	if running == nil {
		return
	}
	for _, p := range f.allProcesses() {
		p.Link.Reset()
	}
	running.Close()
}

// WipeStore deletes the store of a broker that is down.
func (f *Fleet) WipeStore() {
	f.t.Helper()
	f.Check(os.RemoveAll(f.store))
}

func (f *Fleet) dial() (net.Conn, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.broker == nil {
		return nil, errRefused
	}
	return f.broker.Dial()
}

var errRefused = &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}

// Operate gives a function a connection of its own, which no fault touches, to a broker that is up.
func (f *Fleet) Operate(do func(jetstream.JetStream) error) {
	f.t.Helper()
	f.mu.Lock()
	running := f.broker
	f.mu.Unlock()
	conn, err := running.Connect(nats.NoReconnect())
	f.Check(err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	f.Check(err)
	f.Check(do(js))
}

// Logs returns what all have logged. Each line begins with the seconds since the start and a name.
func (f *Fleet) Logs() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.String()
}

// AwaitLog waits until the Logs have a pattern.
func (f *Fleet) AwaitLog(pattern string) {
	f.t.Helper()
	wanted := regexp.MustCompile(pattern)
	f.Await("the log has "+pattern, func() bool { return wanted.MatchString(f.Logs()) })
}

// Note adds a line of the test's own to the Logs.
func (f *Fleet) Note(text string) { f.record("test", text+"\n") }

func (f *Fleet) record(name, line string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	fmt.Fprintf(&f.log, "%8.3f %s %s", time.Since(f.began).Seconds(), name, line)
}

func (f *Fleet) logger(name string) zerolog.Logger {
	level := zerolog.InfoLevel
	if testing.Verbose() {
		level = zerolog.DebugLevel
	}
	return zerolog.New(logWriter{f, name}).Level(level)
}

type logWriter struct {
	fleet *Fleet
	name  string
}

func (w logWriter) Write(line []byte) (int, error) {
	w.fleet.record(w.name, string(line))
	return len(line), nil
}
