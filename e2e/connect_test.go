//go:build unix

package e2e

// These tests connect in the ways that the nats CLI does.

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"
)

// solveWith solves oneBoard through a server, with further variables in the environment.
func solveWith(t *testing.T, variables []string, flags ...string) *process {
	t.Helper()
	cmd := command(t, append([]string{"solve", writeFile(t, oneBoard), "--workers", "1", "--log-level", "debug"}, flags...)...)
	cmd.Env = append(cmd.Env, variables...)
	return launch(t, cmd)
}

func (p *process) solvesOneBoard() {
	p.t.Helper()
	p.exits(0, "summary")
	sameLines(p.t, p.stdout.String(), oneResult)
	if strings.Contains(p.stderr.String(), secret) {
		p.t.Errorf("%v logged the secret", p.cmd.Args)
	}
}

func newUserKey(t *testing.T) (public, seed string) {
	t.Helper()
	pair, err := nkeys.CreateUser()
	check(t, err)
	public, err = pair.PublicKey()
	check(t, err)
	private, err := pair.Seed()
	check(t, err)
	return public, string(private)
}

func TestNKey(t *testing.T) {
	f := newFleet(t)
	public, seed := newUserKey(t)
	_, stranger := newUserKey(t)
	f.startStock(fmt.Sprintf("authorization {users: [{nkey: %s}]}", public))
	reaches(t, "", f.address, "--nkey", writeFile(t, seed))
	reaches(t, refused, f.address, "--nkey", writeFile(t, stranger))
	solveWith(t, []string{"NATS_NKEY=" + writeFile(t, seed)}, "--server", f.address).solvesOneBoard()
	for _, p := range []*process{
		solveWith(t, nil, "--server", f.address, "--nkey", seed),
		solveWith(t, []string{"NATS_NKEY=" + seed}, "--server", f.address),
	} {
		p.exits(1, "the file that holds its seed")
		if strings.Contains(p.stderr.String(), seed) {
			t.Errorf("%v logged the seed", p.cmd.Args)
		}
	}
}

func TestLoginsFromTheVariablesOfTheNatsCLI(t *testing.T) {
	f, token := newFleet(t), freeAddress()
	f.startStock(fmt.Sprintf("authorization {user: me, password: %q}", secret))
	solveWith(t, []string{"NATS_USER=me", "NATS_PASSWORD=" + secret}, "--server", f.address).solvesOneBoard()
	solveWith(t, []string{"NATS_PASSWORD=" + secret}, "--server", f.address, "--user", "me").solvesOneBoard()
	solveWith(t, []string{"NATS_USER=me"}, "--server", f.address, "--password", secret).solvesOneBoard()
	solveWith(t, []string{"NATS_USER=you", "NATS_PASSWORD=x"}, "--server", f.address, "--user", "me", "--password", secret).solvesOneBoard()
	solveWith(t, []string{"NATS_USER=me", "NATS_PASSWORD=x"}, "--server", f.address).exits(1, refused)

	start(t, "broker", "--listen", token, "--store", t.TempDir(), "--token", secret).logs("broker ready")
	for _, name := range []string{"NATS_TOKEN", "NATS_USER"} {
		solveWith(t, []string{name + "=" + secret}, "--server", token).solvesOneBoard()
	}
}

func TestAConnectionThatFailsWithAVariableFails(t *testing.T) {
	f := newFleet(t).startBroker("--token", secret)
	cert, _ := loopbackCertificate(t)
	solveWith(t, []string{"NATS_CA=" + cert}, "--server", f.address, "--token", secret).exits(1, "the server does not offer it.*sets NATS_CA")
	solveWith(t, []string{"NATS_CREDS=/gone"}, "--server", secret+"@"+f.address).exits(1, "/gone.*sets NATS_CREDS")
}

