//go:build !amd64 || purego

package catalog

func vectorExpanders() []func(*course) expander { return nil }
