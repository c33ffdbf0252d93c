//go:build unix

package e2e

// The tests named TestSystem need programs besides Go, such as nginx and strace.
// make test-system runs them.

import (
	"flag"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/fewest/fewest/internal/sample"
)

var system = flag.Bool("system", false, "run the tests that need programs besides Go")

// needs skips a test unless it was asked for, and then fails it if a program is missing.
func needs(t *testing.T, programs ...string) {
	t.Helper()
	if !*system {
		t.Skip("make test-system runs this")
	}
	for _, program := range programs {
		_, err := exec.LookPath(program)
		check(t, err)
	}
}

// tool returns a run of another program. It is killed with its children when the test ends.
func tool(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.SysProcAttr = slices.Clone(environment), &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// traced starts fewest under strace, and returns the file that lists these system calls with their files' names.
func traced(t *testing.T, calls string, args ...string) (p *process, trace string) {
	t.Helper()
	trace = filepath.Join(t.TempDir(), "trace")
	flags := []string{"--follow-forks", "--seccomp-bpf", "--decode-fds=path", "--string-limit=200", "--trace=" + calls, "--output=" + trace, binary}
	return launch(t, tool(t, "strace", append(flags, args...)...)), trace
}

func TestSystemTheBrokerSyncsWhatSubmitHasAcknowledged(t *testing.T) {
	needs(t, "strace")
	t.Parallel()
	// unsynced counts the files of stored batches whose last write has no sync behind it, as submit exits.
	unsynced := func(flags ...string) (files int) {
		address := freeAddress()
		broker, trace := traced(t, "pwrite64,fsync,fdatasync", append([]string{"broker", "--listen", address, "--store", t.TempDir()}, flags...)...)
		broker.logs("broker ready")
		output(t, string(sample.Lines(sample.New(1).Mixed(20_000)...)), "submit", "--server", address)
		last := map[string]string{}
		for _, call := range regexp.MustCompile(`(\w+)\(\d+<([^>]*FEWEST_BATCHES[^>]*\.blk)>`).FindAllStringSubmatch(readFile(t, trace), -1) {
			last[call[2]] = call[1]
		}
		if len(last) == 0 {
			t.Fatal("the trace has no write of a batch")
		}
		for _, call := range last {
			if !strings.HasSuffix(call, "sync") {
				files++
			}
		}
		return files
	}
	if files := unsynced(); files > 0 {
		t.Errorf("submit printed its id with %d files not synced", files)
	}
	if unsynced("--sync=false") == 0 {
		t.Error("--sync=false synced every file")
	}
}

// behindNginx returns the URL of a proxy with nginx's default settings, which speak HTTP/1.0 to the server.
func behindNginx(t *testing.T, url string) string {
	t.Helper()
	folder, address := t.TempDir(), freeAddress()
	config := writeFile(t, fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
	access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
	server { listen %s; location / { proxy_pass %s; } }
}`, address, url))
	launch(t, tool(t, "nginx", "-p", folder, "-e", "stderr", "-c", config))
	eventually(t, "nginx listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "http://" + address
}

func TestSystemAReplyThatIsCutOffDoesNotLookWhole(t *testing.T) {
	needs(t, "nginx", "curl")
	// A killed server leaves the start of the row that it was searching, which is no JSON.
	for signal, lastLine := range map[syscall.Signal]string{syscall.SIGTERM: cutByShutdown, syscall.SIGKILL: "{"} {
		t.Run(signal.String(), func(t *testing.T) {
			s := startSite(t)
			proxy := behindNginx(t, s.url)
			easy := strings.Repeat(easyRow, 2000)
			curl := func(version, url, rows string) *process {
				return launch(t, tool(t, "curl", "--silent", "--no-buffer", "--noproxy", "*", version, "--data-binary", "@"+writeFile(t, rows), url+"/solve"))
			}
			var cut []*process
			for _, route := range [][2]string{{"--http1.0", s.url}, {"--http1.1", s.url}, {"--http1.1", proxy}, {"--http1.0", proxy}} {
				if whole := curl(route[0], route[1], easy); whole.wait() != 0 || strings.Count(whole.stdout.String(), `"DRD"}`+"\n") != 2000 {
					t.Fatalf("%v: a whole reply gave status %d and %d bytes", route, whole.wait(), len(whole.stdout.String()))
				}
				cut = append(cut, curl(route[0], route[1], easy+endlessRow))
			}
			for _, caller := range cut {
				caller.await(&caller.stdout, 2001, `\{`)
			}
			s.signal(signal)
			for i, caller := range cut {
				// A proxy ends its own HTTP/1.0 reply by closing, whatever it has heard. Only the last line can tell there.
				if lastLineOnly := i == 3; caller.wait() == 0 && !lastLineOnly {
					t.Errorf("%v exited with 0", caller.cmd.Args)
				}
				if got := caller.stdout.String(); !strings.HasSuffix(got, "\n"+lastLine) {
					t.Errorf("%v: the reply ends with %q", caller.cmd.Args, got[max(len(got)-200, 0):])
				}
			}
		})
	}
}
