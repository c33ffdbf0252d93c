package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// patience only ends a test that would hang. No test passes by being quick.
const patience = 90 * time.Second

// A transcript collects a process's output, and lets a test wait for some.
type transcript struct {
	mu    sync.Mutex
	text  bytes.Buffer
	grown chan struct{} // closed by the next Write
}

func (tr *transcript) Write(p []byte) (int, error) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.grown != nil {
		close(tr.grown)
		tr.grown = nil
	}
	return tr.text.Write(p)
}

func (tr *transcript) snapshot() (string, <-chan struct{}) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.grown == nil {
		tr.grown = make(chan struct{})
	}
	return tr.text.String(), tr.grown
}

func (tr *transcript) String() string {
	text, _ := tr.snapshot()
	return text
}

// A process runs beside the test, and is killed when the test ends.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr transcript
	exited         chan struct{}
}

func start(t *testing.T, args ...string) *process {
	t.Helper()
	return launch(t, command(t, args...))
}

func launch(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = cmp.Or(cmd.Stdout, io.Writer(&p.stdout)), cmp.Or(cmd.Stderr, io.Writer(&p.stderr))
	var err error
	p.stdin, err = cmd.StdinPipe()
	check(t, err)
	check(t, cmd.Start())
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // the status is in ProcessState
	}()
	t.Cleanup(func() {
		<-p.exited
		if t.Failed() {
			t.Logf("%v logged:\n%.3000s", cmd.Args, regexp.MustCompile(`.*"result".*\n`).ReplaceAllString(p.stderr.String(), ""))
		}
	})
	return p
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// await waits until a transcript has n matches of a pattern, and returns the groups of the last.
func (p *process) await(in *transcript, n int, pattern string) []string {
	p.t.Helper()
	wanted, expired := regexp.MustCompile(pattern), time.After(patience)
	for exited := false; ; {
		text, grown := in.snapshot()
		if matches := wanted.FindAllStringSubmatch(text, n); len(matches) == n {
			return matches[n-1]
		} else if exited {
			p.t.Fatalf("%v exited without printing %q", p.cmd.Args, pattern)
		}
		select {
		case <-grown:
		case <-p.exited:
			exited = true
		case <-expired:
			p.t.Fatalf("%v did not print %q", p.cmd.Args, pattern)
		}
	}
}

// logs waits for a pattern in the log.
func (p *process) logs(pattern string) []string {
	p.t.Helper()
	return p.await(&p.stderr, 1, pattern)
}

func (p *process) feed(text []byte) {
	p.t.Helper()
	_, err := p.stdin.Write(text)
	check(p.t, err)
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	check(p.t, p.cmd.Process.Signal(signal))
}

// wait returns the exit status.
func (p *process) wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatalf("%v did not exit", p.cmd.Args)
	}
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) kill() {
	p.t.Helper()
	p.signal(os.Kill)
	p.wait()
}

// exits checks the exit status, and that the log has a pattern.
func (p *process) exits(status int, pattern string) {
	p.t.Helper()
	if got := p.wait(); got != status {
		p.t.Fatalf("%v: exit status %d, want %d", p.cmd.Args, got, status)
	}
	p.logs(pattern)
}

// eventually waits for a state that has no event of its own.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for tick, expired := time.Tick(20*time.Millisecond), time.After(patience); !holds(); {
		select {
		case <-tick:
		case <-expired:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func sameLines(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d is %q, want %q", i+1, gotLines[i], wantLines[i])
		}
	}
}

var portsTaken atomic.Int64

// freeAddress returns a loopback address below the ports that the system hands
// out, so that nothing takes it while its server is down.
func freeAddress() string {
	for {
		address := fmt.Sprintf("127.0.0.1:%d", 10_000+(int64(os.Getpid())*997+portsTaken.Add(1))%20_000)
		if listener, err := net.Listen("tcp", address); err == nil && listener.Close() == nil {
			return address
		}
	}
}
