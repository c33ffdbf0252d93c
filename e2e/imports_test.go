package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the top of the tree as docs/architecture.md does, from the ground up.
var layers = [][]string{
	{"internal/host"}, {"solver", "connect"}, {"internal"}, {"producer", "worker", "grading", "parse"}, {"local"}, {"cmd"},
}

// placeOf returns the layer of a package, and the folder by which that lists it.
func placeOf(path string) (layer int, folder string) {
	for layer, folders := range layers {
		if i := slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }); i >= 0 {
			return layer, folders[i]
		}
	}
	return len(layers), path
}

func TestEveryImportRunsDownTheLayers(t *testing.T) {
	const module = "github.com/fewest/fewest/"
	listing, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../cmd/fewest", "../parse").Output()
	check(t, err)
	checked := 0
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from, ours := strings.CutPrefix(paths[0], module)
		for _, path := range paths[1:] {
			to, oursToo := strings.CutPrefix(path, module)
			if !ours || !oursToo {
				continue
			}
			checked++
			fromLayer, fromFolder := placeOf(from)
			if toLayer, toFolder := placeOf(to); fromLayer == len(layers) || toLayer >= fromLayer && toFolder != fromFolder {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
	if checked == 0 {
		t.Error("go list showed no import")
	}
}
