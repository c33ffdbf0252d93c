//go:build cgo

package host

const threadsOfC = true
