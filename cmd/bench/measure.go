//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A cost is what one process took.
type cost struct {
	seconds, cpu float64
	megabytes    float64 // peak resident memory
	// said is the number that the process printed last on standard error, if it did.
	said float64
	// On a fleet, these are the processor seconds of the other processes.
	brokerCPU, workersCPU float64
}

func wallTime(c cost) float64      { return c.seconds }
func processorTime(c cost) float64 { return c.cpu }
func peakMemory(c cost) float64    { return c.megabytes }

func costOf(state *os.ProcessState) cost {
	c := cost{cpu: (state.UserTime() + state.SystemTime()).Seconds()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		c.megabytes = float64(usage.Maxrss) / 1e6
		if runtime.GOOS != "darwin" {
			c.megabytes *= 1024
		}
	}
	return c
}

// A side is one of the things that a case compares.
type side func() cost

func (b *bench) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "FEWEST_CACHE_DIR="+b.path("tables"))
	return cmd
}

// process runs a program from one file to another. It fails unless it exits with status 0.
func (b *bench) process(stdin, program string, args ...string) side {
	return func() cost {
		in, err := os.Open(cmp.Or(stdin, os.DevNull))
		must(err)
		defer in.Close()
		_ = os.Remove(b.path("out")) // truncating it would make closing it wait for the disk
		out, err := os.Create(b.path("out"))
		must(err)
		defer out.Close()
		var stderr bytes.Buffer
		cmd := b.command(program, args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, &stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			must(fmt.Errorf("%v: %w\n%s", cmd.Args, err, &stderr))
		}
		c := costOf(cmd.ProcessState)
		c.seconds = time.Since(start).Seconds()
		if words := strings.Fields(stderr.String()); len(words) > 0 {
			c.said, _ = strconv.ParseFloat(words[len(words)-1], 64)
		}
		return c
	}
}

func (b *bench) fewest(args ...string) side { return b.process("", b.path("fewest"), args...) }

// role runs this program as one of roles.
func (b *bench) role(args ...string) side { return b.process("", self(), args...) }

func self() string {
	path, err := os.Executable()
	must(err)
	return path
}

// inTurn runs the sides in turn, so that noise falls on all, and returns each one's runs.
func (b *bench) inTurn(sides ...side) [][]cost {
	runs := make([][]cost, len(sides))
	for range b.runs {
		for i, measure := range sides {
			runs[i] = append(runs[i], measure())
		}
	}
	return runs
}

// compare returns the medians of each side.
func (b *bench) compare(sides ...side) []cost {
	runs := b.inTurn(sides...)
	medians := make([]cost, len(sides))
	for i := range sides {
		medians[i] = cost{
			seconds:    median(runs[i], wallTime),
			cpu:        median(runs[i], processorTime),
			megabytes:  median(runs[i], peakMemory),
			said:       median(runs[i], func(c cost) float64 { return c.said }),
			brokerCPU:  median(runs[i], func(c cost) float64 { return c.brokerCPU }),
			workersCPU: median(runs[i], func(c cost) float64 { return c.workersCPU }),
		}
	}
	return medians
}

func median(runs []cost, figure func(cost) float64) float64 {
	sorted := slices.SortedFunc(slices.Values(runs), func(a, b cost) int { return cmp.Compare(figure(a), figure(b)) })
	return figure(sorted[len(runs)/2])
}

// execute runs a step that is not measured.
func execute(program string, args ...string) {
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		must(fmt.Errorf("%s %v: %w\n%s", program, args, err, out))
	}
}
