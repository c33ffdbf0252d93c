package outfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// journalVersion is that of the journals that this release starts. Version 1 digests
// its inputs whole, which takes a second pass over them, and hashes only a pipe's records.
const journalVersion = 2

// digestedTail is how much of the end of each input a digest covers. The journal's
// entries vouch for every record that has a row, so the digest has no part in the
// output being right. It tells of an input that has changed beyond those.
const digestedTail = 1 << 20

// A header is a journal's first line.
type header struct {
	Version int               `json:"version"`
	Options map[string]string `json:"options"`
	// Digest is of the inputs' sizes and ends, or empty if one of them is a pipe.
	Digest string `json:"digest"`
}

// header returns that of this run in a version of the format.
func (c Config) header(version int) (header, error) {
	h, hash, tail := header{Version: version, Options: c.Options}, xxh3.New(), int64(digestedTail)
	if version == 1 {
		tail = math.MaxInt64
	}
	for _, input := range c.Inputs {
		info, err := c.stat(input)
		if err != nil {
			return h, RefusalError{err}
		}
		if input == "-" || !info.Mode().IsRegular() {
			return h, nil
		}
		if err := copyFrom(hash, input, max(info.Size()-tail, 0)); err != nil {
			return h, RefusalError{err}
		}
		fmt.Fprintf(hash, "\n%d\n", info.Size())
	}
	h.Digest = fmt.Sprintf("%x", hash.Sum128().Bytes())
	return h, nil
}

// copyFrom copies a file from an offset on.
func copyFrom(w io.Writer, path string, offset int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, io.NewSectionReader(file, offset, math.MaxInt64))
	return errors.Join(err, file.Close())
}

// checkHeader reads a journal's first line, and refuses it if it is another run's.
func (c Config) checkHeader(line []byte) (header, error) {
	var found header
	switch err := json.Unmarshal(line, &found); {
	case found.Version > journalVersion:
		return found, refuse("%s has version %d, and this release of fewest knows only up to %d", journalPath(c.Path), found.Version, journalVersion)
	case err != nil || found.Version < 1:
		return found, refuse("%s is damaged; %s", journalPath(c.Path), forceAdvice)
	}
	// Some journals describe the first rows' own goals too: "from field goal, else last".
	if own, described := strings.CutPrefix(found.Options["goal"], "from field "); described {
		_, fallback, _ := strings.Cut(own, ", else ")
		found.Options["goal"] = cmp.Or(fallback, c.Options["goal"])
	}
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		// An option that a later release added is missing, and counts as not given.
		if found.Options[name] != c.Options[name] {
			return found, refuse("%s was begun with --%s %q, not %q; %s", c.Path, name, found.Options[name], c.Options[name], forceAdvice)
		}
	}
	switch want, err := c.header(found.Version); {
	case err != nil || found.Digest == want.Digest:
		return found, err
	case found.Digest == "" || want.Digest == "":
		return found, refuse("%s was begun with its input given another way: once by name, once through a pipe; %s", c.Path, forceAdvice)
	}
	return found, refuse("the input differs from the one that %s was begun with; %s", c.Path, forceAdvice)
}
