package engine

import "radlabel/engine/internal/project"

// patients are a set of patients. Each is known by their ID, by their reports' IDs, and failing both by their report's text.
type patients struct {
	byPatient, byReport map[string]bool
	byText              map[int64]bool
}

// patientsOf returns those of some reports, also under any other ID that one of those reports now gives them.
func patientsOf(reports []project.Sampled, listings []project.Listing) patients {
	s := patients{map[string]bool{}, map[string]bool{}, map[int64]bool{}}
	for _, r := range reports {
		s.add(r)
	}
	for _, l := range listings {
		if l.Patient != "" && s.byReport[l.ID] {
			s.byPatient[fold(l.Patient)] = true
		}
	}
	return s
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

// testPatients must be called with p.mu held, after loadIndex.
func (p *Project) testPatients() patients { return patientsOf(p.everSampled(), p.index.listings) }

// teachable returns whether a report may be learnt from: it is not excluded, nor of a patient who was ever in a
// test sample. It must be called, and its result used, with p.mu held.
func (p *Project) teachable() (func(Key) bool, error) {
	if err := p.loadIndex(); err != nil {
		return nil, err
	}
	tested := p.testPatients()
	return func(key Key) bool {
		place, err := placeOf(p.index.listings, key)
		return err == nil && !tested.has(p.index.listings[place]) && p.verdict(p.index.listings[place]).exclusion() == ""
	}, nil
}
