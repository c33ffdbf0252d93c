package outfile

import (
	"bufio"
	"bytes"
	"os"
	"regexp"
)

// A replay resumes a file that has no journal, as a finished one has not. The
// only way to know that it is this run's is to solve again and compare. Past
// the file's end, it appends.
type replay struct {
	file   *os.File
	format format
	held   *bufio.Scanner
}

func openReplay(config Config) (*File, error) {
	file, err := os.OpenFile(config.Path, os.O_RDWR, 0)
	if err != nil {
		return nil, RefusalError{err}
	}
	r := &replay{file: file, format: format(config.Format), held: format(config.Format).scanner(file)}
	return &File{writer: r, file: file, replay: r}, nil
}

func (r *replay) Write(p []byte) (int, error) {
	rest := p
	for row := range r.format.rows(p) {
		if !r.held.Scan() {
			break
		}
		switch held := r.held.Bytes(); {
		case bytes.HasPrefix(row, held):
			rest = rest[len(held):]
		case r.format.whole(held) && (excuses(held, row) || excuses(row, held)):
			rest = rest[len(row):]
		default:
			return 0, r.differs()
		}
	}
	if err := r.held.Err(); err != nil {
		return 0, err
	}
	n, err := r.file.Write(rest)
	return len(p) - len(rest) + n, err
}

// unproved matches the statuses that depend on the run.
var unproved = regexp.MustCompile(`[",](gave_up|failed)[",]`)

// excuses reports whether a row has such a status, and agrees with another up to there.
func excuses(row, other []byte) bool {
	at := unproved.FindIndex(row)
	return at != nil && bytes.HasPrefix(other, row[:at[0]])
}

// finish checks that the file has no more than the run wrote.
func (r *replay) finish() error {
	if r.held.Scan() {
		return r.differs()
	}
	return r.held.Err()
}

func (r *replay) differs() error {
	return refuse("%s holds the results of another input or other options; give --force to replace it", r.file.Name())
}
