//go:build !amd64 || purego

package pdb

type vectorScratch struct{}

func vectorKernels() []kernel { return nil }
