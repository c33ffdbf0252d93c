//go:build !amd64 || purego

package catalog

func fastestKernels() kernelSet { return portable }
