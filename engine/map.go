package engine

import (
	"cmp"
	"context"
	"slices"

	"radlabel/engine/internal/atlas"
	"radlabel/engine/internal/device"
	"radlabel/engine/internal/project"
	"radlabel/engine/report"
)

// MapOptions say how reports are mapped. The same reports and options give the same map.
type MapOptions struct {
	Model    ModelOptions
	Category string // the model's category to arrange the map by; empty for everything
	Seed     uint64
}

// Map shows reports on a plane, where those that say alike things lie close together.
type Map struct {
	Model    string     // by name
	Category string     // as in MapOptions
	Points   []MapPoint // in the order of their keys
	Clusters [][]string // the distinctive words of each, best first; the largest cluster comes first
}

// MapPoint is a report's place on a map. Reports with the same text have the same place.
type MapPoint struct {
	Key     Key
	X, Y    float32
	Cluster int32 // an index into Map.Clusters, or -1 for none
}

// mapper gathers the vectors of different texts, and then lays them out.
type mapper struct {
	MapOptions
	name      string // the model's
	device    *device.Device
	embedder  *atlas.Embedder
	sectioner *Sectioner
}

// mapBatch is how many reports the model is given at a time.
const mapBatch = 256

func openMapper(ctx context.Context, o MapOptions) (*mapper, error) {
	base, info, err := loadModel(o.Model.Model)
	if err != nil {
		return nil, err
	}
	if o.Category != "" && base.Index(o.Category) < 0 {
		return nil, unknownCategory(o.Category, namesOf(info.Categories))
	}
	m := &mapper{MapOptions: o, name: info.Name}
	if m.sectioner, err = OpenSectioner(SectionOptions{}); err != nil {
		return nil, err
	}
	if m.device, err = o.Model.openDevice(ctx); err != nil {
		return nil, err
	}
	if m.embedder, err = atlas.NewEmbedder(m.device, base, o.Category); err != nil {
		m.device.Close()
		return nil, err
	}
	return m, nil
}

func (m *mapper) close() {
	m.embedder.Close()
	m.device.Close()
}

// layOut returns a place and a cluster for each text that the embedder has been given.
func (m *mapper) layOut(ctx context.Context, progress ProgressFunc, onFrame func([]atlas.Point)) ([]atlas.Point, []int, error) {
	advance := shares(progress, "Arranging the map")
	places, err := atlas.Layout(ctx, m.embedder.Vectors(), atlas.Width, m.Seed, func(done float64, places []atlas.Point) {
		if advance(done); places != nil {
			onFrame(places)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	return places, atlas.Clusters(places), nil
}

// DrawMap maps the reports with text that a filter chooses, and keeps the map in the project unless that is
// read-only. If onFrame is not nil, it is given the points as they settle. After an error, the earlier map stays.
func (p *Project) DrawMap(ctx context.Context, f Filter, o MapOptions, progress ProgressFunc, onFrame func([]MapPoint)) (*Map, error) {
	keys, err := p.find(ctx, f)
	if err != nil {
		return nil, err
	}
	slices.Sort(keys)
	texts, err := p.textsOf(keys)
	if err != nil {
		return nil, err
	}
	m, err := openMapper(ctx, o)
	if err != nil {
		return nil, err
	}
	defer m.close()
	if err := p.embed(ctx, m, texts.firsts, progress); err != nil {
		return nil, err
	}
	places, clusters, err := m.layOut(ctx, progress, func(places []atlas.Point) {
		if onFrame != nil {
			onFrame(texts.points(places, nil))
		}
	})
	if err != nil {
		return nil, err
	}
	drawn := &Map{Model: m.name, Category: o.Category, Points: texts.points(places, clusters)}
	if drawn.Clusters, err = p.nameClusters(ctx, texts.firsts, clusters); err != nil {
		return nil, err
	}
	return drawn, p.saveMap(ctx, drawn)
}

func (p *Project) embed(ctx context.Context, m *mapper, keys []Key, progress ProgressFunc) error {
	meter, done := startMeter(progress, "Reading for the map", 0, len(keys)), 0
	for batch := range slices.Chunk(keys, mapBatch) {
		var reports []report.Report
		err := p.eachReadable(ctx, m.sectioner, batch, func(_ Key, r report.Report) { reports = append(reports, r) })
		if err == nil {
			err = m.embedder.Add(ctx, reports)
		}
		if err != nil {
			return err
		}
		done += len(batch)
		meter.set(done)
	}
	return nil
}

// sharedTexts are the different texts of some reports.
type sharedTexts struct {
	keys   []Key   // of the reports that have text
	text   []int   // for each of those, an index into firsts
	firsts []Key   // the first report with each text
	ids    []int64 // of each text
}

func (p *Project) textsOf(keys []Key) (t sharedTexts, err error) {
	s, err := p.openShelf()
	if err != nil {
		return t, err
	}
	known := map[int64]int{}
	for _, key := range keys {
		place, err := placeOf(s.listings, key)
		if err != nil {
			return t, err
		}
		text := s.listings[place].Text
		if text == 0 {
			continue
		}
		if _, ok := known[text]; !ok {
			known[text], t.firsts, t.ids = len(t.firsts), append(t.firsts, key), append(t.ids, text)
		}
		t.keys, t.text = append(t.keys, key), append(t.text, known[text])
	}
	return t, nil
}

// points gives each report its text's place, and its cluster unless clusters is nil.
func (t sharedTexts) points(places []atlas.Point, clusters []int) []MapPoint {
	points := make([]MapPoint, len(t.keys))
	for i, text := range t.text {
		if points[i] = (MapPoint{t.keys[i], places[text].X, places[text].Y, -1}); clusters != nil {
			points[i].Cluster = int32(clusters[text])
		}
	}
	return points
}

func (p *Project) nameClusters(ctx context.Context, firsts []Key, clusters []int) (names [][]string, err error) {
	const wordsEach = 3
	for _, members := range atlas.Members(clusters) {
		keys := make([]Key, len(members))
		for i, member := range members {
			keys[i] = firsts[member]
		}
		words, wordsErr := p.DistinctiveWords(ctx, keys, wordsEach)
		names, err = append(names, words), cmp.Or(err, wordsErr)
	}
	return names, err
}

func (p *Project) saveMap(ctx context.Context, m *Map) error {
	if p.db.ReadOnly() {
		return nil
	}
	stored := project.Map{Model: m.Model, Category: m.Category, Clusters: m.Clusters}
	for _, point := range m.Points {
		stored.Points = append(stored.Points, project.MapPoint(point))
	}
	return fileError("save", p.path, p.db.SaveMap(ctx, stored))
}

// Map returns the map that was drawn last, or nil.
func (p *Project) Map() (*Map, error) {
	stored, err := p.db.Map()
	if err != nil || stored == nil {
		return nil, fileError("read", p.path, err)
	}
	s, err := p.openShelf()
	if err != nil {
		return nil, err
	}
	m := &Map{Model: stored.Model, Category: stored.Category, Clusters: stored.Clusters, Points: make([]MapPoint, 0, len(stored.Points))}
	for _, point := range stored.Points {
		if _, err := placeOf(s.listings, point.Key); err == nil { // or it has been amended since
			m.Points = append(m.Points, MapPoint(point))
		}
	}
	return m, nil
}
