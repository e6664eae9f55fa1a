//go:build !amd64 || !goexperiment.simd

package avx2

// Install does nothing on this processor, or in this build, and says so.
func Install() bool { return false }
