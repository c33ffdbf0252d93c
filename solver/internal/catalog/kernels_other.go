//go:build !amd64 || purego

package catalog

type (
	vectorScratch struct{}
	vectorLayer   struct{}
)

func vectorKernels() []kernelSet { return nil }

func (*layer) describe(_, _, _ int) {}
