package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/image/font/sfnt"
)

// assetNotices covers the fonts and icons that packages embed.
func assetNotices(packages []goPackage) (notices []notice, err error) {
	for _, p := range packages {
		for _, file := range p.EmbedFiles {
			if kind := path.Ext(file); kind == ".ttf" || kind == ".otf" {
				n, err := fontNotice(filepath.Join(p.Dir, file))
				if err != nil {
					return nil, fmt.Errorf("%s: %w", file, err)
				}
				notices = append(notices, n)
			}
		}
		if p.ImportPath == "fyne.io/fyne/v2/theme" {
			notices = append(notices, notice{"Icons in Fyne's theme", []text{{"terms", "Google's Material Design icons, " + apache}}})
		}
	}
	return notices, nil
}

// fontNotice reads the terms that a font holds, and those in a file LICENSE_FAMILY.txt beside it.
func fontNotice(file string) (notice, error) {
	n := notice{name: "Font " + filepath.Base(file)}
	content, err := os.ReadFile(file)
	if err != nil {
		return n, err
	}
	font, err := sfnt.Parse(content)
	if err != nil {
		return n, err
	}
	field := func(id sfnt.NameID) string {
		value, _ := font.Name(nil, id) // any may be missing
		return value
	}
	if licence := strings.TrimSpace(field(sfnt.NameIDLicense) + "\n" + field(sfnt.NameIDLicenseURL)); licence != "" {
		n.texts = []text{{"the font's own terms", field(sfnt.NameIDCopyright) + "\n" + licence}}
	}
	beside, err := licencesUnder(filepath.Dir(file), func(folder string) bool { return folder == "." })
	for _, t := range beside {
		if family, ok := strings.CutPrefix(t.origin, "LICENSE_"); ok && strings.HasPrefix(filepath.Base(file), strings.TrimSuffix(family, ".txt")) {
			n.texts = append(n.texts, t)
		}
	}
	return n, err
}
