package validate

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"time"

	"radlabel/engine/report"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// WriteHTML writes a validation as one page that has no script and needs no other file.
// It shows the mistakes that have an ID or a text.
func WriteHTML(w io.Writer, v report.Validation) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"number": number, "title": title, "answered": answered, "score": shortPercent, "methods": Methods, "list": list,
		"percent": percentFigure, "fraction": fractionFigure, "roc": rocPlot, "calibration": calibrationPlot, "shown": shownMistakes,
		"date": func(t time.Time) string { return t.Format(dateLayout) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, page{v, template.CSS(pageStyle)})
}

// page is what the template is given.
type page struct {
	report.Validation
	Style template.CSS
}

func (p page) Weighted() bool { return len(p.Strata) > 1 }

func (p page) HasMistakes() bool {
	return slices.ContainsFunc(p.Findings, func(f report.Finding) bool { return len(shownMistakes(f)) > 0 })
}

func shownMistakes(f report.Finding) []report.Mistake {
	return slices.DeleteFunc(slices.Clone(f.Mistakes), func(m report.Mistake) bool { return m.ID == "" && m.Text == "" })
}

// step is a box of the flow chart, and the reports that leave after it.
type step struct {
	tally
	Leaving tally
	Reasons []tally
}

func (p page) Flow() []step {
	excluded, reasons := byReason(p.Excluded)
	all, analysed := tally{"with text", p.Reports}, step{tally: tally{"analysed", p.Analysed}}
	if p.Locked.IsZero() {
		return []step{{all, tally{"excluded", excluded}, reasons}, analysed}
	}
	if n := unread(p.Validation); n > 0 {
		excluded, reasons = excluded+n, append(reasons, tally{"not read", n})
	}
	ineligible, why := byReason(p.Ineligible)
	population, drawn := sizes(p.Strata)
	eligible := tally{"eligible", population}
	if p.ByPatient {
		eligible.What += ", one per patient"
	}
	return []step{
		{all, tally{"not eligible", ineligible}, why},
		{eligible, tally{"not drawn", population - drawn}, nil},
		{tally{"drawn at random", drawn}, tally{"left out", excluded}, reasons},
		analysed,
	}
}

// rater is a row of a table of figures.
type rater struct {
	Name string
	report.Performance
}

func (p page) Summary() (rows []rater) {
	for _, f := range p.Findings {
		rows = append(rows, rater{title(f.Category), f.Model})
	}
	return rows
}

func (p page) Raters(f report.Finding) []rater {
	rows := []rater{{"Model", f.Model}}
	for i, performance := range f.Readers {
		name := fmt.Sprintf("Reader %d", i+1)
		if i < len(p.Readers) && p.Readers[i] != "" {
			name = p.Readers[i]
		}
		rows = append(rows, rater{name, performance})
	}
	return rows
}

// figure is an estimate as it is shown.
type figure struct{ Value, Interval string }

func percentFigure(e report.Estimate) figure  { return newFigure(e, 100, 1, "%") }
func fractionFigure(e report.Estimate) figure { return newFigure(e, 1, 3, "") }

func newFigure(e report.Estimate, scale float64, decimals int, unit string) figure {
	if math.IsNaN(e.Value) {
		return figure{Value: "–"}
	}
	format := func(x float64) string { return strconv.FormatFloat(scale*x, 'f', decimals, 64) }
	f := figure{Value: format(e.Value) + unit}
	if e.Value < 1 && format(e.Value) == format(1) { // rounding must not make it perfect
		f.Value = ">" + format(1-math.Pow10(-decimals)/scale) + unit
	}
	if e.High-e.Low > 1e-9 { // kappa has none if agreement is perfect, or if a reader gave one answer throughout
		f.Interval = format(e.Low) + " to " + format(e.High)
	}
	return f
}
