package read

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/internal/lazy"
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
	if goal, err := os.Stat(s.GoalFile); err == nil && len(inputs) > 1 {
		inputs = slices.DeleteFunc(inputs, func(in input) bool {
			info, err := os.Stat(in.path)
			return err == nil && os.SameFile(info, goal) && !slices.Contains(paths, in.path)
		})
	}
	if len(inputs) == 0 {
		return nil, &InputError{Err: errors.New("there is no file to read but the goal's")}
	} else if len(paths) == 1 && inputs[0].path == paths[0] {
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
	case interface{ Len() int }: // all at hand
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
		case !entry.IsDir() && !info.Mode().IsRegular(), isSideFile(path), isUnfinishedOutput(path):
			s.Log.Info().Str("file", path).Msg("passing over a file that is not data")
		case entry.IsDir():
			found, err := s.walk(path, name+"/")
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, found...)
		default:
			inputs = append(inputs, input{path: path, name: name, size: info.Size()})
		}
	}
	return inputs, nil
}

// sideFile matches what comes with a data set: all that Spark and Hadoop start with an underscore,
// the descriptions that Hugging Face writes, and papers, pictures and programs.
var sideFile = lazy.Regexp(`(?i)^(_.*|(readme|licen[cs]e|copying|citation|changelog)(\..*)?|dataset_(infos?|dict)\.json|` +
	`.*\.(md|rst|pdf|png|jpe?g|gif|svg|py|ipynb|sh|ya?ml|toml|lock|crc))$`)

func isSideFile(path string) bool {
	folder, name := filepath.Split(path)
	if name == "state.json" { // which is Hugging Face's only beside its description
		_, err := os.Stat(folder + "dataset_info.json")
		return err == nil
	}
	return sideFile().MatchString(name)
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
