package numpy

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
)

// npyOf returns an .npy file whose values are those that encoding/binary writes for data.
func npyOf(descr string, shape []int, data any) []byte {
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	file, err := binary.Append(appendHeader(nil, descr, shape), order, data)
	if err != nil {
		panic(err)
	}
	return file
}

type member struct {
	name string
	npy  []byte
}

func npzOf(members ...member) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, m := range members {
		w, _ := archive.Create(m.name + ".npy")
		_, _ = w.Write(m.npy)
	}
	_ = archive.Close()
	return file.Bytes()
}

// readAll spells up to a thousand records of a file as JSON lines.
func readAll(file []byte, p plan.Plan) (lines []string, err error) {
	open := OpenArray
	if bytes.HasPrefix(file, []byte(ZipMagic)) {
		open = OpenArchive
	}
	contents, err := open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), p)
	if contents == nil {
		return nil, err
	}
	defer contents.Close() //nolint:errcheck // it was only read
	for row := new(source.Row); len(lines) < 1000; {
		if err := contents.Rows.Next(row); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return lines, err
		}
		var members []string
		for _, f := range row.Fields {
			name, _ := json.Marshal(string(f.Name))
			members = append(members, fmt.Sprintf("%s:%s", name, f.Value))
		}
		lines = append(lines, "{"+strings.Join(members, ",")+"}")
	}
	return lines, nil
}

var (
	twoBoards = npyOf("|u1", []int{2, 2, 2}, []uint8{1, 0, 3, 2, 0, 1, 3, 2})
	twoRows   = `{"board":[[1,0],[3,2]]} {"board":[[0,1],[3,2]]}`
	objects   = npyOf("|O", []int{2}, []byte("\x80\x03c"))
)

// cases has files, and their records or a part of their error.
var cases = map[string]struct {
	file       []byte
	boardField string
	want       string
}{
	"bytes":          {file: twoBoards, want: twoRows},
	"big-endian":     {file: npyOf(">i2", []int{2, 2, 2}, []int16{1, 0, 3, 2, 0, 1, 3, 2}), want: twoRows},
	"floats":         {file: npyOf("<f4", []int{2, 2, 2}, []float32{1, 0, 3, 2, 0, 1, 3, 2}), want: twoRows},
	"a channel":      {file: npyOf("|u1", []int{2, 1, 2, 2}, []uint8{1, 0, 3, 2, 0, 1, 3, 2}), want: twoRows},
	"a blank of -1":  {file: npyOf("|i1", []int{1, 4}, []int8{1, -1, 3, 2}), want: `{"board":[1,-1,3,2]}`},
	"a fraction":     {file: npyOf("<f8", []int{1, 4}, []float64{1.5, 0, 3, 2}), want: `{"board":[1.5,0,3,2]}`},
	"one grid":       {file: npyOf("|u1", []int{2, 4}, []uint8{1, 0, 3, 2, 4, 5, 6, 7}), want: `{"board":[[1,0,3,2],[4,5,6,7]]}`},
	"two flat":       {file: npyOf("|u1", []int{2, 4}, []uint8{1, 0, 3, 2, 0, 1, 3, 2}), want: `{"board":[1,0,3,2]} {"board":[0,1,3,2]}`},
	"one flat":       {file: npyOf("|u1", []int{4}, []uint8{1, 1, 3, 2}), want: `{"board":[1,1,3,2]}`},
	"digits":         {file: npyOf("<i8", []int{2}, []int64{103425786, 13425786}), want: `{"board":103425786} {"board":13425786}`},
	"strings":        {file: npyOf("<U5", []int{2}, []rune("1032\x000132\x00")), want: `{"board":"1032"} {"board":"0132"}`},
	"marble rows":    {file: npyOf("|S3", []int{2}, []byte("R.O###")), want: `{"board":["R.O","###"]}`},
	"marble bytes":   {file: npyOf("|u1", []int{1, 2, 3}, []byte("R.O###")), want: `{"board":["R.O","###"]}`},
	"no boards":      {file: npyOf("|u1", []int{0, 3, 3}, []byte{}), want: ""},
	"objects":        {file: objects, want: "pickled"},
	"complex":        {file: npyOf("<c8", []int{1}, int64(0)), want: "not of numbers"},
	"a false length": {file: npyOf("|u1", []int{1 << 40, 1 << 40, 3}, []byte{1}), want: "claims"},
	"endless rows":   {file: npyOf("|u1", []int{1 << 60, 0}, []byte{}), want: "claims"},
	"a false header": {file: []byte(Magic + "\x02\x00\xff\xff\xff\xff{}"), want: "damaged"},
	"two saves":      {file: slices.Concat(twoBoards, twoBoards), want: "more bytes follow"},
	"Fortran order": {
		file: bytes.Replace(npyOf("|u1", []int{2, 2, 2}, []uint8{1, 0, 3, 3, 0, 1, 2, 2}), []byte("False, 'shape': ("), []byte("True, 'shape': ( "), 1),
		want: twoRows,
	},
	"siblings": {
		file: npzOf(member{"id", npyOf("<i4", []int{2}, []int32{7, 8})}, member{"x", twoBoards}, member{"goal", npyOf("|u1", []int{2, 2}, []uint8{0, 1, 2, 3})},
			member{"max_moves", npyOf("<i8", nil, int64(5))}, member{"histogram", npyOf("|u1", []int{3}, []uint8{9, 9, 9})}),
		want: `{"id":7,"x":[[1,0],[3,2]],"goal":[[0,1],[2,3]],"max_moves":5} {"id":8,"x":[[0,1],[3,2]],"goal":[[0,1],[2,3]],"max_moves":5}`,
	},
	"two sets": {
		file: npzOf(member{"train", twoBoards}, member{"test", npyOf("|u1", []int{1, 4}, []uint8{1, 0, 3, 2})}),
		want: "both hold boards; --board-field",
	},
	"one of two sets": {
		file:       npzOf(member{"train", twoBoards}, member{"test", npyOf("|u1", []int{1, 4}, []uint8{1, 0, 3, 2})}, member{"notes", objects}),
		boardField: "test", want: `{"test":[1,0,3,2]}`,
	},
	"too few goals":  {file: npzOf(member{"board", twoBoards}, member{"targets", npyOf("|u1", []int{1, 4}, []uint8{1, 0, 3, 2})}), want: "a row for each board"},
	"ids of objects": {file: npzOf(member{"board", twoBoards}, member{"id", objects}), want: "pickled"},
	"cut short":      {file: npzOf(member{"board", twoBoards})[:100], want: "truncated"},
}

