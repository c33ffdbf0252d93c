package cache

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// openToMap shuts writers out for as long as the file is open, because Windows
// lets a program set every time of a file back.
func openToMap(path string) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, windows.FILE_SHARE_READ, nil,
		windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}

// stampOf has nothing to tell, since nobody can write to the file.
func stampOf(*os.File) (stamp, error) { return stamp{}, nil }
