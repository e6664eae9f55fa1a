// Package section splits a report into sentences and gives each a section, after Apostolova et al.,
// "Automatic segmentation of clinical texts" (EMBC 2009): by heading rules, by the cosine to each
// section's words, or by linear SVMs whose scores are decoded as a sequence.
package section

import (
	"bytes"
	"slices"
	"sync"

	"radlabel/engine/report"
	"radlabel/resources"
)

// Method is a way to give sentences their sections.
type Method string

// The methods, best first.
const (
	SVM    Method = "svm"
	Cosine Method = "cosine"
	Rules  Method = "rules"
)

// Sectioner is settings and what was learnt with them. It never changes, and is safe for concurrent use.
type Sectioner struct {
	settings Settings
	rules    *rules
	model    *model
	clerical wordSet
}

// Default returns the built-in sectioner.
func Default() (*Sectioner, error) { return readDefault() }

var readDefault = sync.OnceValues(func() (*Sectioner, error) { return Read(bytes.NewReader(resources.Sectioner)) })

func newSectioner(settings Settings, m *model) (*Sectioner, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	r, err := compileRules(settings.Sections)
	if err != nil {
		return nil, err
	}
	return &Sectioner{settings: settings.clone(), rules: r, model: m, clerical: newWordSet(resources.ClericalWords)}, nil
}

// Settings returns a copy of the settings.
func (s *Sectioner) Settings() Settings { return s.settings.clone() }

// Names returns the names of the sections, in order.
func (s *Sectioner) Names() []string { return s.settings.names() }

// WithSettings returns a sectioner that follows other rules at once. It keeps what s has learnt,
// unless a section that it has learnt is removed.
func (s *Sectioner) WithSettings(settings Settings) (*Sectioner, error) {
	learnt, names := s.model.sections(), settings.names()
	removed := len(names) < len(s.settings.Sections) && (len(names) < learnt || !slices.Equal(names[:learnt], s.settings.names()[:learnt]))
	if !removed {
		return newSectioner(settings, s.model)
	}
	builtin, err := Default()
	if err != nil {
		return nil, err
	}
	return newSectioner(settings, builtin.model)
}

// Split returns the sections of text, and the lines that a labeller need not read.
func (s *Sectioner) Split(text string, method Method) (sections []report.Section, unread []report.Span) {
	d := s.rules.parse(text)
	labels, scores := s.label(d, method)
	if method == SVM {
		unread = s.unread(d, labels, scores)
	}
	return d.sections(labels, s.settings.Sections), unread
}

// Sentences returns each sentence and heading of text with its section.
func (s *Sectioner) Sentences(text string, method Method) []report.Section {
	d := s.rules.parse(text)
	labels, _ := s.label(d, method)
	sentences := make([]report.Section, len(labels))
	for i, l := range labels {
		sentences[i] = report.Section{Span: d.sentences[i].Span, Name: s.settings.Sections[l].Name}
	}
	return sentences
}

// label returns each sentence's section and, for the SVM, the scores behind them.
func (s *Sectioner) label(d *document, method Method) (labels []label, scores grid) {
	switch method {
	case Rules:
		return d.byRules(), scores
	case Cosine:
		labels = s.model.centroids.label(d)
	case SVM:
		scores = s.model.scores(d)
		labels = s.model.decode(d, scores)
	}
	// A section that was added since the last learning is known only by its heading.
	for i, heading := range d.lastHeadings() {
		opening := d.sentences[i].heading != none || i > 0 && d.sentences[i-1].heading != none
		ranOn := !opening && (labels[i] == recommendation || labels[i] == signoff)
		if int(heading) >= s.model.sections() && !ranOn {
			labels[i] = heading
		}
	}
	return labels, scores
}
