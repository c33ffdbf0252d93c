package outfile

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"os"
	"runtime"

	"github.com/fewest/fewest/solver"
)

// A replay goes over a file that no journal vouches for, as none does for a
// finished one. The only way to know that it is this run's is to make its rows
// again and compare. Rows may differ only in that one of the two is unproved.
type replay struct {
	path   string
	held   *bufio.Scanner
	parser rowParser
	// out takes what comes after the file's end, and in a retry every row.
	out   io.Writer
	retry bool
	// overruled counts by status the rows that the file has in the end, less those that the run made.
	overruled map[solver.Status]int64
	pending   []byte
}

func newReplay(config Config, held io.Reader, out io.Writer) *replay {
	f := format(config.Format)
	return &replay{
		path: config.Path, held: f.scanner(held), parser: rowParser{format: f},
		out: out, retry: config.Retry, overruled: map[solver.Status]int64{},
	}
}

func openReplay(config Config) (*File, error) {
	file, err := os.OpenFile(config.Path, os.O_RDWR, 0)
	if err != nil {
		return nil, RefusalError{err}
	}
	r := newReplay(config, file, file)
	return &File{writer: r, file: file, replay: r}, nil
}

// openRetry writes a new file, which takes the place of the old once it is whole.
func openRetry(config Config) (*File, error) {
	if line := firstLine(journalPath(config.Path)); len(line) > 0 {
		if _, err := config.checkHeader(line); err != nil {
			return nil, err
		}
	}
	var opened File
	defer opened.closeInputs()
	if runtime.GOOS != "windows" { // there an open file cannot be replaced anyway
		held, err := lockFor(config.Path, config.Path)
		if err != nil {
			return nil, err
		}
		opened.inputs = append(opened.inputs, held)
	}
	old, err := os.Open(config.Path)
	if err != nil {
		return nil, RefusalError{err}
	}
	opened.inputs = append(opened.inputs, old)
	f, err := createWhole(config.Path)
	if err != nil {
		return nil, err
	}
	if info, err := old.Stat(); err == nil {
		_ = f.file.Chmod(info.Mode()) // not every file system has modes
	}
	// The run's source reads the rows once, and ahead of the replay.
	f.Earlier = newHeldRows(io.NewSectionReader(old, 0, math.MaxInt64), format(config.Format))
	f.replay = newReplay(config, io.NewSectionReader(old, 0, math.MaxInt64), f.file)
	f.writer, f.inputs, opened.inputs = f.replay, opened.inputs, nil
	return f, nil
}

// firstLine returns nothing if there is no such file.
func firstLine(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n') // a part of a line is refused as damaged
	return line
}

func (r *replay) Write(p []byte) (int, error) {
	rest := p
	r.pending = r.pending[:0]
	for row := range r.parser.format.rows(p) {
		if !r.held.Scan() {
			break
		}
		held := r.held.Bytes()
		r.parser.takeHeader(row)
		winner, same := r.choose(held, row)
		switch {
		case !same:
			return 0, r.differs()
		case r.retry:
			r.pending = append(r.pending, winner...)
		default:
			r.pending = append(r.pending, winner[len(held):]...) // the end of a row that was cut short
		}
		rest = rest[len(row):]
	}
	if err := r.held.Err(); err != nil {
		return 0, err
	}
	r.pending = append(r.pending, rest...)
	if _, err := r.out.Write(r.pending); err != nil {
		return 0, err
	}
	return len(p), nil
}

// choose returns the row that the file is to have, or false if the two are not of the same run.
func (r *replay) choose(held, made []byte) (winner []byte, same bool) {
	if bytes.HasPrefix(made, held) {
		return made, true
	}
	before, now := r.parser.parse(held), r.parser.parse(made)
	sameRow := before.Unproved() && agreeUpTo(held, made, before.Status) || now.Unproved() && agreeUpTo(made, held, now.Status)
	if !r.parser.format.whole(held) || before.Status == 0 || !sameRow {
		return nil, false
	}
	if r.retry && before.Unproved() {
		return made, true
	}
	r.overruled[before.Status]++
	r.overruled[now.Status]--
	return held, true
}

// agreeUpTo reports whether two rows agree up to where the first names its status.
func agreeUpTo(row, other []byte, status solver.Status) bool {
	return bytes.HasPrefix(other, row[:max(bytes.Index(row, []byte(status.String())), 0)])
}

// finish checks that the file has no more than the run wrote.
func (r *replay) finish() error {
	if r.held.Scan() {
		return r.differs()
	}
	return r.held.Err()
}

func (r *replay) differs() error {
	return refuse("%s holds the results of another input or other options; give --force to replace it", r.path)
}
