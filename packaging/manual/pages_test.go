package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func withReadme(text string) fstest.MapFS {
	return fstest.MapFS{
		"README.md":         {Data: []byte(text)},
		"docs/guide.md":     {Data: []byte("# Guide\n## First steps\n[home](../README.md)")},
		"docs/images/a.png": {Data: []byte("picture")},
		"engine/doc.go":     {},
	}
}

func TestLinksLeadWithinTheManual(t *testing.T) {
	files, err := build(withReadme("[a](docs/guide.md#first-steps) ![b](docs/images/a.png) see [the *code*](engine)."))
	if err != nil {
		t.Fatal(err)
	}
	for name, wants := range map[string][]string{
		"index.html":   {`href="guide.html#first-steps"`, `src="images/a.png"`, "see the <em>code</em>."},
		"guide.html":   {`<a href="index.html">home`, `id="first-steps"`, "<title>Guide<"},
		"images/a.png": {"picture"},
	} {
		for _, want := range wants {
			if !strings.Contains(string(files[name]), want) {
				t.Errorf("%s lacks %s", name, want)
			}
		}
	}
}

func TestABrokenLinkIsAnError(t *testing.T) {
	for _, link := range []string{"[a](docs/gone.md)", "[a](docs/guide.md#gone)", "[a](#gone)", "![a](docs/images/gone.png)"} {
		if _, err := build(withReadme(link)); err == nil || !strings.Contains(err.Error(), "gone") {
			t.Errorf("%s: got %v", link, err)
		}
	}
}

func TestOurManualHasNoBrokenLink(t *testing.T) {
	if _, err := build(os.DirFS("../..")); err != nil {
		t.Error(err)
	}
}
