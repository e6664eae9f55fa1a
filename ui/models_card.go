package ui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// describeModel lays out what a model's file says of it.
func describeModel(card engine.ModelCard) fyne.CanvasObject {
	if card.Problem != nil {
		return widgets.Banner(theme.Notice, paragraph(sentence(card.Problem)))
	}
	var bases, data []string
	for _, c := range card.Categories {
		bases, data = appendNew(bases, c.Base), appendNew(data, c.Data...)
	}
	facts := widgets.Column(2,
		termRow("File", paragraph(dotted(cmp.Or(card.Path, "Built into RadLabel"), humanize.Bytes(uint64(card.Bytes))))),
		termRow("Made from", paragraph(cmp.Or(strings.Join(bases, ", "), "Not recorded"))),
		termRow("Trained on", paragraph(cmp.Or(strings.Join(data, "; "), "Not recorded"))))
	caution := "These figures come from reports that were kept out of training, counted under “Yes / no”. A validation set also chose the threshold. " +
		"RadLabel's built-in reports are model-written and model-labelled, and no clinician has validated its models. " +
		"Your own reports may read differently, so check a sample of them before you rely on the labels."
	if !slices.ContainsFunc(card.Categories, func(c engine.CategoryCard) bool { return len(c.Scores) > 0 }) {
		caution = "This model's file records no scores. Check a sample of your own reports before you rely on its labels."
	}
	return widgets.Column(theme.Gap*1.5, facts, scoresTable(card.Categories), widgets.NewParagraph(caution, widgets.Caption))
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if item != "" && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func scoresTable(categories []engine.CategoryCard) fyne.CanvasObject {
	table := widgets.Column(2, scoresRow(widgets.Label, "Category", "Yes from", "Sensitivity", "Specificity", "AUC", "Yes / no", "Set"))
	for _, c := range categories {
		cells := []string{c.Title, widgets.Percent(c.Threshold), "–", "–", "–", "–", "none"}
		if len(c.Scores) > 0 {
			s := c.Scores[max(slices.IndexFunc(c.Scores, func(s engine.Scores) bool { return s.On == "test" }), 0)]
			cells = append(cells[:2], figure("%.1f%%", 100*s.Sensitivity), figure("%.1f%%", 100*s.Specificity), figure("%.3f", s.AUC),
				number(s.Positives)+" / "+number(s.Negatives), s.On)
		}
		table.Add(widgets.Rule())
		table.Add(scoresRow(widgets.Body, cells...))
	}
	return table
}

func scoresRow(style widgets.Style, cells ...string) fyne.CanvasObject {
	row := widgets.Row(theme.Gap)
	for i, share := range []float32{5, 3, 3.5, 3.5, 2.2, 4.3, 3.7} {
		row.Add(widgets.GrowBy(share, widgets.NewLine(cells[i], style)))
	}
	return row
}

// figure gives a dash where there was nothing to count.
func figure(format string, value float64) string {
	if math.IsNaN(value) {
		return "–"
	}
	return fmt.Sprintf(format, value)
}
