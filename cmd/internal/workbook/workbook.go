// Package workbook reads a sheet of an .xlsx file as the CSV that a spreadsheet would save.
package workbook

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"

	"github.com/fewest/fewest/cmd/internal/read/source"
)

// Magic starts every workbook, as it does any zip archive.
const Magic = "PK\x03\x04"

// folders has the temporary folder of each call of Open that is running. The library
// opens its files there by name, so they cannot be unlinked early as a stream.Spool is.
var folders sync.Map

// Abandon removes the temporary files of every call of Open, for a program that ends without waiting for those.
func Abandon() {
	for folder := range folders.Range {
		_ = os.RemoveAll(folder.(string)) // nobody is left to tell
	}
}

// A book is an open workbook.
type book struct {
	*excelize.File
	size int64 // of the file
}

// Open reads the sheet of this name, or else the only visible one that holds boards. HoldsBoards
// judges the first rows of each. Open returns nil for a zip archive of another kind.
func Open(file *io.SectionReader, name string, holdsBoards func(csv io.Reader) bool) (_ *source.Contents, err error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("the zip archive is truncated or damaged: %w", err)
	}
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(part *zip.File) bool { return partName(part) == name })
	}
	if has("xl/workbook.bin") {
		return nil, errors.New("this is a binary workbook; save it as .xlsx or CSV")
	} else if !has("xl/workbook.xml") {
		return nil, nil //nolint:nilnil // it is of another format
	}
	defer blame(&err)
	if err := check(archive, file.Size()); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "fewest-workbook-")
	if err != nil {
		return nil, err
	}
	folders.Store(folder, nil)
	defer folders.Delete(folder)
	defer os.RemoveAll(folder)
	opened, err := excelize.OpenReader(io.NewSectionReader(file, 0, file.Size()), excelize.Options{
		UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: largeSheet, ShortDatePattern: "yyyy-mm-dd", TmpDir: folder,
	})
	if opened != nil {
		defer opened.Close()
	}
	if err != nil {
		return nil, err
	}
	b := book{opened, file.Size()}
	b.plainNumbers()
	if name, err = b.choose(name, holdsBoards); err != nil {
		return nil, err
	}
	text, err := b.readSheet(name, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return &source.Contents{Text: text, Sheet: name, Close: text.Close}, nil
}

// blame says whose fault an error is. It makes one of a panic, with which the library meets some kinds of damage.
func blame(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it is damaged: %v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("cannot read the workbook: %s", (*err).Error()) // not wrapped: it may be an io.EOF
	}
}

// plainNumbers drops the formats that would garble a board, such as 103,425,786.00 and 1.03E+08.
// Those of dates stay, and those that give a number its leading zeros.
func (b book) plainNumbers() {
	if b.Styles == nil || b.Styles.CellXfs == nil {
		return
	}
	garbles := map[int]bool{}
	for _, builtIn := range []int{1, 2, 3, 4, 5, 6, 7, 8, 11, 37, 38, 39, 40, 41, 42, 43, 44, 48} {
		garbles[builtIn] = true
	}
	if b.Styles.NumFmts != nil {
		for _, custom := range b.Styles.NumFmts.NumFmt {
			garbles[custom.NumFmtID] = strings.Contains(custom.FormatCode, "#") || strings.Contains(custom.FormatCode, "0.0")
		}
	}
	for i, style := range b.Styles.CellXfs.Xf {
		if style.NumFmtID != nil && garbles[*style.NumFmtID] {
			b.Styles.CellXfs.Xf[i].NumFmtID = new(0)
		}
	}
}

func (b book) choose(name string, holdsBoards func(io.Reader) bool) (string, error) {
	all := b.GetSheetList()
	if name != "" {
		if i := slices.IndexFunc(all, func(sheet string) bool { return strings.EqualFold(sheet, name) }); i >= 0 {
			return all[i], nil
		}
		return "", fmt.Errorf("it has no sheet %q; --sheet names one of %s", name, list(all))
	}
	if len(all) > maxSheets {
		return "", fmt.Errorf("it has %d sheets; --sheet names the one to read", len(all))
	}
	visible := slices.DeleteFunc(slices.Clone(all), func(sheet string) bool {
		shown, err := b.GetSheetVisible(sheet)
		return err == nil && !shown
	})
	if len(visible) == 1 {
		return visible[0], nil
	}
	var used, withBoards []string
	for _, sheet := range visible {
		const firstRows = 500
		text, err := b.readSheet(sheet, firstRows)
		if err != nil {
			return "", err
		}
		if text.rows > 0 {
			if used = append(used, sheet); holdsBoards(text) {
				withBoards = append(withBoards, sheet)
			}
		}
		_ = text.Close() // it was only read
	}
	switch {
	case len(withBoards) == 1:
		return withBoards[0], nil
	case len(withBoards) > 1:
		return "", fmt.Errorf("the sheets %s hold boards; --sheet names the one to read", list(withBoards))
	case len(used) == 1:
		return used[0], nil
	}
	return "", fmt.Errorf("no sheet starts with boards; --sheet names one of %s", list(all))
}

func list(sheets []string) string {
	var names []string
	for _, sheet := range sheets[:min(len(sheets), 20)] {
		names = append(names, fmt.Sprintf("%.40q", sheet))
	}
	return strings.Join(names, ", ")
}
