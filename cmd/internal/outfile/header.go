package outfile

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/zeebo/xxh3"
)

// journalVersion is that of the journals that this release starts.
const journalVersion = 2

// A header is a journal's first line.
type header struct {
	Version int               `json:"version"`
	Options map[string]string `json:"options"`
	// Digest is of the inputs' sizes and ends, or empty if one of them is a pipe.
	Digest string `json:"digest"`
}

// header returns that of this run in a version of the format.
func (c Config) header(version int) (header, error) {
	h, hash := header{Version: version, Options: c.Options}, xxh3.New()
	for _, input := range c.Inputs {
		info, err := c.stat(input)
		if err != nil {
			return h, RefusalError{err}
		}
		if input == "-" || !info.Mode().IsRegular() {
			return h, nil
		}
		if err := copyFrom(hash, input, max(info.Size()-h.digestedTail(), 0)); err != nil {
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

// A foundJournal is one that an earlier run with the same options wrote. It is zero if there is none.
type foundJournal struct {
	header
	path      string
	entriesAt int64
	// unfinished is set if it marks its file as unfinished.
	unfinished bool
}

// findJournal returns the journal of an output. That of an unfinished one must be this run's.
// That of a finished one only saves work, so it is passed over if it is another run's.
func (c Config) findJournal(p paths) (foundJournal, error) {
	if hasBytes(p.journal) { // an empty one is of a run that was killed before its first row
		return c.readJournal(p.journal, true)
	}
	if journal, err := c.readJournal(p.finishedJournal, false); err == nil {
		return journal, nil
	}
	return foundJournal{}, nil
}

func readHeader(path string) (foundJournal, error) {
	found := foundJournal{path: path}
	file, err := os.Open(path)
	if err != nil {
		return found, RefusalError{err}
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n') // a part of a line is refused as damaged
	found.entriesAt = int64(len(line))
	switch err := json.Unmarshal(line, &found.header); {
	case found.Version > journalVersion:
		return found, refuse("%s has version %d, and this release of fewest knows only up to %d", path, found.Version, journalVersion)
	case err != nil || found.Version < 1:
		return found, refuse("%s is damaged; %s", path, forceAdvice)
	}
	return found, nil
}

// readJournal reads a journal's header, and refuses it if it is another run's.
func (c Config) readJournal(path string, unfinished bool) (foundJournal, error) {
	found, err := readHeader(path)
	if err != nil {
		return found, err
	}
	found.unfinished = unfinished
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		// An option that a later release added is missing, and counts as not given.
		if stored := found.option(name, c.Options[name]); stored != c.Options[name] {
			return found, refuse("%s was begun with --%s %q, not %q; %s", c.Path, name, stored, c.Options[name], forceAdvice)
		}
	}
	if !unfinished && found.entrySize() == entrySize {
		return found, nil // records may be added to the input of a finished file
	}
	switch want, err := c.header(found.Version); {
	case err != nil || found.Digest == want.Digest:
		return found, err
	case found.Digest == "" || want.Digest == "":
		return found, refuse("%s was begun with its input given another way: once by name, once through a pipe; %s", c.Path, forceAdvice)
	}
	return found, refuse("the input differs from the one that %s was begun with; %s", c.Path, forceAdvice)
}
