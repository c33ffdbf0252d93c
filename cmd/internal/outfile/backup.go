package outfile

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// maxBackup bounds a backup's file, and so the memory that reading it takes. It is a few hundred thousand answers.
const maxBackup = 32 << 20

// A Backup is a producer.Backup in a hidden file beside an unfinished output. It has
// a JSON line for each answer. Losing it costs only time, so its faults are not reported.
type Backup struct {
	path  string
	found map[string]solver.Result // what the file held when it was opened
	file  *os.File                 // nil until the first Save
	size  int
}

type savedAnswer struct {
	// Key is a hash of the instance and its options.
	Key    string        `json:"key"`
	Result solver.Result `json:"result"`
}

func keyOf(in *solver.Instance) string {
	options := in.Options()
	options.KnownBound = 0           // which changes no answer
	text, _ := json.Marshal(options) // they are flags and numbers
	return fmt.Sprintf("%x", xxh3.Hash128(appendRecord(text, &producer.Row{Instance: *in}, nil)).Bytes())
}

func openBackup(path string) *Backup {
	b := &Backup{path: path, found: map[string]solver.Result{}}
	file, err := os.Open(path)
	if err != nil {
		return b
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); b.size += len(lines.Bytes()) {
		var saved savedAnswer
		if json.Unmarshal(lines.Bytes(), &saved) == nil { // a kill may have cut a line short
			b.found[saved.Key] = saved.Result
		}
	}
	return b
}

// Find implements producer.Backup.
func (b *Backup) Find(in *solver.Instance) (result solver.Result, found bool) {
	if len(b.found) > 0 {
		result, found = b.found[keyOf(in)]
	}
	return result, found
}

// Save implements producer.Backup.
func (b *Backup) Save(in *solver.Instance, result solver.Result) {
	if b.file == nil {
		b.file, _ = os.OpenFile(b.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666) // writes to a nil file fail
	}
	if b.size > maxBackup { // by now the output has most of its answers
		b.size, _ = 0, os.Truncate(b.path, 0)
	}
	line, _ := json.Marshal(savedAnswer{keyOf(in), result}) // a Result always marshals
	n, _ := b.file.Write(append([]byte("\n"), line...))
	b.size += n
}

// close removes the file if the output is finished.
func (b *Backup) close(finished bool) {
	_ = closeSynced(b.file)
	if finished {
		_ = removeAll(b.path)
	}
}
