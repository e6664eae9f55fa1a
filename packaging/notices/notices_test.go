package main

import (
	"strings"
	"testing"
)

func TestAllThatIsLinkedHasALicence(t *testing.T) {
	t.Chdir("../..")
	notices, err := goNotices("linux", true)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err = write(&out, notices); err != nil {
		t.Fatal(err)
	}
	for part, linked := range map[string]bool{
		"modernc.org/sqlite": true, "glfw/LICENSE.md": true, "Font NotoSans-Regular.ttf": true, "Go module pgregory.net/rapid": false,
	} {
		if strings.Contains(out.String(), part) != linked {
			t.Errorf("%s: want listed = %v", part, linked)
		}
	}
}

func TestAPartWithNoLicenceIsRefused(t *testing.T) {
	var out strings.Builder
	if err := write(&out, []notice{{name: "stray"}}); err == nil || !strings.Contains(err.Error(), "stray") || out.Len() > 0 {
		t.Errorf("got %v, and %q", err, out.String())
	}
}

func TestAModelFromUnknownSourcesNeedsItsOwnLicence(t *testing.T) {
	const tiny = "../../engine/testdata/tiny.radmodel"
	if _, err := modelNotices(tiny, ""); err == nil || !strings.Contains(err.Error(), "MODEL_LICENCE") {
		t.Errorf("got %v", err)
	}
	if notices, err := modelNotices(tiny, "mit.txt"); err != nil || len(notices) != 2 {
		t.Errorf("got %d notices, and %v", len(notices), err)
	}
}
