package main

import (
	"context"
	"io"
	"time"
)

// interruptibly abandons a call that still blocks shortly after ctx has ended,
// as the process is about to.
func interruptibly[T any](ctx context.Context, call func() (T, error)) (value T, err error) {
	const grace = 200 * time.Millisecond
	var returned T
	done := make(chan error, 1)
	go func() {
		var err error
		returned, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return returned, err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return returned, err
	case <-time.After(grace):
		return value, ctx.Err()
	}
}

// An interruptibleWriter keeps a full pipe from holding up an interrupted run.
type interruptibleWriter struct {
	ctx context.Context
	io.Writer
}

func (w interruptibleWriter) Write(p []byte) (int, error) {
	return interruptibly(w.ctx, func() (int, error) { return w.Writer.Write(p) })
}
