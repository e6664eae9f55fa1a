package section

import (
	"slices"

	"radlabel/engine/report"
)

// document is a report cut into sentences and words.
type document struct {
	text      string
	sentences []sentence
	words     [][]word // by sentence
}

func (r *rules) parse(text string) *document {
	d := &document{text: text, sentences: r.split(text)}
	d.words = make([][]word, len(d.sentences))
	all := make([]word, 0, len(text)/5)
	for i := range d.sentences {
		start := len(all)
		all = appendWords(all, d.sentence(i))
		d.words[i] = slices.Clip(all[start:])
	}
	return d
}

func (d *document) sentence(i int) string { return d.text[d.sentences[i].Start:d.sentences[i].End] }

// after returns the boundary that follows sentence i.
func (d *document) after(i int) boundary {
	if i+1 == len(d.sentences) {
		return edge
	}
	return d.sentences[i+1].before
}

// lastHeadings returns the section of the heading that each sentence is, or lies under.
func (d *document) lastHeadings() []label {
	labels := make([]label, len(d.sentences))
	last := none
	for i, s := range d.sentences {
		if s.heading != none {
			last = s.heading
		}
		labels[i] = last
	}
	return labels
}

// byRules gives each sentence the section of the last heading. Text above the first is findings,
// unless a findings heading is still to come, when it is the header.
func (d *document) byRules() []label {
	labels := d.lastHeadings()
	top := findings
	if slices.Contains(labels, findings) {
		top = demographics
	}
	for i := 0; i < len(labels) && labels[i] == none; i++ {
		labels[i] = top
	}
	return labels
}

// sections joins neighbouring sentences of one section.
func (d *document) sections(labels []label, definitions []Definition) []report.Section {
	var sections []report.Section
	for i, s := range d.sentences {
		if i > 0 && labels[i] == labels[i-1] {
			sections[len(sections)-1].End = s.End
		} else {
			sections = append(sections, report.Section{Span: s.Span, Name: definitions[labels[i]].Name})
		}
	}
	return sections
}
