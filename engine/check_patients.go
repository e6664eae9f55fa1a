package engine

import "radlabel/engine/internal/project"

// patients are a set of patients. Each is known by their ID, by their reports' IDs, and failing both by their report's text.
type patients struct {
	byPatient, byReport map[string]bool
	byText              map[int64]bool
}

func newPatients() patients { return patients{map[string]bool{}, map[string]bool{}, map[int64]bool{}} }

// patientsOf returns those of some reports, under every ID that any export has given them. It must be called
// with p.mu held, after loadIndex.
func (p *Project) patientsOf(reports []project.Sampled) (patients, error) {
	s := newPatients()
	for _, r := range reports {
		s.add(r)
	}
	for _, l := range p.index.listings {
		if l.Patient != "" && s.byReport[l.ID] {
			s.byPatient[fold(l.Patient)] = true
		}
	}
	versions, err := p.db.Amended()
	ofPatient, ofReport := map[string][]project.Sampled{}, map[string][]project.Sampled{}
	var reached []project.Sampled
	for _, v := range versions {
		if ofReport[v.ID] = append(ofReport[v.ID], v); v.Patient != "" {
			ofPatient[fold(v.Patient)] = append(ofPatient[fold(v.Patient)], v)
		}
		if s.has(project.Listing{ID: v.ID, Patient: v.Patient}) {
			reached = append(reached, v)
		}
	}
	for i := 0; i < len(reached); i++ { // a report that has had two patients may show them to be one
		v := reached[i]
		s.add(v)
		reached = append(append(reached, ofReport[v.ID]...), ofPatient[fold(v.Patient)]...)
		delete(ofReport, v.ID)
		delete(ofPatient, fold(v.Patient))
	}
	return s, fileError("read", p.path, err)
}

func (s patients) add(r project.Sampled) {
	s.byPatient[fold(r.Patient)], s.byReport[r.ID] = r.Patient != "", r.ID != ""
	if r.Patient+r.ID == "" {
		s.byText[r.Text] = true
	}
}

func (s patients) has(l project.Listing) bool {
	return s.byReport[l.ID] || s.byPatient[fold(l.Patient)] || l.Patient+l.ID == "" && s.byText[l.Text]
}

func (p *Project) everSampled() (all []project.Sampled) {
	for _, c := range p.checks {
		all = append(all, c.Sample...)
	}
	return all
}

// teachable returns whether a report may be learnt from: it is not excluded, nor of a patient who was ever in a
// test sample. It must be called, and its result used, with p.mu held.
func (p *Project) teachable() (func(Key) bool, error) {
	if err := p.loadIndex(); err != nil {
		return nil, err
	}
	tested, err := p.patientsOf(p.everSampled())
	return func(key Key) bool {
		place, err := placeOf(p.index.listings, key)
		return err == nil && !tested.has(p.index.listings[place]) && p.verdict(p.index.listings[place]).exclusion() == ""
	}, err
}
