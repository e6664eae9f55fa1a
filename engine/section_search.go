package engine

import (
	"slices"
	"strings"
	"sync"

	"radlabel/engine/internal/project"
	"radlabel/engine/internal/section"
	"radlabel/engine/report"
)

// foldedSection is a stretch of a report, fit for searching.
type foldedSection struct{ name, text string }

func foldSections(text string, sections []report.Section) []foldedSection {
	folded := make([]foldedSection, len(sections))
	for i, s := range sections {
		folded[i] = foldedSection{s.Name, fold(text[s.Start:s.End])}
	}
	return folded
}

// searchesSection tells whether the filter has words that must stand in one section.
func (m matcher) searchesSection() bool { return m.Section != "" && len(m.terms) > 0 }

func (m matcher) checkSection(names []string) error {
	if m.Section == "" {
		return nil
	}
	return section.CheckName(m.Section, names)
}

func (m matcher) matchesSection(sections []foldedSection) bool {
	for _, term := range m.terms {
		if !slices.ContainsFunc(sections, func(s foldedSection) bool { return s.name == m.Section && strings.Contains(s.text, term) }) {
			return false
		}
	}
	return true
}

// sectionWords remembers the sections of the reports that searches have had to look into, for as long
// as the sectioner stays the same.
type sectionWords struct {
	mu    sync.Mutex
	run   int64
	byKey map[Key][]foldedSection // never of a corrected report
}

// inSection returns those of keys whose reports have the search's words in its section. It does not
// hold p.mu, since sectioning many reports takes a while.
func (p *Project) inSection(keys []Key, m matcher) ([]Key, error) {
	p.mu.Lock()
	run, s, known := p.run, p.sectioning, p.sectionWords
	p.mu.Unlock()
	if err := m.checkSection(s.names(run)); err != nil || !m.searchesSection() {
		return keys, err
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.byKey == nil || known.run != run.ID {
		known.run, known.byKey = run.ID, map[Key][]foldedSection{}
	}
	matches := make(map[Key]bool, len(keys))
	var unknown []Key
	for _, key := range keys {
		if sections, ok := known.byKey[key]; ok && s.corrections[key] == nil {
			matches[key] = m.matchesSection(sections)
		} else {
			unknown = append(unknown, key)
		}
	}
	for page := range slices.Chunk(unknown, pageSize) {
		entries, err := s.entries(p.db, run, page)
		if err != nil {
			return nil, fileError("read", p.path, err)
		}
		for i, e := range entries {
			sections := foldSections(e.Record.Text, e.Result.Sections)
			if matches[page[i]] = m.matchesSection(sections); len(sections) > 0 && s.corrections[page[i]] == nil {
				known.byKey[page[i]] = sections
			}
		}
	}
	return slices.DeleteFunc(keys, func(key Key) bool { return !matches[key] }), nil
}

// matchesEntry applies the whole filter to a report that has its sections.
func (m matcher) matchesEntry(e project.Entry) bool {
	switch r := e.Record; {
	case !m.matchesResult(e.Result):
		return false
	case m.searchesSection():
		return m.matchesSection(foldSections(r.Text, e.Result.Sections))
	default:
		return len(m.terms) == 0 || m.matchesWords(fold(r.Text), r.ID, r.Patient)
	}
}
