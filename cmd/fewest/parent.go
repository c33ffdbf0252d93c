package main

import (
	"context"
	"os"
	"time"
)

// watchParent calls stop once the process that started this one has gone. A
// parent that is killed cannot end its children, and one in a long search would
// not notice its closed pipes.
func watchParent(ctx context.Context, stop func()) {
	const period = 250 * time.Millisecond
	for parent, tick := os.Getppid(), time.Tick(period); os.Getppid() == parent; {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
	stop()
}
