package read_test

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"testing/synctest"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
)

func TestFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"p10.txt":                  {Data: []byte("3\n0 1 3\n4 2 5\n7 8 6\n")},
		"p2.txt":                   {Data: []byte("103425786")},
		"P3.json":                  {Data: []byte(`{"id":"own","board":"103425786"}`)},
		"empty.txt":                {},
		"more/1.csv.gz":            {Data: []byte(gzipped("board\n103425786\n013425786\n"))},
		"more/2.txt":               {Data: []byte("#######\n#O..BR#\n#######\n")},
		"README.md":                {Data: []byte("Some boards.")},
		"_SUCCESS":                 {},
		"_temporary/0/part-1.json": {Data: []byte(`{"board":"103425786"}`)},
		"more/dataset_info.json":   {Data: []byte(`{"features":{}}`)},
		"more/state.json":          {Data: []byte(`{"_split":"train"}`)},
		"load.py":                  {Data: []byte("import datasets")},
		"state.json":               {Data: []byte(`{"board":"013425786"}`)},
		".hidden":                  {Data: []byte("no board")},
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, readAll(read.Options{}, dir), a, b, "more/2.txt="+n, "p2.txt="+a, "own="+a, "p10.txt="+b, "state.json="+b)
	expect(t, readAll(read.Options{}, dir+"/p10.txt", dir+"/p2.txt"), "p10.txt="+b, "p2.txt="+a)
	expect(t, readAll(read.Options{}, dir+"/p2.txt", dir+"/missing"), "error: …")
	expect(t, readAll(read.Options{}, t.TempDir()), "error: the folder holds no files to read")
}

// Each piece is typed only once the record before it has been read, so a reader
// that waits for more than a record never ends.
func TestRecordsComeAsTheyAreTyped(t *testing.T) {
	t.Parallel()
	for name, pieces := range map[string][]string{
		"JSON Lines":      {`{"board":"103425786"}` + "\n", a, "{\n", "!2 …", `{"board":"013425786"}` + "\r", b},
		"another field":   {`{"state":"103425786"}` + "\n", a, `{"state":"013425786"}` + "\n", b},
		"a bad first row": {`{"board":"1"` + "}}\n", "!1 …", `{"board":"013425786"}` + "\n", b},
		"a bad board":     {`{"board":[[1,1],[2,3]]}` + "\n", "!1 …", `{"board":"013425786"}` + "\n", b},
		"arrays":          {"[1,0,3,4,2,5,7,8,6]\n", a, "[[1,0],[3,2]]\n", "1 0/3 2"},
		"a JSON array":    {"[\n" + `{"board":"103425786"}`, a, ",\n" + `{"board":"013425786"}`, b},
		"CSV":             {"id,board\nx,103425786\n", "x=" + a, "y,013425786\n", "y=" + b},
		"cells":           {"1,0,3,4,2,5,7,8,6\n", a, "0,1,3,4,2,5,7,8,6\n", b},
		"lines":           {"103425786\n", a, "0 1 3 4 2 5 7 8 6\n", b},
		"a bad line":      {"103425788\n", "!1 …", "013425786\n", b},
		"grids":           {"1 0 3\n4 2 5\n7 8 6\n\n", a, "1 1 1\n1 1 1\n1 1 1\n\n", "!5 …", "0 1 3\r\n4 2 5\r\n7 8 6\r\n\r\n", b},
		"a large grid":    {"1 2 3 4\n5 6 7 8\n9 10 0 11\n13 14 15 12\n\n", d, "3\n1 0 3\n4 2 5\n7 8 6\n", a},
		"a sized grid":    {"3\n1 0 3\n4 2 5\n7 8 6\n", a},
		"marbles":         {"2\n3 7\n#######\n#O..BR#\n#######\n", n, "5 5\n#####\n#..B#\n#.#.#\n#RO.#\n#####\n", m},
		"levels":          {"; 0\n#####\n#@$.#\n#####\n\n", "0=#####/#@$.#/#####"},
		"no sizes":        {"#######\n#O..BR#\n#######\n\n", n},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) { typeIn(t, read.Options{}, pieces) })
		})
	}
}

