package e2e

import (
	"net/http"
	"os/exec"
	"testing"

	"golang.org/x/sys/unix"
)

// A limit on the size of its files stands for the broker's full disk.
func TestBrokerGoesOnOnceItsDiskHasRoom(t *testing.T) {
	f := newFleet(t)
	f.open()
	f.broker = launch(t, exec.CommandContext(t.Context(), "sh", "-c", `ulimit -S -f 64 && exec "$@"`, "sh",
		binary, "broker", "--listen", f.address, "--store", f.store, "--metrics", "127.0.0.1:0"))
	f.broker.logs("broker ready")
	p := f.start("solve")
	p.feed(head)
	f.broker.logs("the store cannot be written")
	if status, _ := f.broker.get("/healthz"); status != http.StatusServiceUnavailable {
		t.Errorf("its health is %d", status)
	}

	var limit unix.Rlimit
	check(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	check(t, unix.Prlimit(f.broker.cmd.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
	f.broker.await(&f.broker.stderr, 2, "broker ready")
	f.worker("--log-results=false")
	f.finish(p)
}
