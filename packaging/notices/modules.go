package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// mingwLicence is where Debian keeps the terms of the C runtime that is linked into the Windows programs.
const mingwLicence = "/usr/share/doc/mingw-w64-common/copyright"

// goPackage is a part of what `go list` says.
type goPackage struct {
	Dir, ImportPath string
	CgoFiles        []string
	EmbedFiles      []string
	Module          *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// goNotices covers Go itself, the linked modules, and the C libraries, fonts and icons inside them.
func goNotices(system string, rust bool) ([]notice, error) {
	modules, err := linkedModules(system, rust)
	if err != nil {
		return nil, err
	}
	root, err := output(nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	n, faults := fileNotice("Go's runtime and standard library", "LICENSE", filepath.Join(strings.TrimSpace(string(root)), "LICENSE"))
	notices := []notice{n}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		texts, err := moduleLicences(modules[name])
		assets, assetsErr := assetNotices(modules[name])
		notices = append(append(notices, notice{"Go module " + name, texts}), assets...)
		faults = errors.Join(faults, err, assetsErr)
	}
	if system == "windows" {
		n, err = fileNotice("MinGW-w64's C runtime", "copyright", mingwLicence)
		notices, faults = append(notices, n), errors.Join(faults, err)
	}
	return notices, faults
}

// linkedModules returns the packages that the programs link, by their module's name and version.
func linkedModules(system string, rust bool) (map[string][]goPackage, error) {
	tags := ""
	if rust {
		tags = "tokenizers"
	}
	listed, err := output([]string{"GOOS=" + system, "CGO_ENABLED=1"},
		"go", "list", "-deps", "-tags", tags, "-json=Dir,ImportPath,CgoFiles,EmbedFiles,Module", "./app/...")
	modules := map[string][]goPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(listed)); err == nil && decoder.More(); {
		var p goPackage
		if err = decoder.Decode(&p); p.Module != nil && !p.Module.Main {
			name := p.Module.Path + " " + p.Module.Version
			modules[name] = append(modules[name], p)
		}
	}
	return modules, err
}

// moduleLicences looks in the folders of a module's linked packages and embedded files, above
// them, and below those that use cgo, where a C library brings its own licence.
func moduleLicences(packages []goPackage) ([]text, error) {
	module, used, withC := packages[0].Module, map[string]bool{".": true}, []string{}
	for _, p := range packages {
		folder := "." + strings.TrimPrefix(p.ImportPath, module.Path)
		for _, file := range append([]string{"source"}, p.EmbedFiles...) {
			for dir := path.Dir(path.Join(folder, file)); !used[dir]; dir = path.Dir(dir) {
				used[dir] = true
			}
		}
		if len(p.CgoFiles) > 0 {
			withC = append(withC, folder+"/")
		}
	}
	return licencesUnder(module.Dir, func(folder string) bool {
		return used[folder] || slices.ContainsFunc(withC, func(above string) bool { return strings.HasPrefix("./"+folder, above) })
	})
}
