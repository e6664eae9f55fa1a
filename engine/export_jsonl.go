package engine

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"time"

	"radlabel/engine/internal/project"
	"radlabel/engine/report"
)

type jsonReport struct {
	ID       string               `json:"id"`
	Row      int                  `json:"row"`
	Text     string               `json:"text"`
	Sections []jsonSection        `json:"sections"`
	Labels   map[string]jsonLabel `json:"labels,omitzero"`
	Review   string               `json:"needs_review,omitzero"`
	Withheld bool                 `json:"withheld,omitzero"`
	Excluded *jsonExclusion       `json:"excluded,omitzero"`
	Locked   *bool                `json:"locked_version,omitzero"`
}

type jsonExclusion struct {
	Reason string `json:"reason"`
	jsonDecision
}

type jsonDecision struct {
	Source   string    `json:"source,omitzero"`
	Reviewer string    `json:"reviewer,omitzero"`
	Time     time.Time `json:"time,omitzero"`
}

func newJSONDecision(d *project.Decision) jsonDecision {
	return jsonDecision{d.Step.Source, d.Step.Reviewer, d.Step.Time}
}

type jsonSection struct {
	Section string `json:"section"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
}

type jsonLabel struct {
	Score     *float64        `json:"score,omitzero"`
	Label     int             `json:"label"`
	Attention []jsonHighlight `json:"attention,omitzero"`
	jsonDecision
}

type jsonHighlight struct {
	Start  int     `json:"start"`
	End    int     `json:"end"`
	Weight float64 `json:"weight"`
}

type jsonlWriter struct {
	out        *bufio.Writer
	encoder    *json.Encoder
	categories []report.Category
	lock       lockState
}

func newJSONLWriter(to io.Writer, categories []report.Category, lock lockState) jsonlWriter {
	w := jsonlWriter{out: bufio.NewWriterSize(to, 256<<10), categories: categories, lock: lock}
	w.encoder = json.NewEncoder(w.out)
	w.encoder.SetEscapeHTML(false)
	return w
}

func (w jsonlWriter) write(e project.Entry) error {
	point := codePoints(e.Record.Text)
	out := jsonReport{ID: e.Record.ID, Row: e.Record.Row, Text: e.Record.Text, Sections: []jsonSection{}}
	for _, s := range e.Result.Sections {
		out.Sections = append(out.Sections, jsonSection{s.Name, point[s.Start], point[s.End]})
	}
	if w.lock.checked {
		out.Locked = &w.lock.same
	}
	v := verdictOf(e)
	if reason := v.exclusion(); reason != "" {
		out.Excluded = &jsonExclusion{reason, newJSONDecision(e.Decided[project.Exclusion])}
	} else if v.Predictions != nil || v.decided != nil {
		out.Labels, out.Review, out.Withheld = jsonLabels(v, point), strings.Join(v.reasons(w.categories), "; "), v.proposal() != ""
	}
	return w.encoder.Encode(out)
}

// jsonLabels gives even labels that are withheld, since programs rely on every labelled report having them.
func jsonLabels(v verdict, point []int) map[string]jsonLabel {
	labels := map[string]jsonLabel{}
	for _, p := range v.Predictions {
		label := jsonLabel{Score: &p.Score, Label: zeroOrOne(p.Label)}
		if p.Attention != nil {
			label.Attention = make([]jsonHighlight, len(p.Attention))
		}
		for i, h := range p.Attention {
			label.Attention[i] = jsonHighlight{point[h.Start], point[h.End], h.Weight}
		}
		labels[p.Category] = label
	}
	for category, d := range v.decided {
		if label := labels[category]; category != project.Exclusion {
			label.Label, label.jsonDecision = zeroOrOne(d.Value == project.Yes), newJSONDecision(d)
			labels[category] = label
		}
	}
	return labels
}

// codePoints returns, for each byte offset at which a character starts or the text ends, the characters before it.
func codePoints(text string) []int {
	points, n := make([]int, len(text)+1), 0
	for offset := range text {
		points[offset] = n
		n++
	}
	points[len(text)] = n
	return points
}

func (w jsonlWriter) finish(*tally) ([]string, error) { return nil, w.out.Flush() }

func (jsonlWriter) close() {}
