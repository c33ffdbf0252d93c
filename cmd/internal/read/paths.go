package read

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read/field"
)

const stdinPath = "-"

// StateEnding ends the name of the file that lies beside an unfinished output.
const StateEnding = ".resume"

// An input is a file to read.
type input struct {
	path string
	// name is the id of its board, if it turns out to be one without an id.
	name string
	size int64
	// pipe is set if the size is unknown and a read may wait.
	pipe bool
}

// expand lists the files that the paths stand for.
func (s *settings) expand(paths []string) ([]input, error) {
	if len(paths) == 0 {
		paths = []string{stdinPath}
	}
	var inputs []input
	for _, path := range paths {
		found, err := s.expandOne(path)
		if err != nil {
			return nil, fileError(path, err)
		}
		inputs = append(inputs, found...)
	}
	if len(paths) == 1 && inputs[0].path == paths[0] {
		inputs[0].name = "" // a lone board needs no telling apart
	}
	return inputs, nil
}

func (s *settings) expandOne(path string) ([]input, error) {
	if path == stdinPath {
		return s.stdin()
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []input{{path, filepath.Base(path), info.Size(), !info.Mode().IsRegular()}}, nil
	}
	inputs, err := s.walk(path, "")
	if err == nil && len(inputs) == 0 {
		err = errors.New("the folder holds no files to read")
	}
	return inputs, err
}

func (s *settings) stdin() ([]input, error) {
	if s.Stdin == nil {
		return nil, errors.New("there is none")
	}
	in := input{path: stdinPath, pipe: true}
	switch stdin := s.Stdin.(type) {
	case *os.File:
		if info, err := stdin.Stat(); err == nil && info.Mode().IsRegular() {
			in.size, in.pipe = info.Size(), false
		}
	case *strings.Reader: // all at hand
		in.size, in.pipe = int64(stdin.Len()), false
	}
	return []input{in}, nil
}

// walk lists the files under a folder in natural order, named from prefix on.
func (s *settings) walk(folder, prefix string) (inputs []input, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fileError(folder, err)
	}
	for _, entry := range field.SortedNaturally(entries, fs.DirEntry.Name) {
		path, name := filepath.Join(folder, entry.Name()), prefix+entry.Name()
		switch info, err := os.Stat(path); {
		case strings.HasPrefix(entry.Name(), "."):
		case err != nil:
			return nil, fileError(path, err)
		case entry.IsDir():
			found, err := s.walk(path, name+"/")
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, found...)
		case !info.Mode().IsRegular() || isPaperwork(entry.Name()) || isUnfinishedOutput(path):
			s.Log.Info().Str("file", path).Msg("passing over a file that is not data")
		default:
			inputs = append(inputs, input{path: path, name: name, size: info.Size()})
		}
	}
	return inputs, nil
}

// isPaperwork reports whether a file is one that comes with a data set.
func isPaperwork(name string) bool {
	name = strings.ToLower(name)
	stem, _, _ := strings.Cut(name, ".")
	return filepath.Ext(name) == ".md" || slices.Contains([]string{"readme", "license", "licence", "_success"}, stem)
}

// isUnfinishedOutput lets a run be resumed whose output lies among its inputs.
func isUnfinishedOutput(path string) bool {
	_, err := os.Stat(strings.TrimSuffix(path, StateEnding) + StateEnding)
	return err == nil
}

// fileError blames a file, once.
func fileError(path string, err error) error {
	if _, blamed := errors.AsType[*InputError](err); blamed {
		return err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		err = pathErr.Err
	}
	return &InputError{File: path, Err: err}
}
