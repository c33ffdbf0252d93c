//go:build unix

package cache

import (
	"os"

	"golang.org/x/sys/unix"
)

func openToMap(path string) (*os.File, error) { return os.Open(path) }

func stampOf(file *os.File) (stamp, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return stamp{size: stat.Size, modified: stat.Mtim.Nano(), changed: stat.Ctim.Nano()}, err
}