func TestReading(t *testing.T) {
	for name, c := range cases {
		lines, err := readAll(c.file, plan.Plan{BoardField: c.boardField})
		if got := strings.Join(lines, " "); err == nil && got != c.want || err != nil && (c.want == "" || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, c.want)
		}
	}
}

func TestAnArchiveThatClaimsTooMuchIsRefusedUnread(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "board.npy", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	_ = archive.Close()
	if _, err := readAll(file.Bytes(), plan.Plan{}); err == nil || !strings.Contains(err.Error(), "bomb") {
		t.Errorf("got %v", err)
	}
}

func written(t *testing.T, fields []Field, lines ...string) []string {
	t.Helper()
	var file bytes.Buffer
	w, err := NewWriter(&file, fields)
	for _, line := range lines {
		if err == nil {
			_, err = io.WriteString(w, line+"\n")
		}
	}
	if err == nil {
		err = w.Close()
	}
	if err == nil {
		lines, err = readAll(file.Bytes(), plan.Plan{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestFieldsBecomeArraysOfOneShape(t *testing.T) {
	for _, c := range []struct {
		role     Role
		in, want [2]string
	}{
		{Padded, [2]string{`3`, `null`}, [2]string{`3`, `-1`}},
		{Padded, [2]string{`[]`, `[2,5]`}, [2]string{`[-1,-1]`, `[2,5]`}},
		{Padded, [2]string{`[0.5,null]`, `[1]`}, [2]string{`[0.5,null]`, `[1,null]`}},
		{Padded, [2]string{`null`, `true`}, [2]string{`false`, `true`}},
		{Padded, [2]string{`"é😀"`, `[2]`}, [2]string{`"é😀"`, `"[2]"`}},
		{Exact, [2]string{`3`, `null`}, [2]string{`3`, `null`}},
		{Exact, [2]string{`9007199254740993`, `-1`}, [2]string{`9007199254740993`, `-1`}},
		{Exact, [2]string{`9007199254740993`, `null`}, [2]string{`"9007199254740993"`, `""`}},
		{Exact, [2]string{`[1]`, `[2,5]`}, [2]string{`"[1]"`, `"[2,5]"`}},
		{Exact, [2]string{`["a"]`, `["b\nc"]`}, [2]string{`["a"]`, `["b\nc"]`}},
		{Exact, [2]string{`{"a":1}`, `"b"`}, [2]string{`"{\"a\":1}"`, `"b"`}},
		{Boards, [2]string{`[["RO"]]`, `[[[1,0]],[[0,1]]]`}, [2]string{`[[[82,79]],[[0,0]]]`, `[[[1,0]],[[0,1]]]`}},
	} {
		row := func(value string) string { return `{"board":[[1,0],[3,2]],"x":` + value + "}" }
		got := written(t, []Field{{Name: "board", Role: Boards}, {Name: "x", Role: c.role}}, row(c.in[0]), row(c.in[1]))
		if !slices.Equal(got, []string{row(c.want[0]), row(c.want[1])}) {
			t.Errorf("%s became %s", c.in, got)
		}
	}
}

func TestValuesSurviveTheSpool(t *testing.T) {
	lines := make([]string, 1000)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"board":"1032","id":%d,"note":"%s"}`, i, strings.Repeat("x", maxWaiting/800))
	}
	if !slices.Equal(written(t, nil, lines...), lines) {
		t.Error("the rows differ")
	}
}

func FuzzReading(f *testing.F) {
	for _, c := range cases {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		// An archive's checksums would stop most changes, so the bytes are also tried as its member.
		for _, file := range [][]byte{file, npzOf(member{"x", twoBoards}, member{"y", file})} {
			lines, _ := readAll(file, plan.Plan{})
			for _, line := range lines {
				if !json.Valid([]byte(line)) {
					t.Fatalf("%q is not JSON", line)
				}
			}
		}
	})
}

func FuzzWriting(f *testing.F) {
	f.Add(`[[1,2],[]]`, `[["a"]]`, false)
	f.Add(`{"a":[1]}`, `1e400`, true)
	f.Fuzz(func(t *testing.T, first, second string, padded bool) {
		var lines []string
		for _, value := range []string{first, second} {
			var line bytes.Buffer
			if !json.Valid([]byte(value)) || len(value) > 50 || json.Compact(&line, []byte(`{"board":"1032","x":`+value+"}")) != nil {
				return
			}
			lines = append(lines, line.String())
		}
		if got := written(t, []Field{{Name: "x", Role: map[bool]Role{true: Padded}[padded]}}, lines...); len(got) != 2 {
			t.Errorf("%s became %s", lines, got)
		}
	})
}
