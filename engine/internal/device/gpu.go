package device

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	cuda "github.com/gomlx/compute-cuda"
)

const (
	libraryVariable = "GOMLX_CUDA_LIB_DIR"
	libraryFolder   = "cuda" // beside the program
)

func openGPU(exact bool) (*Device, error) {
	if self, err := os.Executable(); err == nil && os.Getenv(libraryVariable) == "" {
		// The back end searches its usual places too. If the variable cannot be set, it says what it lacks.
		_ = os.Setenv(libraryVariable, filepath.Join(filepath.Dir(self), libraryFolder))
	}
	backend, err := cuda.New(fmt.Sprintf("tf32=%t", !exact))
	if err != nil {
		return nil, err
	}
	return NewGPU(backend, exact), nil
}

// OutOfMemory says whether a smaller batch might have fitted. The back end keeps its error types to itself.
func OutOfMemory(err error) bool { return strings.Contains(err.Error(), "CUDA_ERROR_OUT_OF_MEMORY") }

// obstacle is a reason why a GPU cannot be used.
type obstacle struct {
	sign          string // in the back end's error
	cause, remedy string
}

func obstacles() []obstacle {
	const driver = "IT can download the driver from NVIDIA on another computer, and install it here; that needs admin rights. "
	files := "libcublas.so.12 and libcublasLt.so.12"
	if runtime.GOOS == "windows" {
		files = "cublas64_12.dll and cublasLt64_12.dll"
	}
	return []obstacle{
		{"cuBLAS library unavailable", "NVIDIA's cuBLAS library was not found",
			"On a computer that is online, take " + files + " from NVIDIA's CUDA Toolkit 12. Put them in a folder called " + libraryFolder +
				" beside this program, or in one that " + libraryVariable + " names. That needs no admin rights."},
		{"no CUDA-capable GPU", "the NVIDIA driver found no GPU", "If there is one, see that nvidia-smi lists it, and that CUDA_VISIBLE_DEVICES does not hide it."},
		{"driver is insufficient", "the NVIDIA driver is too old", driver + "Then run doctor again."},
		{"CUDA driver unavailable", "no working NVIDIA driver was found", "If this computer has an NVIDIA GPU of 2018 or later, " + driver + "The GPU also needs cuBLAS."},
	}
}

// explain shortens the back end's error, which lists every path that it searched.
func explain(err error) string {
	for _, o := range obstacles() {
		if strings.Contains(err.Error(), o.sign) {
			return o.cause
		}
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return first
}

// Remedy says how to supply what a device's Notice says is missing, or is empty.
func Remedy(notice string) string {
	for _, o := range obstacles() {
		if strings.Contains(notice, o.cause) {
			return o.remedy
		}
	}
	return ""
}
