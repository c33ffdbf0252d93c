//go:build unix

package e2e

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"
)

const (
	oneBoard  = `{"board":"103425786"}`
	oneResult = `{"index":0,"kind":"puzzle","status":"solved","length":3,"moves":"DRD"}` + "\n"
	secret    = "hunter2-s3cr3t"
	refused   = "the server refused the credentials"
)

// reaches checks that solve works with these flags, or fails with this
// message, and that the secret is in neither's log.
func reaches(t *testing.T, failure, server string, flags ...string) {
	t.Helper()
	got := run(t, oneBoard, append([]string{"solve", "--workers", "1", "--log-level", "debug", "--server", server}, flags...)...)
	if failure == "" && got.stdout != oneResult || failure != "" && (got.status != 1 || !strings.Contains(got.stderr, failure)) {
		t.Errorf("%s %v: want %q, got %+v", server, flags, failure, got)
	}
	if strings.Contains(got.stderr, secret) {
		t.Errorf("%s %v: the secret is in the log: %s", server, flags, got.stderr)
	}
}

func (f *fleet) startStock(config string) {
	f.t.Helper()
	f.broker = startStock(f.t, f.address, fmt.Sprintf("jetstream {store_dir: %q}\n%s", f.store, config))
}

func TestUselessServersSayWhy(t *testing.T) {
	f := newFleet(t)
	reaches(t, "the server is unreachable", "me:"+secret+"@"+f.address, "--connect-timeout", "1ms")
	startStock(t, f.address, "")
	reaches(t, "the server has no JetStream", f.address)
	reaches(t, "the server is too old: it is 2.9.10", oldServer(t, "2.9.10"))
}

// oldServer greets a client as an old release does.
func oldServer(t *testing.T, version string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		fmt.Fprint(conn, `INFO {"version":"`+version+`","proto":1,"headers":true,"jetstream":true,"max_payload":1048576}`+"\r\n")
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if lines.Text() == "PING" {
				fmt.Fprint(conn, "PONG\r\n")
			}
		}
	}()
	return listener.Addr().String()
}

func TestToken(t *testing.T) {
	f := newFleet(t).startBroker("--token", secret, "--log-level", "debug")
	reaches(t, "", f.address, "--token", secret)
	reaches(t, "", "nats://"+secret+"@"+f.address)
	reaches(t, refused, f.address)
	reaches(t, refused, f.address, "--token", secret+"x")
	if strings.Contains(f.broker.stderr.String(), secret) {
		t.Error("the token is in the broker's log")
	}
}

func TestUserAndPassword(t *testing.T) {
	f := newFleet(t)
	f.startStock(fmt.Sprintf("authorization {user: me, password: %q}", secret))
	reaches(t, "", f.address, "--user", "me", "--password", secret)
	reaches(t, "", "nats://me:"+secret+"@"+f.address)
	reaches(t, refused, "nats://you:"+secret+"@"+f.address)
	reaches(t, "not a URL", "nats://me:"+secret+"/%@"+f.address)
}

func TestCredsFile(t *testing.T) {
	f := newFleet(t)
	identity := func(prefix nkeys.PrefixByte) (nkeys.KeyPair, string) {
		pair, err := nkeys.CreatePair(prefix)
		check(t, err)
		public, err := pair.PublicKey()
		check(t, err)
		return pair, public
	}
	sign := func(claims jwt.Claims, issuer nkeys.KeyPair) string {
		token, err := claims.Encode(issuer)
		check(t, err)
		return token
	}
	operator, operatorID := identity(nkeys.PrefixByteOperator)
	account, accountID := identity(nkeys.PrefixByteAccount)
	_, systemID := identity(nkeys.PrefixByteAccount)
	claims := jwt.NewAccountClaims(accountID)
	claims.Limits.JetStreamLimits = jwt.JetStreamLimits{DiskStorage: -1, MemoryStorage: -1, Streams: -1, Consumer: -1}
	f.startStock(fmt.Sprintf("operator: %s\nsystem_account: %s\nresolver: MEMORY\nresolver_preload {\n%s: %s\n%s: %s\n}",
		sign(jwt.NewOperatorClaims(operatorID), operator), systemID,
		accountID, sign(claims, operator), systemID, sign(jwt.NewAccountClaims(systemID), operator)))

	creds := func(issuer nkeys.KeyPair) string {
		user, userID := identity(nkeys.PrefixByteUser)
		seed, err := user.Seed()
		check(t, err)
		text, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), issuer), seed)
		check(t, err)
		return writeFile(t, text)
	}
	reaches(t, "", f.address, "--creds", creds(account))
	solveWith(t, []string{"NATS_CREDS=" + creds(account)}, "--server", f.address).solvesOneBoard()
	stranger, _ := identity(nkeys.PrefixByteAccount)
	reaches(t, refused, f.address, "--creds", creds(stranger))
}

// loopbackCertificate returns the files of httptest's self-signed certificate.
func loopbackCertificate(t *testing.T) (cert, key string) {
	t.Helper()
	web := httptest.NewTLSServer(nil)
	web.Close()
	der, err := x509.MarshalPKCS8PrivateKey(web.TLS.Certificates[0].PrivateKey)
	check(t, err)
	cert = writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}))
	return cert, writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

func TestTLS(t *testing.T) {
	f := newFleet(t)
	cert, key := loopbackCertificate(t)
	f.startStock(fmt.Sprintf("tls {cert_file: %q, key_file: %q}", cert, key))
	reaches(t, "", f.address, "--tls-ca", cert)
	reaches(t, "certificate is not trusted", f.address)
}

func TestBrokerGuards(t *testing.T) {
	f := newFleet(t).startBroker()
	start(t, "broker", "--listen", "0.0.0.0:0").exits(2, "give --token, or --allow-open")
	start(t, "broker", "--listen", ":0").exits(2, "give --token, or --allow-open")
	start(t, "broker", "--listen", freeAddress(), "--store", f.store).exits(1, "another broker is using the store")
	start(t, "broker", "--listen", f.address, "--store", t.TempDir()).exits(1, "address already in use")
}

// get asks a process that has --metrics.
func (p *process) get(path string) (status int, body string) {
	p.t.Helper()
	response, err := http.Get("http://" + p.logs(`"address":"([^"]+)"`)[1] + path)
	check(p.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(p.t, err)
	return response.StatusCode, string(text)
}

func TestMetricsAndHealth(t *testing.T) {
	f := newFleet(t).startBroker()
	w := f.worker("--metrics", "127.0.0.1:0")
	f.run(oneBoard, "solve")
	eventually(t, "the result is counted", func() bool {
		_, body := w.get("/metrics")
		return strings.Contains(body, `fewest_results_total{status="solved"} 1`)
	})
	if status, _ := w.get("/healthz"); status != http.StatusOK {
		t.Errorf("a connected worker's health is %d", status)
	}
	f.broker.kill()
	w.logs("lost the server")
	if status, _ := w.get("/healthz"); status != http.StatusServiceUnavailable {
		t.Errorf("a worker without a server has the health %d", status)
	}
}
