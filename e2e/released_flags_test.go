//go:build unix

package e2e

import (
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
