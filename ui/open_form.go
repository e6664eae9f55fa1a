package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

// headerChoices is how many of the first rows are offered as the header.
const headerChoices = 30

// readingForm shows every guess about how to read a file, and lets the user change it.
type readingForm struct {
	box      *fyne.Container
	onChange func(edit func(*engine.InputOptions))
	preview  engine.Preview

	sheet, encoding, header, id, patient, line *choice
	date, order                                *choice
	texts                                      []*choice // one for each text column, and one to add another
	sheetBox, encodingBox, textsBox, orderBox  *fyne.Container
}

func newReadingForm(onChange func(edit func(*engine.InputOptions))) *readingForm {
	f := &readingForm{onChange: onChange, textsBox: widgets.Column(theme.Gap / 2)}
	f.sheet = f.newTableChoice(func(o *engine.InputOptions, i int) { o.Sheet, o.HeaderRow = f.preview.Sheets[i], 0 })
	f.encoding = f.newTableChoice(func(o *engine.InputOptions, i int) { o.Encoding, o.HeaderRow = f.encoding.Options[i], 0 })
	f.header = f.newTableChoice(func(o *engine.InputOptions, i int) {
		if o.Sheet, o.HeaderRow = f.sheetInView(), engine.NoHeader; i > 0 {
			o.HeaderRow = f.preview.Rows[i-1].Number
		}
	})
	f.id = f.newColumnChoice(func(o *engine.InputOptions, name string) { o.IDColumn = name })
	f.patient = f.newColumnChoice(func(o *engine.InputOptions, name string) { o.PatientColumn = name })
	f.line = f.newColumnChoice(func(o *engine.InputOptions, name string) { o.LineColumn = name })
	f.date = f.newColumnChoice(func(o *engine.InputOptions, name string) { o.DateColumn, o.DateOrder = name, "" })
	f.order = newChoice(func(i int) { f.onChange(func(o *engine.InputOptions) { o.DateOrder = dateOrders[i] }) })
	f.orderBox = titled(dateOrderTitle, f.order.Select)
	f.sheetBox, f.encodingBox = titled("Sheet", f.sheet.Select), titled("Text encoding (if accents look wrong)", f.encoding.Select)
	f.box = widgets.Column(theme.Gap,
		f.sheetBox, f.encodingBox, titled("Column names are in", f.header.Select), titled("Report text", f.textsBox),
		titled("Report ID", f.id.Select), titled("Patient ID", f.patient.Select), titled("Exam date", f.date.Select), f.orderBox,
		titled("Line column, to join a report's rows", f.line.Select))
	return f
}

// sheetInView is empty for a text file. Later choices name it, or the sheet would be guessed afresh to suit them.
func (f *readingForm) sheetInView() string {
	if f.preview.Sheets == nil {
		return ""
	}
	return f.preview.Options.Sheet
}

// newTableChoice is for a choice that changes what the columns are, so that they must be guessed again.
func (f *readingForm) newTableChoice(edit func(o *engine.InputOptions, index int)) *choice {
	return newChoice(func(i int) {
		f.onChange(func(o *engine.InputOptions) {
			o.TextColumns, o.IDColumn, o.PatientColumn, o.LineColumn, o.DateColumn, o.DateOrder = nil, "", "", "", "", ""
			edit(o, i)
		})
	})
}

// newColumnChoice is for a choice whose first option means no column, and whose others are the columns.
func (f *readingForm) newColumnChoice(edit func(o *engine.InputOptions, name string)) *choice {
	return newChoice(func(i int) {
		f.onChange(func(o *engine.InputOptions) {
			o.Sheet = f.sheetInView()
			edit(o, append([]string{engine.NoColumn}, f.preview.Columns...)[i])
		})
	})
}

func (f *readingForm) show(p engine.Preview) {
	f.preview = p
	o := p.Options
	f.sheet.set(p.Sheets, slices.Index(p.Sheets, o.Sheet))
	f.encoding.set(p.Encodings, slices.Index(p.Encodings, o.Encoding))
	setVisible(f.sheetBox, p.Sheets != nil)
	setVisible(f.encodingBox, p.Encodings != nil)
	f.showHeader()
	f.showTexts()
	f.showColumn(f.id, "(use the row number)", o.IDColumn)
	f.showColumn(f.patient, "(none)", o.PatientColumn)
	f.showColumn(f.line, "(each row is a whole report)", o.LineColumn)
	f.showColumn(f.date, "(none)", o.DateColumn)
	f.showOrder(o.DateOrder, false)
}

// showOrder shows the order of the dates only if they have one, or need one.
func (f *readingForm) showOrder(order string, needed bool) {
	f.order.set(dateOrderTitles, slices.Index(dateOrders, order))
	setVisible(f.orderBox, order != "" || needed)
	f.box.Refresh()
}

func (f *readingForm) showColumn(c *choice, none, name string) {
	c.set(append([]string{none}, f.preview.Columns...), slices.Index(f.preview.Columns, name)+1)
}

func (f *readingForm) showHeader() {
	options, selected := []string{"(no row: there are no names)"}, 0
	for i, row := range f.preview.Rows {
		if row.Number == f.preview.Options.HeaderRow {
			selected = i + 1
		} else if i >= headerChoices && row.Number > f.preview.Options.HeaderRow {
			break
		}
		cells := slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return cell == "" })
		start := fmt.Sprintf("%.48s", strings.Join(cells, ", "))
		options = append(options, fmt.Sprintf("Row %d: %s", row.Number, strings.Join(strings.Fields(start), " ")))
	}
	f.header.set(options, selected)
}

func (f *readingForm) showTexts() {
	names := f.preview.Options.TextColumns
	for i := len(f.texts); i <= len(names); i++ {
		f.texts = append(f.texts, f.newColumnChoice(func(o *engine.InputOptions, name string) {
			o.TextColumns = withColumn(f.preview.Options.TextColumns, i, name)
		}))
	}
	f.textsBox.Objects = nil
	for i, name := range append(slices.Clone(names), engine.NoColumn) {
		none := "(add a column that follows it)"
		switch {
		case i == 0:
			none = "(let RadLabel guess)"
		case i < len(names):
			none = "(leave this one out)"
		}
		f.showColumn(f.texts[i], none, name)
		f.textsBox.Add(f.texts[i].Select)
	}
}

// withColumn returns names with the one at i replaced, added, or for NoColumn removed.
func withColumn(names []string, i int, name string) []string {
	names = append(slices.Clone(names), engine.NoColumn)
	names[i] = name
	return slices.DeleteFunc(names, func(name string) bool { return name == engine.NoColumn })
}
