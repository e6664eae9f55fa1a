//go:build !amd64 || !goexperiment.simd

package avx2

// Serves is false on this processor, or in this build.
func Serves(int) bool { return false }
