package engine

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"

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
}

type jsonSection struct {
	Section string `json:"section"`
	Start   int    `json:"start"`
	End     int    `json:"end"`
}

type jsonLabel struct {
	Score     float64         `json:"score"`
	Label     int             `json:"label"`
	Attention []jsonHighlight `json:"attention,omitzero"`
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
}

func newJSONLWriter(to io.Writer, categories []report.Category) jsonlWriter {
	w := jsonlWriter{out: bufio.NewWriterSize(to, 256<<10), categories: categories}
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
	if e.Result.Predictions != nil {
		out.Labels, out.Review = map[string]jsonLabel{}, strings.Join(reviewReasons(e.Result, w.categories), "; ")
	}
	for _, p := range e.Result.Predictions {
		label := jsonLabel{Score: p.Score, Label: zeroOrOne(p.Label)}
		if p.Attention != nil {
			label.Attention = make([]jsonHighlight, len(p.Attention))
		}
		for i, h := range p.Attention {
			label.Attention[i] = jsonHighlight{point[h.Start], point[h.End], h.Weight}
		}
		out.Labels[p.Category] = label
	}
	return w.encoder.Encode(out)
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
