package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// rulesPanel adds, renames and removes sections, and edits the rules of one.
type rulesPanel struct {
	s   *sectionsScreen
	box *fyne.Container

	chosen  int
	filling bool // the fields are being set, not typed in

	section           *choice
	remove            *widget.Button
	phrases, patterns *linesEntry
	problem           *notice
}

// linesEntry holds one item a line, and leaves Tab to move the keyboard on.
type linesEntry struct{ widget.Entry }

func newLinesEntry(placeHolder string, onChanged func()) *linesEntry {
	e := &linesEntry{}
	e.MultiLine, e.Wrapping, e.PlaceHolder = true, fyne.TextWrap(fyne.TextTruncateClip), placeHolder
	e.OnChanged = func(string) { onChanged() }
	e.ExtendBaseWidget(e)
	e.SetMinRowsVisible(2)
	return e
}

func (e *linesEntry) AcceptsTab() bool { return false }

func (e *linesEntry) lines() (lines []string) {
	for line := range strings.Lines(e.Text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (e *linesEntry) setLines(lines []string) {
	if !slices.Equal(lines, e.lines()) { // or the cursor would jump
		e.CursorRow, e.CursorColumn = 0, 0
		e.SetText(strings.Join(lines, "\n"))
	}
}

func newRulesPanel(s *sectionsScreen) *rulesPanel {
	p := &rulesPanel{s: s, problem: newNotice(theme.Notice)}
	p.section = newChoice(func(i int) {
		p.chosen = i
		p.show()
	})
	p.phrases = newLinesEntry("For example: Bottom line", p.onTyped)
	p.patterns = newLinesEntry("For example: (final )?verdicts?", p.onTyped)
	p.remove = widget.NewButton("Remove", p.onRemove)
	p.box = widgets.Column(theme.Gap,
		widgets.Row(theme.Gap/2, widgets.Grow(p.section.Select), widget.NewButton("Rename…", p.onRename), p.remove, widget.NewButton("Add…", func() { p.add("") })),
		widgets.GrowBy(3, titled("Headings that start this section, one a line", widgets.Grow(p.phrases))),
		widgets.NewParagraph("Capitals, colons and small typing slips do not matter.", widgets.Caption),
		widgets.Grow(titled("Regular expressions for whole headings (optional)", widgets.Grow(p.patterns))),
		p.problem.box)
	return p
}

func (p *rulesPanel) show() {
	sections := p.s.sectioner.Settings().Sections
	p.chosen = min(p.chosen, len(sections)-1)
	p.section.set(sectionTitles(p.s.names()), p.chosen)
	p.filling = true
	p.phrases.setLines(sections[p.chosen].Phrases)
	p.patterns.setLines(sections[p.chosen].Patterns)
	p.filling = false
	p.problem.set("")
	setVisible(p.remove, p.chosen >= engine.StandardSections)
	p.box.Refresh()
}

func (p *rulesPanel) onTyped() {
	if p.filling {
		return
	}
	next, err := p.s.edited(func(s *engine.SectionSettings) error {
		s.Sections[p.chosen].Phrases, s.Sections[p.chosen].Patterns = p.phrases.lines(), p.patterns.lines()
		return nil
	})
	if err != nil {
		p.problem.set(sentence(err) + " Until that is mended, the last good rules apply.")
		p.box.Refresh()
		return
	}
	p.problem.set("")
	p.s.adoptTyped(next)
}

func (p *rulesPanel) askName(title, verb, name string, onGiven func(name string)) {
	w := p.s.w
	entry := &dialogEntry{w: w}
	entry.ExtendBaseWidget(entry)
	entry.SetText(name)
	entry.CursorColumn = len([]rune(name))
	give := primaryButton(verb, func() { onGiven(strings.TrimSpace(entry.Text)) })
	w.showDialog(title, titled("Its name", entry), give, widget.NewButton("Cancel", nil))
	w.Canvas().Focus(entry)
}

// add asks for the name of a new section, which that heading starts unless it is empty.
func (p *rulesPanel) add(heading string) {
	p.askName("Add a section", "Add", strings.ToLower(shortened(heading, 30)), func(name string) {
		outcome := fmt.Sprintf("“%s” now starts the %s section.", heading, name)
		if heading == "" {
			outcome = fmt.Sprintf("“%s” is added. Type the headings that start it, or click sentences that belong in it.", name)
		}
		next, err := p.s.edited(func(s *engine.SectionSettings) error {
			if s.Sections = append(s.Sections, engine.SectionDefinition{Name: name}); heading == "" {
				return nil
			}
			return s.Assign(heading, name)
		})
		if p.s.w.showError(err); err == nil {
			p.chosen = len(p.s.names())
			p.s.adopt(next, outcome)
		}
	})
}

func (p *rulesPanel) onRename() {
	from := p.s.names()[p.chosen]
	p.askName("Rename the section", "Rename", from, func(to string) {
		next, err := p.s.edited(func(s *engine.SectionSettings) error { return s.Rename(from, to) })
		if p.s.w.showError(err); err == nil {
			p.s.w.changeSections(func(project *engine.Project) error { return project.RenameSection(from, to) }, p.s.load)
			p.s.say("")
			p.s.show(next)
		}
	})
}

func (p *rulesPanel) onRemove() {
	p.s.edit(fmt.Sprintf("“%s” is removed. If you had pressed “Learn from my reports”, press it again.", p.s.names()[p.chosen]), func(s *engine.SectionSettings) error {
		s.Sections = slices.Delete(s.Sections, p.chosen, p.chosen+1)
		return nil
	})
}
