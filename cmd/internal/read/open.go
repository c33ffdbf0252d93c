package read

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// An opened is an input that has become text, or else the rows of a binary format.
type opened struct {
	text   *stream.Text
	binary source.Contents
	format string // of a binary file
	// closers free the handle, the copy and whatever else was taken.
	closers []func() error
}

// open adds the bytes that are read to consumed. Even after an error, o must be closed.
func (o *opened) open(in input, s *settings, consumed *atomic.Int64) (err error) {
	reader, whole := s.Stdin, (*io.SectionReader)(nil)
	if in.path != stdinPath {
		handle, err := os.Open(in.path)
		if err != nil {
			return err
		}
		reader, whole, o.closers = handle, io.NewSectionReader(handle, 0, in.size), append(o.closers, handle.Close)
	}
	content := stream.Open(reader, consumed)
	formats := slices.DeleteFunc(binaries(), func(b source.Binary) bool { return b.Name != s.Format && !content.HasPrefix(b.Magic) })
	if len(formats) == 0 {
		o.text, err = content.Text(s.encoding)
		return err
	}
	if whole == nil || in.pipe || content.Compressed { // a binary file is read at random
		spool, err := content.Spool()
		if err != nil {
			return err
		}
		whole, o.closers = spool.Content(), append(o.closers, spool.Close)
	}
	return o.openBinary(formats, whole, s.Plan)
}

func (o *opened) openBinary(formats []source.Binary, whole *io.SectionReader, p Plan) error {
	for _, format := range formats {
		contents, err := format.Open(whole, p)
		if err != nil {
			return err
		} else if contents == nil {
			continue
		}
		o.binary, o.format = *contents, format.Name
		if contents.Close != nil {
			o.closers = append(o.closers, contents.Close)
		}
		if contents.Text != nil {
			o.text = stream.NewText(contents.Text)
		}
		return nil
	}
	return errors.New("this is an archive of another kind; unpack it and name the folder")
}

func (o *opened) close() (err error) {
	for _, closer := range slices.Backward(o.closers) {
		err = errors.Join(err, closer())
	}
	o.closers = nil
	return err
}

// IsPacked reports whether content is compressed or binary, so that its size says little of its records'.
func IsPacked(content []byte) bool {
	c := stream.Open(bytes.NewReader(content), new(atomic.Int64))
	return c.Compressed || slices.ContainsFunc(binaries(), func(b source.Binary) bool { return c.HasPrefix(b.Magic) })
}
