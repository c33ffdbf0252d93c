package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// timeRun returns how long a run that must succeed takes.
func timeRun(b *testing.B, args ...string) time.Duration {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), binary, args...)
	cmd.Env = environment
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("fewest %v: %v", args, err)
	}
	return time.Since(start)
}

// BenchmarkGrade compares grading 100,000 3x3 answers with solving their boards.
// Under the wrong notation every answer fails, and is replayed both ways.
func BenchmarkGrade(b *testing.B) {
	answers := filepath.Join(b.TempDir(), "answers.jsonl")
	timeRun(b, "gen", "puzzle", "--count", "100000", "-o", answers)
	for name, notation := range map[string]string{"right": "blank", "failing": "tile"} {
		b.Run(name, func(b *testing.B) {
			var solving, grading time.Duration
			for b.Loop() {
				solving += timeRun(b, "solve", answers)
				grading += timeRun(b, "grade", answers, "--moves-field", "moves", "--notation", notation)
			}
			b.ReportMetric(float64(grading)/float64(solving), "grade/solve")
		})
	}
}

// BenchmarkGen makes 10,000 4x4 boards of lengths 20 to 40, with no tables to start from.
func BenchmarkGen(b *testing.B) {
	for b.Loop() {
		timeRun(b, "gen", "puzzle", "--shape", "4x4", "--length", "20-40", "--count", "10000", "--cache-dir", b.TempDir())
	}
}