func TestHelpAndMistakesPrintNoSecret(t *testing.T) {
	url := "nats://me:" + secret + "@127.0.0.1:1"
	for _, args := range [][]string{
		{"worker", "--help"},
		{"serve", "--help"},
		{"broker", "--help"},
		{url},
		{"worker", url},
		{"solve", url},
		{"worker", "-token=" + secret},
		{"broker", "--listen", url},
		{"worker", "--workers", url},
	} {
		cmd := command(t, args...)
		cmd.Env = append(cmd.Env, "FEWEST_TOKEN="+secret, "FEWEST_PASSWORD="+secret, "FEWEST_AUTH_TOKEN="+secret, "NATS_URL="+url)
		if said, _ := cmd.CombinedOutput(); len(said) == 0 || strings.Contains(string(said), secret) {
			t.Errorf("%v printed %q", args, said)
		}
	}
}

func TestTLSHandshakeFirst(t *testing.T) {
	f := newFleet(t)
	cert, key := loopbackCertificate(t)
	f.startStock(fmt.Sprintf("tls {cert_file: %q, key_file: %q, handshake_first: true}", cert, key))
	reaches(t, "", f.address, "--tls-ca", cert, "--tls-first")
	reaches(t, "", f.address, "--tls-ca", cert)
	solveWith(t, []string{"NATS_CA=" + cert}, "--server", f.address).solvesOneBoard()
	reaches(t, "certificate is not trusted", f.address)

	plain := freeAddress()
	startStock(t, plain, "")
	reaches(t, "does not begin with a handshake", plain, "--tls-first")
}

func TestJetStreamDomain(t *testing.T) {
	f, leaves, leaf := newFleet(t), freeAddress(), freeAddress()
	startStock(t, f.address, fmt.Sprintf("jetstream {store_dir: %q, domain: hub}\nleafnodes {listen: %s}", f.store, leaves))
	startStock(t, leaf, fmt.Sprintf("jetstream {store_dir: %q, domain: edge}\nleafnodes {remotes: [{url: \"nats://%s\"}]}", t.TempDir(), leaves))
	conn, err := nats.Connect(leaf)
	check(t, err)
	defer conn.Close()
	eventually(t, "the leaf reaches the hub", func() bool {
		_, err := conn.Request("$JS.hub.API.INFO", nil, patience)
		return err == nil
	})

	f.worker("--server", leaf, "--js-domain", "hub")
	for _, flags := range [][]string{{}, {"--server", leaf, "--js-domain", "hub"}, {"--server", leaf, "--js-api-prefix", "$JS.hub.API"}} {
		sameLines(t, f.run(oneBoard, "solve", flags...).stdout, oneResult)
		sameLines(t, f.run("", "results", append(flags, f.submit(oneBoard, flags...))...).stdout, oneResult)
	}
	edge, err := jetstream.New(conn)
	check(t, err)
	if info, err := edge.AccountInfo(t.Context()); err != nil || info.Streams != 0 {
		t.Errorf("the leaf's own JetStream has %+v (%v)", info, err)
	}
	reaches(t, "check --js-domain", leaf, "--js-domain", "nowhere")
	reaches(t, "is not a JetStream domain", leaf, "--js-domain", "a.b")
}

// privateInbox is a user who may hear replies only under a prefix.
const privateInbox = `authorization {users: [{user: me, password: "` + secret + `", permissions: {subscribe: ["fewest.>", "$SRV.>", "_mine.>"]}}]}`

func TestInboxPrefix(t *testing.T) {
	f := newFleet(t)
	f.startStock(privateInbox)
	flags := []string{"--user", "me", "--password", secret, "--inbox-prefix", "_mine"}
	w := f.worker(flags...)
	sameLines(t, f.run("", "results", append(flags, f.submit(oneBoard, flags...))...).stdout, oneResult)
	if workers := f.status(flags...).Workers; len(workers) != 1 || strings.Contains(w.stderr.String(), "Violation") {
		t.Errorf("the workers are %v, and one logged %s", workers, w.stderr.String())
	}
	reaches(t, "must not begin with fewest.", f.address, "--inbox-prefix", "fewest.jobs")
}

// writeContext stores a context as the nats CLI does under XDG_CONFIG_HOME, and returns its file.
func writeContext(t *testing.T, home, name string, settings map[string]string) string {
	t.Helper()
	path := filepath.Join(home, "nats", "context", name+".json")
	text, err := json.Marshal(settings)
	check(t, err)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	save(t, path, string(text))
	return path
}

func TestContexts(t *testing.T) {
	f, home := newFleet(t), t.TempDir()
	f.startStock(privateInbox)
	file := writeContext(t, home, "team", map[string]string{"url": f.address, "user": "me", "password": secret, "inbox_prefix": "_mine"})
	config := []string{"XDG_CONFIG_HOME=" + home}
	with := func(variables []string, args ...string) *process {
		cmd := command(t, args...)
		cmd.Env = append(append(cmd.Env, config...), variables...)
		return launch(t, cmd)
	}
	w := with([]string{"NATS_CONTEXT=team"}, "worker", "--workers", "1")
	w.logs("worker ready")
	for i, name := range []string{"team", file} {
		with(nil, "solve", writeFile(t, oneBoard), "--context", name).solvesOneBoard()
		w.await(&w.stderr, i+1, `"message":"result"`)
	}
	with(nil, "status", "--context", "nobody").exits(1, `cannot read the nats context \\"nobody\\"`)
	with(nil, "status", "--context", "team", "--password", "wrong").exits(1, refused)

	// The selected context serves its own server, and no other gets its password.
	save(t, filepath.Join(home, "nats", "context.txt"), "team\n")
	solveWith(t, config, "--server", strings.Replace(f.address, "127.0.0.1", "nats://localhost", 1)).solvesOneBoard()
	other := freeAddress()
	startStock(t, other, fmt.Sprintf("jetstream {store_dir: %q}\n%s", t.TempDir(), privateInbox))
	solveWith(t, config, "--server", other).exits(1, `the nats context \\"team\\" is for another server`)
	solveWith(t, config, "--server", other, "--context", "team").solvesOneBoard()
}

func TestSOCKSProxy(t *testing.T) {
	f := newFleet(t).startBroker()
	proxy, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer proxy.Close()
	go func() {
		client, err := proxy.Accept()
		if err != nil {
			return
		}
		defer client.Close()
		// Whatever address is asked for, it leads to the broker. A fault here fails the run below.
		_, _ = io.CopyN(io.Discard, client, 3)
		_, _ = client.Write([]byte{5, 0})
		_, _ = io.CopyN(io.Discard, client, 10)
		_, _ = client.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
		if server, err := net.Dial("tcp", f.address); err == nil {
			defer server.Close()
			go io.Copy(client, server) //nolint:errcheck // as above
			_, _ = io.Copy(server, client)
		}
	}()
	solveWith(t, []string{"NATS_SOCKS_PROXY=" + proxy.Addr().String()}, "--server", freeAddress()).exits(1, "such as socks5://")
	solveWith(t, []string{"NATS_SOCKS_PROXY=socks5://" + proxy.Addr().String()}, "--server", freeAddress()).solvesOneBoard()
}

// posingAs returns an address that leads to a server, which then seems to be of another version.
func posingAs(t *testing.T, version, address string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	relay := func(client net.Conn) {
		defer client.Close()
		server, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		defer server.Close()
		go io.Copy(server, client) //nolint:errcheck // a fault here fails the run
		for lines := bufio.NewReader(server); err == nil; {
			var line string
			if line, err = lines.ReadString('\n'); strings.HasPrefix(line, "INFO ") {
				line = regexp.MustCompile(`"version":".*?"`).ReplaceAllString(line, `"version":"`+version+`"`)
			}
			fmt.Fprint(client, line)
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return listener.Addr().String()
}

func TestAServerThatCanLoseABatchSolvesButStoresNone(t *testing.T) {
	old := posingAs(t, "2.11.0", newFleet(t).startBroker().address)
	reaches(t, "", old)
	start(t, "submit", writeFile(t, oneBoard), "--server", old).exits(1, "too old to store a batch: it is 2.11.0")
}
