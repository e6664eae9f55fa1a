package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

var (
	dateOrders      = []string{"", engine.DayFirst, engine.MonthFirst, engine.YearFirst}
	dateOrderTitles = []string{"(tell from the dates)", "Day first: 31/12/20", "Month first: 12/31/20", "Year first: 20/12/31"}
)

const dateOrderTitle = "Order of day and month"

// askDateOrder is for a file whose dates could be read in two ways. With an answer it is checked again, and then goes on.
func (p *previewPage) askDateOrder() {
	answer := func(title, order string) *widget.Button {
		return widget.NewButton(title, func() {
			p.proceed = true
			p.change(func(o *engine.InputOptions) { o.DateOrder = order })
		})
	}
	question := fmt.Sprintf("Nothing in the column “%s” settles it. A date such as 03/04/2021 is 3 April with the day first, and March 4 with the month first.",
		shortened(p.preview.Options.DateColumn, 40))
	p.screen.w.showDialog("Does the day or the month come first?", paragraph(question),
		answer("Day first", engine.DayFirst), answer("Month first", engine.MonthFirst), widget.NewButton("Leave unknown", p.start), widget.NewButton("Cancel", nil))
}

// askDates lets the dates of the open project be read afresh. It calls then once they have been.
func (w *window) askDates(then func()) {
	p := w.project
	columns := p.cellColumns()
	column, order := optionalChoice("(none)", columns, slices.Index(columns, p.info.DateColumn)), optionalChoice(dateOrderTitles[0], dateOrderTitles[1:], -1)
	about := paragraph(fmt.Sprintf("The date is known for %s of %s.", number(p.info.Dated), counted(p.info.Receipt.Reports, "report")))
	form := widgets.Column(theme.Gap, about, titled("Exam date", column.Select), titled(dateOrderTitle+", if the dates do not show it", order.Select))
	w.showForm("Exam dates", form, nil, primaryButton("Read the dates", func() {
		name, order := append([]string{engine.NoColumn}, columns...)[column.SelectedIndex()], dateOrders[order.SelectedIndex()]
		var notices []string
		w.change(func(p *engine.Project) (err error) {
			notices, err = p.SetDates(context.Background(), name, order)
			return err
		}, func(err error) {
			if w.showError(err); err == nil && len(notices) > 0 {
				w.tell("Check the dates", strings.Join(notices, "\n"))
			}
			then()
		})
	}))
}
