package engine

import (
	"cmp"
	"context"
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
func (m *matcher) searchesSection() bool { return m.Section != "" && len(m.terms) > 0 }

func (m *matcher) checkSection(names []string) error {
	if m.Section == "" {
		return nil
	}
	return section.CheckName(m.Section, names)
}

func (m *matcher) matchesSection(sections []foldedSection) bool {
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
func (p *Project) inSection(ctx context.Context, keys []Key, m matcher) ([]Key, error) {
	run, s := p.view()
	if err := m.checkSection(s.names(run)); err != nil || !m.searchesSection() {
		return keys, err
	}
	sections, err := p.foldedSections(ctx, keys)
	if err != nil {
		return nil, err
	}
	matches := make([]bool, len(keys))
	inParallel(len(keys), func(i int) { matches[i] = m.matchesSection(sections[i]) })
	kept := keys[:0]
	for i, key := range keys {
		if matches[i] {
			kept = append(kept, key)
		}
	}
	return kept, nil
}

// prepareSections has the sections of every labelled report remembered.
func (p *Project) prepareSections(ctx context.Context, s *shelf) error {
	for page := range slices.Chunk(s.listings, shelfPage) {
		var keys []Key
		p.mu.Lock()
		for _, l := range page {
			if p.index != nil && p.verdict(l).Predictions != nil {
				keys = append(keys, l.Key)
			}
		}
		p.mu.Unlock()
		if _, err := p.foldedSections(ctx, keys); err != nil {
			return err
		}
	}
	return nil
}

// foldedSections returns the sections of each of the reports.
func (p *Project) foldedSections(ctx context.Context, keys []Key) ([][]foldedSection, error) {
	p.mu.Lock()
	run, s, known := p.run, p.sectioning, p.sectionWords
	shelf, err := p.loadShelf()
	p.mu.Unlock()
	if err != nil {
		return nil, err
	}
	folded, err := shelf.foldedTexts(ctx)
	if err != nil {
		return nil, fileError("read", p.path, err)
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.byKey == nil || known.run != run.ID {
		known.run, known.byKey = run.ID, map[Key][]foldedSection{}
	}
	all := make([][]foldedSection, len(keys))
	var unknown []Key
	var places []int
	for i, key := range keys {
		if all[i] = known.byKey[key]; all[i] == nil || s.corrections[key] != nil {
			unknown, places = append(unknown, key), append(places, i)
		}
	}
	for page := range slices.Chunk(unknown, shelfPage) {
		entries, err := s.entries(p.db, run, page)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fileError("read", p.path, err)
		}
		for i, e := range entries {
			place, _ := placeOf(shelf.listings, page[i]) // the keys came from these listings
			sections := share(foldSections(e.Record.Text, e.Result.Sections), folded[shelf.listings[place].Text])
			if all[places[0]], places = sections, places[1:]; len(sections) > 0 && s.corrections[page[i]] == nil {
				known.byKey[page[i]] = sections
			}
		}
	}
	return all, ctx.Err()
}

// share makes sections use the memory of their report's folded text.
func share(sections []foldedSection, whole string) []foldedSection {
	for i, s := range sections {
		if at := strings.Index(whole, s.text); at >= 0 {
			sections[i].text, whole = whole[at:at+len(s.text)], whole[at+len(s.text):]
		}
	}
	return sections
}

// matchesEntry applies the whole filter to a report that has its sections.
func (m *matcher) matchesEntry(e project.Entry) bool {
	switch r := e.Record; {
	case !m.matchesVerdict(verdictOf(e), r.Text != ""), m.column >= 0 && !m.passes(cellText(r.Rows[0], m.column), r.Date), !m.matchesPatient(r.Patient):
		return false
	case m.searchesSection():
		return m.matchesSection(foldSections(r.Text, e.Result.Sections))
	default:
		return len(m.terms) == 0 || m.matchesWords(fold(r.Text), r.ID, r.Patient)
	}
}
