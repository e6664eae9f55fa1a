package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/engine/report"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

func (s *checkScreen) askReaderFile() {
	project, field := s.project, s.w.besideProject(" second reader"+engine.ProjectExtension)
	about := paragraph("The file holds the sample's reports, shuffled, and the criteria. It has no score, none of your answers and no other report. " +
		"The reports' text is unencrypted, with any names in it, so send it only where patient data may go.")
	s.w.showForm("Send to a second reader", widgets.Column(theme.Gap, about, field.box), nil, primaryButton("Save", func() {
		path := field.path(engine.ProjectExtension)
		s.w.write(path, "Your colleague opens it in RadLabel. When it comes back, and you have finished your own reading, press “Import a reading…”.",
			func(ctx context.Context) error { return project.SendToReader(ctx, path) })
	}))
}

func (s *checkScreen) chooseReading() {
	s.w.chooseFile("Choose the second reader's file", s.importReading)
}

func (s *checkScreen) importReading(path string) {
	read := 0
	s.w.change(func(p *engine.Project) (err error) {
		read, err = p.ImportReading(path)
		return err
	}, func(err error) {
		if s.w.showError(err); err == nil {
			c := s.project.info.Check
			s.w.tell("The reading is imported", fmt.Sprintf("The second reader has read %s of %s, and differs from you on %s.",
				number(read), counted(len(c.First), "report"), number(len(c.Disagreements()))))
		}
	})
}

func (s *checkScreen) askReport(v report.Validation) {
	field, keep := s.w.besideProject(" validation.html"), s.project.info.Path
	mistakes := widget.NewCheck("Include the errors, with their IDs and report text", nil)
	about := paragraph("One page that opens in any browser, with the results of every category, the criteria, the exclusions and a methods paragraph.")
	s.w.showForm("Save the report", widgets.Column(theme.Gap, about, mistakes, field.box), nil, primaryButton("Save", func() {
		if v.Findings = slices.Clone(v.Findings); !mistakes.Checked {
			for i := range v.Findings {
				v.Findings[i].Mistakes = nil
			}
		}
		path := field.path(".html")
		s.w.confirmReplacing(path, func() {
			s.w.write(path, "", func(context.Context) error { return engine.WriteValidation(path, v, keep) })
		})
	}))
}
