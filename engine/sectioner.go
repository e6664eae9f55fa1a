package engine

import (
	"cmp"
	"fmt"
	"os"

	"radlabel/engine/internal/section"
	"radlabel/engine/internal/wholefile"
	"radlabel/engine/report"
)

// SectionerExtension ends the name of a saved sectioner.
const SectionerExtension = ".radsections"

// SectionOptions choose how reports are split into sections.
type SectionOptions struct {
	Method    string // "svm" (the default), "cosine" or "rules"
	Sectioner string // a saved sectioner file; "" is the built-in one
}

// Sectioner splits reports into sections. It never changes, and is safe for concurrent use.
type Sectioner struct {
	inner  *section.Sectioner
	method section.Method
}

// OpenSectioner returns the sectioner that o asks for.
func OpenSectioner(o SectionOptions) (*Sectioner, error) {
	method := cmp.Or(section.Method(o.Method), section.SVM)
	if method != section.SVM && method != section.Cosine && method != section.Rules {
		return nil, fmt.Errorf("there is no sectioning method called %q: choose svm, cosine or rules", o.Method)
	}
	inner, err := readSectioner(o.Sectioner)
	if err != nil {
		return nil, err
	}
	return &Sectioner{inner, method}, nil
}

func readSectioner(path string) (*section.Sectioner, error) {
	if path == "" {
		return section.Default()
	}
	if _, err := wholefile.Stat(path); err != nil {
		return nil, fileError("read the sectioner", path, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fileError("read the sectioner", path, err)
	}
	defer file.Close()
	inner, err := section.Read(file)
	return inner, fileError("read the sectioner", path, err)
}

// Save writes the settings and what was learnt, for SectionOptions.Sectioner. The file holds no rare
// word of the reports. If saving fails, any older file of that name is left whole.
func (s *Sectioner) Save(path string) error {
	return fileError("write", path, wholefile.Write(path, s.inner.Write))
}

// Split fills r.Sections and r.Unread. Only the SVM ever leaves anything unread.
func (s *Sectioner) Split(r *report.Report) {
	r.Sections, r.Unread = s.inner.Split(r.Text, s.method)
}

// Sentences returns each sentence and heading of text with its section: the stretches that a
// person can correct.
func (s *Sectioner) Sentences(text string) []report.Section {
	return s.inner.Sentences(text, s.method)
}
