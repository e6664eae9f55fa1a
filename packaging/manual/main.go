// Command manual turns README.md and docs/ into pages that open in a browser with no network.
//
//	manual REPOSITORY OUTDIR
package main

import (
	"io/fs"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: manual REPOSITORY OUTDIR")
	}
	if err := write(os.DirFS(os.Args[1]), os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func write(repository fs.FS, out string) error {
	files, err := build(repository)
	if err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(out, filepath.FromSlash(name))
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err = os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
