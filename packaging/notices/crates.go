package main

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed mit.txt
var mit string

// crate is a part of what `cargo metadata` says.
type crate struct {
	Name, Version, License, Source string
	Authors                        []string
	Manifest                       string `json:"manifest_path"`
}

// rustNotices covers the crates that the one in dir links, and the C libraries inside them.
func rustNotices(dir string) ([]notice, error) {
	if dir == "" {
		return nil, nil
	}
	cargo := func(args ...string) ([]byte, error) {
		return output(nil, "cargo", append(args, "--locked", "--quiet", "--manifest-path", filepath.Join(dir, "Cargo.toml"))...)
	}
	tree, err := cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none", "--no-dedupe")
	if err != nil {
		return nil, err
	}
	described, err := cargo("metadata", "--format-version", "1")
	if err != nil {
		return nil, err
	}
	var metadata struct{ Packages []crate }
	if err = json.Unmarshal(described, &metadata); err != nil {
		return nil, err
	}
	linked := strings.Split(string(tree), "\n")
	notices := []notice{{"Rust's standard library", []text{{"terms", "Copyright The Rust Project Contributors, " + apache}}}}
	for _, c := range metadata.Packages {
		if c.Source == "" || !slices.Contains(linked, c.Name+" v"+c.Version) { // the crate with no source is a Go module's
			continue
		}
		n, err := c.notice()
		if err != nil {
			return nil, err
		}
		notices = append(notices, n)
	}
	return notices, nil
}

func (c crate) notice() (notice, error) {
	texts, err := licencesUnder(filepath.Dir(c.Manifest), func(string) bool { return true })
	if len(texts) == 0 && c.License == "MIT" {
		texts = []text{{"MIT, as its manifest says", "Copyright (c) " + strings.Join(c.Authors, ", ") + "\n\n" + mit}}
	}
	return notice{"Rust crate " + c.Name + " " + c.Version, texts}, err
}
