package engine

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"errors"

	"radlabel/engine/internal/intake"
	"radlabel/engine/internal/project"
	"radlabel/engine/internal/sheet"
)

// pseudonymBytes makes two of ten million patients share a pseudonym less than once in ten billion projects.
const pseudonymBytes = 10

func (p *Project) pseudonymSecret(ctx context.Context, layout intake.Layout) ([]byte, error) {
	if layout.Patient < 0 {
		return nil, fileError("export", p.path, errors.New("pseudonyms need a patient column, and it has none"))
	}
	secret, err := p.db.Secret(ctx)
	return secret, fileError("keep the pseudonyms' key in", p.path, err)
}

// patientName returns a patient's ID, or their pseudonym if the export has those. Researchers keep pseudonyms, so this must never change.
func (s exportSource) patientName(id string) string {
	if s.secret == nil || id == "" {
		return id
	}
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(fold(id)))
	return "P-" + base32.StdEncoding.EncodeToString(mac.Sum(nil)[:pseudonymBytes])
}

// pseudonymColumn stands where the patient column did.
func (s exportSource) pseudonymColumn() column {
	const name = "patient_pseudonym"
	return column{
		name: name, header: name, original: s.layout.Patient, width: 22,
		meaning: "Stands for the patient's ID, alike in every export of this project. It cannot be reversed without the project.",
		cell: func(e project.Entry, _ sheet.Row) sheet.Cell {
			return sheet.Cell{Value: s.patientName(e.Record.Patient)}
		},
	}
}
