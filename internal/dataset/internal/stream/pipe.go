package stream

import (
	"bufio"
	"io"
	"time"
)

const (
	// patience tells a program that pours a file into a pipe from a writer who is
	// waiting for an answer.
	patience = 30 * time.Millisecond
	// maxTrickle ends the reading ahead of rows that come steadily, but slowly.
	maxTrickle = 8 * patience
)

// A pipe is a reader that can be asked whether a read would wait.
type pipe struct {
	in      *bufio.Reader
	peeking chan error // set while a goroutine has in
	err     error      // of that goroutine
}

func newPipe(r io.Reader) *pipe { return &pipe{in: bufio.NewReaderSize(r, readSize)} }

func (p *pipe) Read(data []byte) (int, error) {
	if p.peeking != nil {
		p.err, p.peeking = <-p.peeking, nil
	}
	if p.err != nil {
		return 0, p.err
	}
	n, err := p.in.Read(data)
	p.err = err
	return n, err
}

// ready reports whether data, or its end, comes soon. If not, it leaves a
// goroutine waiting for that.
func (p *pipe) ready() bool {
	if p.peeking == nil {
		if p.err != nil || p.in.Buffered() > 0 {
			return true
		}
		done := make(chan error, 1)
		p.peeking = done
		go func() {
			_, err := p.in.Peek(1)
			done <- err
		}()
	}
	select {
	case p.err = <-p.peeking:
		p.peeking = nil
		return true
	case <-time.After(patience):
		return false
	}
}
