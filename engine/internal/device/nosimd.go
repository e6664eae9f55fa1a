//go:build !goexperiment.simd

package device

// VectorKernels says whether the processor's vector kernels were built in.
const VectorKernels = false
