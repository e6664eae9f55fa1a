package project

import (
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"slices"
)

// Map is where reports lie on a plane.
type Map struct {
	Model    string     `json:"model"`
	Category string     `json:"category"`
	Clusters [][]string `json:"clusters"` // the words of each
	Points   []MapPoint `json:"-"`
}

// MapPoint is stored field by field, so it cannot change without a migration.
type MapPoint struct {
	Key     int64
	X, Y    float32
	Cluster int32
}

// SaveMap replaces the project's map.
func (db *DB) SaveMap(ctx context.Context, m Map) error {
	points, err := binary.Append([]byte{}, binary.LittleEndian, m.Points)
	if err != nil {
		return err
	}
	return db.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec(`REPLACE INTO map (id, about, points) VALUES (1, ?, coalesce(?, x''))`, toJSON(m), points)
		return err
	})
}

// Map returns the project's map, or nil.
func (db *DB) Map() (m *Map, err error) {
	var about, points []byte
	err = db.each(`SELECT about, points FROM map`, nil, []any{&about, &points}, func() error {
		m = &Map{Points: make([]MapPoint, len(points)/binary.Size(MapPoint{}))}
		n, err := binary.Decode(points, binary.LittleEndian, m.Points)
		if err != nil || n != len(points) || json.Unmarshal(about, m) != nil ||
			slices.ContainsFunc(m.Points, func(p MapPoint) bool { return p.Cluster < -1 || int(p.Cluster) >= len(m.Clusters) }) {
			return errDamaged
		}
		return nil
	})
	return m, err
}
