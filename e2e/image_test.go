package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// .dockerignore lists what goes in, so a new top-level package breaks the image's build.
func TestTheImageGetsEveryPackageOfTheBinary(t *testing.T) {
	t.Parallel()
	ignore, err := os.ReadFile("../.dockerignore")
	check(t, err)
	packages, err := exec.Command("go", "list", "-deps", "../cmd/fewest").Output()
	check(t, err)
	for path := range strings.FieldsSeq(string(packages)) {
		rest, ours := strings.CutPrefix(path, "github.com/fewest/fewest/")
		if folder, _, _ := strings.Cut(rest, "/"); ours && !strings.Contains(string(ignore), "\n!"+folder+"\n") {
			t.Errorf(".dockerignore leaves out %s", rest)
		}
	}
}
