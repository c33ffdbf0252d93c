package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestShowLeavesNoFileOfAPictureThatItRefuses(t *testing.T) {
	t.Parallel()
	const side, stairs = 128, 40 // two tilts each
	rows := make([][]byte, side)
	for i := range rows {
		rows[i] = bytes.Repeat([]byte("#"), side)
	}
	for i := range stairs {
		copy(rows[i][i:], "..")
	}
	rows[0][0], rows[stairs][stairs] = 'R', 'O'
	path := filepath.Join(t.TempDir(), "stairs.png")
	got := run(t, "", "show", string(bytes.Join(rows, []byte("/"))), "-o", path)
	if _, err := os.Stat(path); !os.IsNotExist(err) || got.status == 0 || !strings.Contains(got.stderr, "draw it as SVG") {
		t.Errorf("it gave %+v, and the file %v", got, err)
	}
}
