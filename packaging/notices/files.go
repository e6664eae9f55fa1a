package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"strings"
)

var (
	licenceName = regexp.MustCompile(`(?i)^((un)?licen[sc]e|copying|copyright|notice|patents)`)
	codeName    = regexp.MustCompile(`\.(go|rs)$`)
	cName       = regexp.MustCompile(`\.(hxx|hpp)$`)
	cLicence    = regexp.MustCompile(`(?s)^/\*.*?\*/`)
)

// licencesUnder returns the licences in those folders of dir that are wanted,
// and those that C++ headers carry in place of a file.
func licencesUnder(dir string, wanted func(folder string) bool) (texts []text, err error) {
	files := os.DirFS(dir)
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !wanted(path.Dir(name)) {
			return err
		}
		isHeader := cName.MatchString(name)
		if !isHeader && (!licenceName.MatchString(entry.Name()) || codeName.MatchString(name)) {
			return nil
		}
		content, err := fs.ReadFile(files, name)
		if isHeader {
			content = cLicence.Find(content)
		}
		if !isHeader || strings.Contains(string(content), "Copyright") {
			texts = append(texts, text{name, string(content)})
		}
		return err
	})
	return texts, err
}

func fileNotice(name, origin, file string) (notice, error) {
	content, err := os.ReadFile(file)
	return notice{name, []text{{origin, string(content)}}}, err
}

func output(env []string, name string, args ...string) ([]byte, error) {
	command := exec.Command(name, args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	return command.Output()
}
