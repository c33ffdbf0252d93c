//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
)

// tableBoard is a puzzle for which a worker wants tables. While the test holds
// the lock on their file, the worker keeps its chunk and uses no processor, so
// a fault can be placed exactly.
const tableBoard = `{"id":"table","board":[[0,8,11,2],[12,10,6,3],[7,5,15,14],[9,1,4,13]]}` + "\n"

// The batch that fault tests run has a tableBoard in its head, and its tail is fed after the fault.
var (
	head = slices.Concat(sample.Lines(sample.New(1).Mixed(500)...), []byte(tableBoard), sample.Lines(sample.New(2).Mixed(500)...))
	tail = sample.Lines(sample.New(3).Mixed(5000)...)
)

// undisturbed is the output of an embedded run on the whole batch.
var undisturbed = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command(binary, "solve")
	cmd.Env, cmd.Stdin = environment, strings.NewReader(string(head)+string(tail))
	return cmd.Output()
})

func matchesUndisturbed(t *testing.T, got string) {
	t.Helper()
	want, err := undisturbed()
	check(t, err)
	sameLines(t, got, string(want))
}

// A fleet is a server and the processes around it. Its workers share a cache folder.
type fleet struct {
	t                     *testing.T
	address, store, cache string
	broker                *process
	gate                  *flock.Flock
}

// newFleet returns a fleet with nothing running, in which a tableBoard stalls until open.
func newFleet(t *testing.T) *fleet {
	t.Helper()
	t.Parallel()
	f := &fleet{t: t, address: freeAddress(), store: t.TempDir(), cache: t.TempDir()}
	f.gate = flock.New(filepath.Join(f.cache, "4x4-blank0-small.v2.tables.lock"))
	check(t, f.gate.Lock())
	t.Cleanup(f.open)
	return f
}

func (f *fleet) open() { check(f.t, f.gate.Close()) }

func (f *fleet) startBroker(args ...string) *fleet {
	f.t.Helper()
	if *otherServer != "" {
		return f.startOtherServer(args)
	}
	f.broker = start(f.t, append([]string{"broker", "--listen", f.address, "--store", f.store}, args...)...)
	f.broker.logs("broker ready")
	return f
}

// start runs a command against the server. A later --server in args wins.
func (f *fleet) start(name string, args ...string) *process {
	f.t.Helper()
	cmd := command(f.t, append([]string{name, "--server", f.address, "--connect-timeout", "0"}, args...)...)
	cmd.Env = append(cmd.Env, "FEWEST_CACHE_DIR="+f.cache)
	return launch(f.t, cmd)
}

func (f *fleet) run(stdin, name string, args ...string) outcome {
	f.t.Helper()
	return run(f.t, stdin, append([]string{name, "--server", f.address, "--connect-timeout", "0"}, args...)...)
}

// worker starts a worker with one thread and a short lease.
func (f *fleet) worker(args ...string) *process {
	f.t.Helper()
	w := f.start("worker", append([]string{"--workers", "1", "--lease", "2s"}, args...)...)
	w.logs("worker ready")
	return w
}

// midBatch starts a producer, and returns once a worker holds the tableBoard and
// no other chunk is left for a fault to hit.
func (f *fleet) midBatch() *process {
	f.t.Helper()
	p := f.start("solve")
	// On a busy machine, a 3x3 board that waits for its table becomes a long search. One
	// that came after the tableBoard would never get the thread, so the table is built first.
	before, _, _ := bytes.Cut(head, []byte(tableBoard))
	p.feed(before)
	p.await(&p.stdout, 500, `\n`)
	p.feed(head[len(before):])
	eventually(f.t, "only the table board is left", func() bool {
		status := f.status()
		var chunks uint64
		for _, count := range status.Queue {
			chunks += count
		}
		return chunks == 1 && slices.ContainsFunc(status.Batches, func(b producer.BatchStatus) bool { return b.Answered == 1000 })
	})
	f.awaitHeld(1)
	return p
}

// awaitHeld waits until workers hold n chunks of slow puzzles, in whichever lanes, and none waits.
func (f *fleet) awaitHeld(n int) {
	f.t.Helper()
	js, slowLane := f.jetStream(), regexp.MustCompile(`^puzzle-(slow|returned|suspect|next)`)
	eventually(f.t, "workers hold the slow chunks", func() bool {
		jobs, err := js.Stream(f.t.Context(), "FEWEST_JOBS")
		if err != nil {
			return false
		}
		held, waiting, consumers := 0, uint64(0), jobs.ListConsumers(f.t.Context())
		for consumer := range consumers.Info() {
			if slowLane.MatchString(consumer.Name) {
				held, waiting = held+consumer.NumAckPending, waiting+consumer.NumPending
			}
		}
		return consumers.Err() == nil && held == n && waiting == 0
	})
}

// finish lets the batch go on, and compares its whole output with an undisturbed run's.
func (f *fleet) finish(p *process) {
	f.t.Helper()
	f.open()
	p.feed(tail)
	check(f.t, p.stdin.Close())
	p.exits(0, "summary")
	matchesUndisturbed(f.t, p.stdout.String())
}

func (f *fleet) connect(options ...nats.Option) *nats.Conn {
	f.t.Helper()
	conn, err := nats.Connect(f.address, options...)
	check(f.t, err)
	f.t.Cleanup(conn.Close)
	return conn
}

func (f *fleet) jetStream() jetstream.JetStream {
	f.t.Helper()
	js, err := jetstream.New(f.connect())
	check(f.t, err)
	return js
}

func (f *fleet) status(ids ...string) (status producer.Status) {
	f.t.Helper()
	check(f.t, json.Unmarshal([]byte(f.run("", "status", append(ids, "--json")...).stdout), &status))
	return status
}

// natsServer is the stock server, built from the module that fewest embeds.
var natsServer = sync.OnceValues(func() (string, error) {
	if *otherServer != "" {
		return *otherServer, nil
	}
	path := filepath.Join(filepath.Dir(binary), "nats-server")
	return path, exec.Command("go", "build", "-o", path, "github.com/nats-io/nats-server/v2").Run()
})

// startStock runs the stock server with a configuration.
func startStock(t *testing.T, address, config string) *process {
	t.Helper()
	path, err := natsServer()
	check(t, err)
	server := launch(t, exec.CommandContext(t.Context(), path, "-c", writeFile(t, "listen: "+address+"\n"+config)))
	server.logs("Server is ready")
	return server
}

func writeFile[Text string | []byte](t *testing.T, text Text) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	save(t, path, string(text))
	return path
}

func save(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}
