//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
)

// The number of 3x3 boards at each distance from a goal with the blank in a corner (OEIS A089473).
var eightDepths = []int{
	1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
	16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
}

func TestEveryThreeByThreeBoard(t *testing.T) {
	t.Parallel()
	boards := []string{""}
	for _, tile := range "012345678" {
		var longer []string
		for _, board := range boards {
			for at := range len(board) + 1 {
				longer = append(longer, board[:at]+string(tile)+board[at:])
			}
		}
		boards = longer
	}
	counts := map[string]int{}
	for line := range strings.Lines(output(t, `{"board":"`+strings.Join(boards, "\"}\n{\"board\":\"")+`"}`, "solve", "--judge", "1525")) {
		counts[line]++
	}
	for depth, want := range slices.Concat([]int{181_440}, eightDepths) {
		if got := counts[fmt.Sprintln(depth-1)]; got != want {
			t.Errorf("%d boards have the answer %d, want %d", got, depth-1, want)
		}
	}
}

func TestSlowRowsAreAnsweredAsTheyCome(t *testing.T) {
	t.Parallel()
	p := start(t, "solve")
	for n := 1; n <= 3; n++ {
		p.feed([]byte(oneBoard + "\n"))
		p.await(&p.stdout, n, `"DRD"`)
	}
	p.signal(syscall.SIGINT)
	p.exits(130, `"rows":3`)
}

func TestEmbeddedServerOpensNoPortAndLeavesNothing(t *testing.T) {
	t.Parallel()
	cmd, temp := command(t, "solve"), t.TempDir()
	cmd.Env = append(cmd.Env, "TMPDIR="+temp)
	p := launch(t, cmd)
	p.feed([]byte(oneBoard + "\n"))
	p.await(&p.stdout, 1, `\n`)
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", cmd.Process.Pid)) // none except on Linux
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") {
			t.Errorf("%s is a socket", descriptor)
		}
	}
	p.kill()
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("a killed run left %v (%v)", left, err)
	}
}

func TestClosedPipe(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	check(t, err)
	defer writer.Close()
	check(t, reader.Close())
	cmd := command(t, "solve", writeFile(t, tail))
	cmd.Stdout = writer
	launch(t, cmd).exits(1, "cannot write the results: .*broken pipe")
}

func TestInterruptWhileNobodyReads(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	check(t, err)
	defer reader.Close()
	defer writer.Close()
	cmd := command(t, "solve", writeFile(t, tail))
	cmd.Stdout = writer
	p := launch(t, cmd)
	_, err = reader.Read(make([]byte, 1))
	check(t, err)
	p.signal(syscall.SIGINT)
	p.exits(130, "interrupted")
}

func TestTerminalGetsProgressAndAHistogram(t *testing.T) {
	f := newFleet(t)
	screen, terminal, err := pty.Open()
	check(t, err)
	defer screen.Close()
	check(t, pty.Setsize(screen, &pty.Winsize{Rows: 24, Cols: 100}))
	cmd := command(t, "solve", writeFile(t, head))
	cmd.Env, cmd.Stderr = append(cmd.Env, "FEWEST_CACHE_DIR="+f.cache, "TERM=xterm"), terminal
	p := launch(t, cmd)
	check(t, terminal.Close())
	go io.Copy(&p.stderr, screen) //nolint:errcheck // it ends with an error when the process exits
	p.logs(`500 rows .*/s .* left  row 500: bound \d+, \d+% done, \d+ thread`)
	f.open()
	p.wait()
	eventually(t, "the histogram is drawn", func() bool { return strings.Contains(p.stderr.String(), "█") })
	if strings.Contains(p.stderr.String(), `"level"`) {
		t.Error("a terminal got JSON")
	}
}
