//go:build unix

// Command bench prints one table of ratios. The two sides of each are whole
// processes, file to file, run in turn; a figure is the median of several runs.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// A bench is one run of the benchmark.
type bench struct {
	dir    string // for programs, inputs, outputs and tables
	shared string // the C++ baselines and the oracle; it may be absent
	other  string // another binary of fewest to compare with, or ""
	runs   int
}

func main() {
	log.SetFlags(0)
	if len(os.Args) == 3 && roles[os.Args[1]] != nil {
		must(roles[os.Args[1]](context.Background(), os.Args[2]))
		return
	}
	cache, _ := os.UserCacheDir() // without one, the folder is made here
	var b bench
	flag.StringVar(&b.dir, "dir", filepath.Join(cache, "fewest-bench"), "`folder` for about 3 GB of inputs and tables, which are kept")
	flag.StringVar(&b.shared, "shared", "../shared", "`folder` that has reference/ and oracle/")
	flag.StringVar(&b.other, "against", "", "`path` of another fewest, for the cases against and marbles to compare with")
	flag.IntVar(&b.runs, "runs", 5, "runs of each side")
	only := flag.String("only", "", "`regexp` of the cases to run")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	must(err)
	b.dir, err = filepath.Abs(b.dir)
	must(err)
	must(os.MkdirAll(b.dir, 0o750))
	execute("go", "build", "-o", b.path("fewest"), "./cmd/fewest")

	var table []string
	for _, c := range cases {
		if wanted.MatchString(c.name) {
			log.Println("measuring", c.name)
			for _, r := range c.measure(&b) {
				table = append(table, fmt.Sprintf("| %s | %s | %s |", r.what, r.figure, r.from))
			}
		}
	}
	fmt.Printf("\nMedians of %d runs on %d cores:\n\n| Measure | Result | From |\n|---|---|---|\n%s\n",
		b.runs, runtime.NumCPU(), strings.Join(table, "\n"))
}

// must ends the program on an error: a benchmark has no use for half a result.
func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }
