// Package browser drives Chromium over the web page of the built binary. It is a
// module of its own, so that fewest does not depend on what it needs.
package browser

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

var (
	fewest   = flag.String("fewest", "../../bin/fewest", "the binary to test")
	chromium = flag.String("chromium", "chromium", "the browser to drive")
	shots    = flag.String("shots", "", "a folder for screenshots of every view")

	browser *rod.Browser
)

// patience only bounds a test that has gone wrong.
const patience = 3 * time.Minute

func TestMain(m *testing.M) {
	flag.Parse()
	program, err := exec.LookPath(*chromium)
	if err != nil {
		panic(err)
	}
	// The browser resolves no name, so it can reach nothing but the test's own server.
	launch := launcher.New().Bin(program).Leakless(false).NoSandbox(true).Set("hide-scrollbars").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	browser = rod.New().ControlURL(launch.MustLaunch()).NoDefaultDevice().MustConnect()
	defer launch.Cleanup()
	defer browser.MustClose()
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fleet is a broker and a server with a page, as processes.
type fleet struct {
	t                     *testing.T
	dir, nats, url        string
	stopBroker, stopServe func()
}

func newFleet(t *testing.T, serveFlags ...string) *fleet {
	t.Helper()
	f := &fleet{t: t, dir: t.TempDir()}
	f.broker("127.0.0.1:0")
	f.serve("127.0.0.1:0", serveFlags...)
	return f
}

func (f *fleet) broker(address string) {
	f.nats, f.stopBroker = f.start("url", "broker", "--listen", address, "--store", filepath.Join(f.dir, "store"), "--sync=false")
}

func (f *fleet) serve(address string, flags ...string) {
	f.url, f.stopServe = f.start("url", slices.Concat([]string{"serve", "--server", f.nats, "--listen", address}, flags)...)
}

func (f *fleet) command(args ...string) *exec.Cmd {
	cmd := exec.Command(*fewest, args...)
	cmd.Env = []string{"FEWEST_CACHE_DIR=" + filepath.Join(f.dir, "cache"), "HOME=" + f.dir}
	return cmd
}

// start runs a process until the test ends, and returns the first value that it logs in a field.
func (f *fleet) start(field string, args ...string) (value string, stop func()) {
	f.t.Helper()
	cmd := f.command(args...)
	log, err := cmd.StderrPipe()
	check(f.t, err)
	check(f.t, cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	f.t.Cleanup(stop)
	for lines := bufio.NewScanner(log); value == "" && lines.Scan(); {
		var event map[string]any
		_ = json.Unmarshal(lines.Bytes(), &event)
		value, _ = event[field].(string)
	}
	if value == "" {
		f.t.Fatalf("fewest %v logged no %s", args, field)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return value, stop
}

func (f *fleet) worker(name string) (stop func()) {
	_, stop = f.start("message", "worker", "--server", f.nats, "--name", name, "--workers", "1", "--log-results=false")
	return stop
}

// run returns the standard output of a command, whose rows need not all be solved.
func (f *fleet) run(stdin string, args ...string) string {
	f.t.Helper()
	cmd := f.command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != 3 {
		check(f.t, err)
	}
	return string(out)
}

func (f *fleet) submit(rows string, flags ...string) (id string) {
	return strings.TrimSpace(f.run(rows, append([]string{"submit", "--server", f.nats}, flags...)...))
}

// status returns the code of a request such as "GET /fleet", with these pairs of a header and its value.
func (f *fleet) status(route string, headers ...string) int {
	f.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, nil)
	check(f.t, err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	check(f.t, err)
	defer response.Body.Close()
	return response.StatusCode
}

// A tab is the page in a browser. Its test fails on a script's error, a breach of the content policy or a request to another host.
type tab struct {
	*rod.Page
	t *testing.T
}

func (f *fleet) open(view string) tab {
	t := f.t
	page := browser.MustPage().Timeout(patience).WithPanic(func(cause any) {
		t.Helper()
		t.Fatal(cause)
	})
	t.Cleanup(func() { _ = page.Close() })
	origin := f.url
	go page.Context(t.Context()).EachEvent(
		func(e *proto.RuntimeExceptionThrown) {
			t.Errorf("the page threw %s", e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity {
				t.Errorf("the browser says: %s", e.Entry.Text)
			}
		},
		func(e *proto.NetworkRequestWillBeSent) {
			if url := strings.TrimPrefix(e.Request.URL, "blob:"); !strings.HasPrefix(url, origin+"/") && !strings.HasPrefix(url, "data:") {
				t.Errorf("the page asked for %s", url)
			}
		},
	)()
	check(t, proto.PerformanceEnable{TimeDomain: proto.PerformanceEnableTimeDomainThreadTicks}.Call(page))
	page.MustSetViewport(1200, 800, 1, false).MustNavigate(f.url + "/#/" + view).MustWaitLoad()
	return tab{page, t}
}

// shows waits until the page has each of these texts in view.
func (p tab) shows(texts ...string) tab {
	p.t.Helper()
	if err := p.Wait(rod.Eval(`texts => texts.every(text => document.body.innerText.includes(text))`, texts)); err != nil {
		p.t.Fatalf("want %q on the page, which has:\n%s", texts, p.CancelTimeout().MustElement("body").MustText())
	}
	return p
}

func (p tab) lacks(text string) {
	p.t.Helper()
	p.MustWait(`text => !document.body.innerText.includes(text)`, text)
}

// press works a button or a link from the keyboard. It takes the last with this text, which is a dialog's if one is open.
func (p tab) press(text string) tab {
	p.t.Helper()
	p.MustWait(`text => {
		const found = [...document.querySelectorAll('button, a')].findLast(node =>
			node.checkVisibility() && node.innerText === text && !node.disabled && node.ariaDisabled !== 'true' && node.ariaBusy === null);
		found?.focus();
		return Boolean(found);
	}`, text)
	p.Keyboard.MustType('\r')
	return p
}

// fits checks the view on a phone and on a desktop, light and dark, and saves its screenshots if asked to.
func (p tab) fits(name string) {
	p.t.Helper()
	for _, width := range []int{360, 1200} {
		p.MustSetViewport(width, 800, 1, false)
		if p.MustEval(`() => document.documentElement.scrollWidth > innerWidth`).Bool() {
			p.t.Errorf("%s is wider than a screen of %d pixels", name, width)
		}
		for _, scheme := range []string{"dark", "light"} {
			check(p.t, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}.Call(p))
			if dark := p.MustEval(`() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128`).Bool(); dark != (scheme == "dark") {
				p.t.Errorf("%s does not follow the %s mode", name, scheme)
			}
			if *shots != "" {
				check(p.t, os.WriteFile(filepath.Join(*shots, fmt.Sprintf("%s-%d-%s.png", name, width, scheme)), p.MustScreenshotFullPage(), 0o644))
			}
		}
	}
}
