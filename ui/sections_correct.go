package ui

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// correctable is a report whose sentences can be moved to other sections.
type correctable struct {
	engine.Entry
	sentences []report.Section // each with the section that it is shown in
}

func readCorrectable(p *engine.Project, key engine.Key) (correctable, error) {
	entries, err := p.Reports(key)
	if err != nil {
		return correctable{}, err
	}
	sectioner, err := p.Sectioner()
	if err != nil || len(entries[0].Sections) == 0 {
		return correctable{Entry: entries[0]}, err
	}
	c, shown := correctable{entries[0], sectioner.Sentences(entries[0].Text)}, entries[0].Sections
	for i, sentence := range c.sentences {
		for len(shown) > 1 && shown[0].End <= sentence.Start {
			shown = shown[1:]
		}
		c.sentences[i].Name = shown[0].Name
	}
	return c, nil
}

// sentenceAt returns the sentence at a place in the text, or the one before a place between two.
func (c correctable) sentenceAt(offset int) report.Section {
	after := slices.IndexFunc(c.sentences, func(s report.Section) bool { return s.Start > offset })
	if after < 0 {
		after = len(c.sentences)
	}
	return c.sentences[max(after-1, 0)]
}

// opening returns the start of a sentence, on one line.
func (c correctable) opening(sentence report.Section, most int) string {
	return shortened(strings.Join(strings.Fields(c.Text[sentence.Start:sentence.End]), " "), most)
}

func (w *window) correctSection(key engine.Key, span report.Span, name string) {
	w.changeSections(func(p *engine.Project) error { return p.CorrectSection(key, report.Section{Span: span, Name: name}) }, nil)
}

// sentenceMenu offers each section for a sentence.
func (w *window) sentenceMenu(c correctable, sentence report.Section) *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, name := range w.project.info.Sections {
		item := fyne.NewMenuItem(sectionTitle(name), func() { w.correctSection(c.Key, sentence.Span, name) })
		item.Checked = name == sentence.Name
		menu.Items = append(menu.Items, item)
	}
	for _, made := range slices.Backward(c.Corrections) {
		if made.Start < sentence.End && sentence.Start < made.End {
			undo := fyne.NewMenuItem("Undo my correction", func() { w.correctSection(c.Key, made.Span, "") })
			menu.Items = append(menu.Items, fyne.NewMenuItemSeparator(), undo)
			break
		}
	}
	return menu
}

// askCorrection is the keyboard's way to the sentence menu.
func (w *window) askCorrection(c correctable) {
	if len(c.sentences) == 0 {
		return
	}
	names, starts := w.project.info.Sections, make([]string, len(c.sentences))
	for i, s := range c.sentences {
		starts[i] = fmt.Sprintf("%d. %s", i+1, c.opening(s, 56))
	}
	section := newChoice(func(int) {})
	showSection := func(i int) { section.set(sectionTitles(names), slices.Index(names, c.sentences[i].Name)) }
	sentence := newChoice(showSection)
	sentence.set(starts, 0)
	showSection(0)
	move := primaryButton("Move it", func() {
		if to := section.SelectedIndex(); to >= 0 {
			w.correctSection(c.Key, c.sentences[sentence.SelectedIndex()].Span, names[to])
		}
	})
	form := widgets.Column(theme.Gap, titled("This sentence", sentence.Select), titled("belongs in", section.Select))
	w.showDialog("Correct a sentence's section", form, move, widget.NewButton("Cancel", nil))
	w.Canvas().Focus(sentence.Select)
}

func sectionTitle(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + name[size:]
}

func sectionTitles(names []string) []string {
	titles := make([]string, len(names))
	for i, name := range names {
		titles[i] = sectionTitle(name)
	}
	return titles
}
