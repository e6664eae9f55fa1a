//go:build goexperiment.simd

package avx2

import (
	"os"
	"strings"
	"testing"
)

// The products themselves are tested through compute, in the package above.
func TestTheHooksMirrorTheVersionInUse(t *testing.T) {
	modules, err := os.ReadFile("../../../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(modules), "github.com/gomlx/compute "+mirrored+"\n") {
		t.Errorf("compute is no longer %s: compare hooks_amd64.go with its source, then change that constant", mirrored)
	}
}
