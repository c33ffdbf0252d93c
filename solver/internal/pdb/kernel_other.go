//go:build !amd64 || purego

package pdb

type vectorScratch struct{}

func fastestKernel() kernel { return expandPortably }
