//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
)

const full = "the server takes no more connections"

// awaitServerLog waits for the server to log a pattern n times.
func (f *fleet) awaitServerLog(n int, pattern string) {
	f.t.Helper()
	f.broker.await(&f.broker.stderr, n, pattern)
}

func loggedOnce(t *testing.T, p *process, words string) {
	t.Helper()
	if n := strings.Count(p.stderr.String(), words); n != 1 {
		t.Errorf("%v logged %q %d times", p.cmd.Args, words, n)
	}
}

func TestAFullServerIsWaitedFor(t *testing.T) {
	t.Parallel()
	cert, key := loopbackCertificate(t)
	for name, server := range map[string]struct {
		config  string
		options []nats.Option
		flags   []string
	}{
		"server":  {config: "max_connections: 1"},
		"account": {config: "accounts {A {jetstream: enabled, users: [{user: me}], limits {max_connections: 1}}}\nno_auth_user: me"},
		"TLS": {
			fmt.Sprintf("max_connections: 1\ntls {cert_file: %q, key_file: %q}", cert, key),
			[]nats.Option{nats.RootCAs(cert)},
			[]string{"--tls-ca", cert},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			f.startStock(server.config)
			hog := f.connect(server.options...)
			p := f.start("solve", append(server.flags, writeFile(t, oneBoard), "--workers", "1")...)
			p.logs(full)
			f.awaitServerLog(4, `(?i)maximum (account active )?connections exceeded`)
			hog.Close()
			p.solvesOneBoard()
			loggedOnce(t, p, full)
		})
	}
}

// restartWithToken brings the stock server back with another token.
func (f *fleet) restartWithToken(token string) {
	f.t.Helper()
	if f.broker != nil {
		f.broker.signal(syscall.SIGTERM)
		f.broker.wait()
	}
	f.startStock(fmt.Sprintf("authorization {token: %q}", token))
}

func TestLoginsRefusedDuringARestartAreOutlasted(t *testing.T) {
	f := newFleet(t)
	f.open()
	f.restartWithToken(secret)
	w, p := f.worker("--token", secret), f.start("solve", "--token", secret)
	p.feed(head)
	p.await(&p.stdout, 1001, `\n`)

	f.restartWithToken("not yet")
	newcomer := f.start("worker", "--workers", "1", "--token", secret)
	for _, client := range []*process{w, p, newcomer} {
		client.logs(refused)
	}
	f.awaitServerLog(15, "authentication error")
	f.restartWithToken(secret)
	newcomer.logs("worker ready")
	w.logs("the server is back")
	f.finish(p)
	for _, client := range []*process{w, p, newcomer} {
		loggedOnce(t, client, refused)
	}
}

func TestLoginsRefusedForGoodEndAllButARunningWorker(t *testing.T) {
	f := newFleet(t)
	f.restartWithToken(secret)
	w, p := f.worker("--token", secret), f.start("solve", "--token", secret, "--connect-timeout", "10s")
	p.feed([]byte(oneBoard + "\n"))
	p.await(&p.stdout, 1, `\n`)

	f.restartWithToken("changed")
	newcomer := f.start("worker", "--token", secret)
	p.exits(1, `"level":"error".*`+refused)
	newcomer.exits(1, `"level":"error".*`+refused)
	f.restartWithToken(secret)
	w.logs("the server is back")
}