// typeIn runs in a bubble, where a reader that waits for good is a deadlock.
func typeIn(t *testing.T, o read.Options, pieces []string) {
	t.Helper()
	in, keyboard := io.Pipe()
	defer keyboard.Close()
	go io.WriteString(keyboard, pieces[0]) //nolint:errcheck // a failed write shows as a wrong record
	o.Stdin = in
	r, err := read.Open(nil, o)
	for rec := new(producer.Row); err == nil && len(pieces) > 0; {
		err = r.Read(rec)
		expect(t, []string{describe(rec)}, pieces[1])
		pieces = pieces[2:]
		if len(pieces) > 0 {
			go io.WriteString(keyboard, pieces[0]) //nolint:errcheck // as above
		}
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestALargerBoardAfterTheSample(t *testing.T) {
	t.Parallel()
	rows := strings.Repeat("p,1,0,3,4,2,5,7,8,6,easy\n", 150) + "q,1,2,3,4,5,6,7,8,9,10,0,11,13,14,15,12,hard"
	for _, delimiter := range []string{",", " "} {
		expect(t, readText(strings.ReplaceAll(rows, ",", delimiter))[149:], "p="+a, "q="+d)
	}
}

// Some of these shapes have rows that pass for flat boards, and some have more cells than a byte can number.
func TestALoneBoardOfAnySizeUnderAnUnusualName(t *testing.T) {
	t.Parallel()
	for side := 4; side <= 128; side++ {
		rows := slices.Repeat([]string{strings.Repeat("#", side)}, side)
		rows[1] = "#RO" + rows[1][3:]
		expect(t, readText(`{"n":1,"lvl":["`+strings.Join(rows, `","`)+`"]}`), strings.Join(rows, "/"))
	}
	const rows = `["#########","#RO######","#########"]`
	expect(t, readText(`{"lvl":`+rows+`,"more":["103425786","x","y"]}`), "error: …so does a list beside it…")
}

func TestEncodings(t *testing.T) {
	t.Parallel()
	const refused = "error: line 2: …--encoding…"
	for _, test := range []struct{ id, label, want string }{
		{"Caf\xe9 \x80", "", refused},
		{"Caf\xe9 \x80", "latin1", "Café €=" + a},
		{"\xc6\xdb\xc1\xf1", "", refused},
		{"\xc6\xdb\xc1\xf1", "EUC-KR", "퍼즐=" + a},
		{"\x95\x5c", "sjis", "表=" + a}, // whose second byte is a backslash
		{"\xe9", "utf-8", "\ufffd=" + a},
		{"x", "klingon", `error: --encoding "klingon"…`},
	} {
		expect(t, readAll(read.Options{Plan: read.Plan{Encoding: test.label}}, save(t, "id;board\n"+test.id+";103425786\n")), test.want)
	}
	expect(t, readText("# Caf\xe9\n103425786\n"), "error: line 1: …--encoding…")
	unmarked := save(t, wide("103425786\n", 0)[2:])
	expect(t, readAll(read.Options{}, unmarked), "error: line 1: …--encoding…")
	expect(t, readAll(read.Options{Plan: read.Plan{Encoding: "utf-16le"}}, unmarked), a)
	expect(t, readAll(read.Options{Plan: read.Plan{Encoding: "gbk"}}, save(t, "\ufeffid,board\né,103425786")), "é="+a)
	expect(t, readText("id,board\n1,103425786\n2,103425786,\xe2\x82"), "error: line 3: …--encoding…")
	late := readText("id,board\n" + strings.Repeat("é,103425786\n", 9000) + "\xe9,103425786\n")
	expect(t, late[8999:], "é="+a, "error: line 9002: …--encoding…")
}

func TestPaddedGzip(t *testing.T) {
	t.Parallel()
	for _, n := range []int{1, 9, 10, 100_000} {
		zeros := strings.Repeat("\x00", n)
		expect(t, readText(gzipped("103425786\n")+zeros+gzipped("013425786\n")+zeros), a, b)
		expect(t, readText(gzipped("103425786\n")+zeros+"some other bytes"), a, "error: cannot unpack…")
	}
}

func TestTruncatedArchives(t *testing.T) {
	t.Parallel()
	text := strings.Repeat(`{"board":"103425786"}`+"\n", 3)
	for name, archive := range map[string]string{"gzip": gzipped(text), "zstd": zstded(text)} {
		for cut := 4; cut < len(archive); cut++ {
			got := readAll(read.Options{Stdin: strings.NewReader(archive[:cut])})
			expect(t, got[max(len(got)-1, 0):], "error: the "+name+" data is truncated")
		}
	}
}

func TestOtherKindsOfFile(t *testing.T) {
	t.Parallel()
	for content, advice := range map[string]string{
		"\x80\x04\x95\x10\x00":           "pickle…to_json",
		gzipped("\x80\x05\x95\x10\x00"):  "pickle…to_json",
		"PK\x03\x04\x14\x00":             "archive…truncated",
		"\xd0\xcf\x11\xe0\xa1\xb1":       "workbook…CSV",
		"\x93NUMPY\x01\x00":              "NumPy…cut short",
		"version https://git-lfs.github": "LFS…pull",
		"\x7fELF\x02\x01\x01\x00\x00":    "binary",
	} {
		expect(t, readAll(read.Options{}, save(t, content)), "error: …"+advice+"…")
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	const good, tooLong = `{"board":"103425786"}`, " the record is larger than 16 MiB"
	long := strings.Repeat("7", 16<<20)
	nest := func(depth int) string {
		return `{"board":"103425786","x":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	for name, test := range map[string][]string{
		"a long line":    {good + "\n[" + long + "]\n" + good, a, "!2" + tooLong, a},
		"a long cell":    {"id,board\n" + strings.Repeat("1,103425786\n", 100) + "2," + long + "\n3,013425786", "!102" + tooLong, "3=" + b},
		"deep records":   {nest(64) + "\n" + nest(65) + "\n" + good, a, "!2 the record nests more than 64 deep", a},
		"a deep element": {"[" + nest(65) + "," + good + "]", "!1 the record nests more than 64 deep", a},
		"a large puzzle": {`{"board":[[` + strings.Repeat("1,", 100) + "0]]}", "!1 …100…"},
		"a large board":  {`{"board":["RO` + strings.Repeat(".", 127) + `"]}`, "!1 …128…"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, want := readAll(read.Options{}, save(t, test[0])), test[1:]
			expect(t, got[max(len(got)-len(want), 0):], want...)
		})
	}
}

func TestWrongOptions(t *testing.T) {
	t.Parallel()
	for flag, o := range map[string]read.Options{
		"--format": {Plan: read.Plan{Format: "xml"}}, "--shape": {Plan: read.Plan{Shape: "3"}}, "--goal": {Plan: read.Plan{Goal: "112345678"}}, "--judge": {Judge: 1}, "--id-field": {Plan: read.Plan{IDField: "name"}},
	} {
		expect(t, readAll(o, save(t, `{"board":"103425786"}`)), "error: "+flag+" …")
	}
}

func TestParseOne(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"103425786", "3\n1 0 3\n4 2 5\n7 8 6", `{"board":"1 0 3/4 2 5/7 8 6"}`} {
		in, err := read.ParseBoard(text, read.Options{Plan: read.Plan{Goal: "first"}})
		if got := describe(&producer.Row{Instance: in}); err != nil || got != a+">"+first {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
	for row, want := range map[string]string{
		`{"id":1,"state":"103425786","max_moves":2}`: "1=" + a + "<=2",
		`{"start":"103425786","end":"013425786"}`:    "!1 …each read as a board…",
		``: "!1 broken JSON…",
	} {
		expect(t, []string{describe(new(read.ParseRow([]byte(row), read.Options{})))}, want)
	}
}

func TestSchemaNames(t *testing.T) {
	t.Parallel()
	r, err := read.Open(nil, read.Options{Columns: true, Stdin: iotest.OneByteReader(strings.NewReader(`{"board":"103425786"}` + "\n" + `{"x":7,"board":"103425786"}`))})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	expect(t, r.Schema().Names, "board", "x")
}
