//go:build unix

package e2e

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// keepsLines checks that each line of a file is among those found now.
func keepsLines(t *testing.T, path string, found []string) {
	t.Helper()
	for line := range strings.SplitSeq(strings.TrimSpace(readFile(t, path)), "\n") {
		if !slices.Contains(found, line) {
			t.Errorf("the release had this, and it is gone or changed: %s", line)
		}
	}
}

func TestReleasedFlagsRemain(t *testing.T) {
	eachRecording(t, func(r release, dir string) {
		save(r.t, dir+"flags.txt", strings.Join(flagsOf(r.output), "\n")+"\n")
	}, func(t *testing.T, dir string) {
		t.Helper()
		keepsLines(t, dir+"flags.txt", flagsOf(func(args ...string) string { return output(t, "", args...) }))
	})
}

// flagsOf lists each command with each of its flags, as the help has them.
func flagsOf(output func(...string) string, command ...string) (lines []string) {
	help := output(append(command, "--help")...)
	for _, match := range regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)`).FindAllStringSubmatch(help, -1) {
		for _, name := range slices.DeleteFunc(match[1:], func(name string) bool { return name == "" }) {
			lines = append(lines, strings.Join(slices.Concat([]string{"fewest"}, command, []string{name}), " "))
		}
	}
	for _, list := range regexp.MustCompile(`(?s)Commands[ a-z]*:\n(.*?)\n\n`).FindAllStringSubmatch(help, -1) {
		for line := range strings.Lines(list[1]) {
			lines = append(lines, flagsOf(output, slices.Concat(command, strings.Fields(line)[:1])...)...)
		}
	}
	return lines
}

func TestReleasedGoNamesRemain(t *testing.T) {
	eachRecording(t, func(r release, dir string) {
		save(r.t, dir+"names.txt", strings.Join(exportsOf(r.t, releasedSource()), "\n")+"\n")
	}, func(t *testing.T, dir string) {
		t.Helper()
		keepsLines(t, dir+"names.txt", exportsOf(t, ".."))
	})
}

// exportsOf lists the exported names of a checkout's released packages, with their types.
func exportsOf(t *testing.T, checkout string) (lines []string) {
	t.Helper()
	const module = "github.com/fewest/fewest/"
	packages := []string{module + "local", module + "producer", module + "solver", module + "worker"}
	compiled, err := exec.Command("go", append([]string{"-C", checkout, "list", "-export", "-f", "{{.Export}}"}, packages...)...).Output()
	check(t, err)
	files := strings.Split(string(compiled), "\n")
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[slices.Index(packages, path)])
	})
	for _, path := range packages {
		pkg, err := loader.Import(path)
		check(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				lines = append(lines, declarationsOf(pkg.Name()+"."+name, object)...)
			}
		}
	}
	return lines
}

func declarationsOf(name string, object types.Object) (lines []string) {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s %s = %s", name, spellType(object.Type()), object.Val())}
	case *types.TypeName:
	default:
		return []string{name + " " + spellType(object.Type())}
	}
	switch shape := object.Type().Underlying().(type) {
	case *types.Struct:
		lines = append(lines, name+" struct")
		for field := range shape.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" "+spellType(field.Type()))
			}
		}
	case *types.Interface: // a further method would break those who implement it
		lines = append(lines, fmt.Sprintf("%s interface of %d", name, shape.NumMethods()))
	default:
		lines = append(lines, name+" "+spellType(shape))
	}
	for prefix, receiver := range map[string]types.Type{"": object.Type(), "*": types.NewPointer(object.Type())} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, prefix+name+"."+method.Obj().Name()+" "+spellType(method.Type()))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// spellType leaves out the names of a function's parameters, which callers do not depend on.
func spellType(t types.Type) string {
	if function, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var list []*types.Var
			for v := range tuple.Variables() {
				list = append(list, types.NewParam(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(list...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(function.Params()), unnamed(function.Results()), function.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}
