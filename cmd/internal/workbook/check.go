package workbook

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	// The library holds the file in memory, and unpacked all its parts but the large
	// sheets and tables of strings. It puts those in temporary files.
	maxFile, maxHeld, largeSheet = 256 << 20, 128 << 20, 4 << 20
	// maxDecoded bounds a part that it decodes whole, such as the styles, which takes many times the size.
	maxDecoded = 16 << 20
	// maxUnpacked is over twice a full sheet of a million rows and twenty columns.
	maxUnpacked = 2 << 30
	// A workbook that unpacks to over largeBook may do so by at most maxRatio. Sheets shrink by 10 to 30.
	largeBook, maxRatio = 64 << 20, 200
	// maxToken bounds one tag or text. Excel allows a cell 32,767 characters.
	maxToken  = 1 << 20
	maxDepth  = 64
	maxSheets = 1000
)

func partName(part *zip.File) string { return strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")) }

// check refuses a workbook that is too large, or whose cells are not well-formed XML.
// The library takes damaged XML for the end of a sheet, so rows would be lost without a word.
func check(archive *zip.Reader, size int64) error {
	var unpacked, held float64
	var cells []*zip.File
	for _, part := range archive.File {
		name, size := partName(part), float64(part.UncompressedSize64)
		isStreamed := strings.HasPrefix(name, "xl/worksheets/sheet") || name == "xl/sharedstrings.xml"
		if unpacked += size; !isStreamed || size <= largeSheet {
			held += size
		}
		if isStreamed || strings.HasPrefix(name, "xl/worksheets/") && strings.HasSuffix(name, ".xml") {
			cells = append(cells, part)
		}
		isDecoded := name == "xl/styles.xml" || name == "xl/workbook.xml" || strings.HasPrefix(name, "xl/theme/") || strings.HasSuffix(name, ".rels")
		if isDecoded && size > maxDecoded {
			return fmt.Errorf("its part %.60q unpacks to over %d MiB; save the sheet as CSV", part.Name, maxDecoded>>20)
		}
	}
	switch {
	case unpacked > max(largeBook, maxRatio*float64(size)):
		return fmt.Errorf("it unpacks to over %d times its size: refused as a compression bomb", maxRatio)
	case size > maxFile || unpacked > maxUnpacked || held > maxHeld:
		return fmt.Errorf("it is over %d MiB, or unpacks to over %d GiB, or to over %d MiB besides its large sheets; save the sheet as CSV",
			maxFile>>20, maxUnpacked>>30, maxHeld>>20)
	}
	for _, part := range cells {
		if err := checkXML(part); err != nil {
			return fmt.Errorf("its part %.60q: %w", part.Name, err)
		}
	}
	return nil
}

func checkXML(part *zip.File) error {
	file, err := part.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	budget := &io.LimitedReader{R: file} // a decoder would hold a token of any length
	decoder := xml.NewDecoder(bufio.NewReader(budget))
	for depth := 0; depth <= maxDepth; {
		budget.N = maxToken
		token, err := decoder.Token()
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		switch {
		case budget.N == 0:
			return fmt.Errorf("it has a cell or a tag of over %d MiB", maxToken>>20)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
	return errors.New("it is nested too deeply")
}
