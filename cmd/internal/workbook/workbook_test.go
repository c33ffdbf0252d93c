package workbook

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const (
	sheetSpace = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	linksSpace = `xmlns="http://schemas.openxmlformats.org/package/2006/relationships"`
)

const shared = `<sst xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'><si><t>board</t></si><si><r><t>1 0</t></r><r><t xml:space="preserve"> 3 2</t></r><rPh><t>sound</t></rPh></si></sst>`

// fileOf returns a workbook with the sheets s0, s1 and so on, which have these rows.
func fileOf(shared string, sheets ...string) []byte {
	parts := map[string]string{
		"xl/sharedStrings.xml": shared,
		"_rels/.rels":          `<Relationships ` + linksSpace + `><Relationship Type="` + excelize.SourceRelationshipOfficeDocument + `" Target="xl/workbook.xml"/></Relationships>`,
		"xl/styles.xml": `<styleSheet ` + sheetSpace + `><numFmts><numFmt numFmtId="164" formatCode="0000"/><numFmt numFmtId="165" formatCode="#,##0.0"/></numFmts>` +
			`<cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="165"/><xf numFmtId="11"/></cellXfs></styleSheet>`,
	}
	index, links := "", ""
	for i, rows := range sheets {
		index += fmt.Sprintf(`<sheet name="s%d" sheetId="%d" r:id="r%[1]d"/>`, i, i+1)
		links += fmt.Sprintf(`<Relationship Id="r%d" Target="worksheets/sheet%[1]d.xml"/>`, i)
		parts[fmt.Sprintf("xl/worksheets/sheet%d.xml", i)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"] = `<workbook ` + sheetSpace + ` xmlns:r="` + excelize.SourceRelationship.Value + `"><sheets>` + index + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships " + linksSpace + ">" + links + "</Relationships>"
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, text := range parts {
		w, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: map[bool]uint16{true: zip.Deflate}[len(text) > 10_000]})
		_, _ = io.WriteString(w, text)
	}
	_ = archive.Close()
	return file.Bytes()
}

// csvOf takes a sheet to hold boards if it has a digit.
func csvOf(file []byte, name string) (string, error) {
	contents, err := Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), name, func(csv io.Reader) bool {
		text, _ := io.ReadAll(csv)
		return bytes.ContainsAny(text, "0123456789")
	})
	if contents == nil {
		return "", err
	}
	defer contents.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(contents.Text)
	return string(text), err
}

// cases has rows, and their CSV or a part of their error.
var cases = map[string]string{
	`<row><c t="s"><v>0</v></c></row><row><c t="s"><v>1</v></c></row>`:                                "board\n1 0 3 2\n",
	`<row r="2"><c r="B2"><v>1</v></c></row><row r="4"><c r="A4" s="1"/><c r="D4"><v>2</v></c></row>`: "\n1,,\n\n,,2\n",
	`<row><c><v>1.03425786E8</v></c><c><v>3.0</v></c><c s="1"><v>132</v></c></row>`:                   "103425786,3,0132\n",
	`<row><c s="2"><v>45351</v></c><c s="3"><v>13425786</v></c><c s="4"><v>13425786</v></c></row>`:    "2024-02-29,13425786,13425786\n",
	`<row><c t="inlineStr"><is><t>a,"b"</t></is></c><c t="str"><f>A1</f><v>d</v></c></row>`:           `"a,""b""",d` + "\n",

	// Damage must not pass for the end of the sheet.
	`<row><c><v>1</v></c></row><row><c><v>2</c></row>`:        "syntax error",
	"<row><c><v>1</v></c></row><row><c><v>\x01</v></c></row>": "illegal character",
	strings.Repeat("<a>", 100):                                "nested",
}

func TestSheetsBecomeCSV(t *testing.T) {
	for rows, want := range cases {
		if got, err := csvOf(fileOf(shared, rows), ""); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q (%v), want %q", rows, got, err, want)
		}
	}
}

func TestTheSheetWithBoardsIsChosen(t *testing.T) {
	const notes, boards = `<row><c t="s"><v>0</v></c></row>`, `<row><c><v>1032</v></c></row>`
	if got, err := csvOf(fileOf(shared, notes, "", boards), ""); got != "1032\n" {
		t.Errorf("got %q (%v)", got, err)
	}
	two := fileOf(shared, boards, notes, boards)
	if _, err := csvOf(two, ""); err == nil || !strings.Contains(err.Error(), `"s0", "s2" hold boards; --sheet`) {
		t.Errorf("got %v", err)
	}
	if got, err := csvOf(two, "S1"); got != "board\n" {
		t.Errorf("got %q (%v)", got, err)
	}
}

func TestSmallFilesThatExpandAreRefused(t *testing.T) {
	for want, file := range map[string][]byte{
		"over 1 MiB": fileOf(shared, "<row><c><v>"+strings.Repeat("1", 2*maxToken)+"</v></c></row>"),
		"row 1 is":   fileOf("<sst xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'><si><t>"+strings.Repeat("a", 32<<10)+"</t></si></sst>", "<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 1000)+"</row>"),
		"as CSV":     fileOf(shared, `<row><c r="XFD1"><v>1</v></c></row>`+strings.Repeat("<row><c><v>1</v></c></row>", 5000)),
	} {
		if _, err := csvOf(file, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAbandonLeavesNoTemporaryFile(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	const row = `<row><c><v>103425786</v></c></row>`
	file, judged := fileOf(shared, row, row+strings.Repeat("<!---->\n", largeSheet/8)), false
	_, _ = Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), "", func(io.Reader) bool {
		before, _ := filepath.Glob(temporary + "/*/excelize-*")
		Abandon()
		if after, _ := filepath.Glob(temporary + "/*"); !judged && (len(before) == 0 || len(after) > 0) {
			t.Errorf("the files were %q, and are %q", before, after)
		}
		judged = true
		return false
	})
	if !judged {
		t.Error("no sheet was judged")
	}
}

func FuzzSheet(f *testing.F) {
	for rows := range cases {
		f.Add(shared, rows)
	}
	f.Fuzz(func(t *testing.T, shared, rows string) {
		file := fileOf(shared, rows)
		text, err := csvOf(file, "")
		if err == nil && (strings.Count(text, `"`)%2 != 0 || text != "" && !strings.HasSuffix(text, "\n")) {
			t.Errorf("%q is not whole CSV", text)
		}
	})
}
