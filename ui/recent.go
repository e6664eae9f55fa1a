package ui

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"radlabel/engine"
	"radlabel/ui/internal/theme"
	"radlabel/ui/internal/widgets"
)

const (
	recentKey  = "recent projects"
	mostRecent = 5
)

func preferences() fyne.Preferences { return fyne.CurrentApp().Preferences() }

// bookmark says where a project was left. It is kept in the user's preferences, and so holds no word of
// a report: not even the search, which could be a patient's name.
type bookmark struct {
	Path      string       `json:"path"`
	Report    engine.Key   `json:"report"`
	Highlight string       `json:"highlight"` // a category
	Subset    string       `json:"subset"`    // by its title
	Order     engine.Order `json:"order"`
	SortBy    string       `json:"sort_by"`
	Taught    string       `json:"taught"` // a category
}

// bookmarks returns the recent projects, the latest first.
func bookmarks() (all []bookmark) {
	if json.Unmarshal([]byte(preferences().String(recentKey)), &all) != nil {
		return nil
	}
	return all
}

func bookmarkOf(path string) bookmark {
	for _, b := range bookmarks() {
		if b.Path == path {
			return b
		}
	}
	return bookmark{Path: path, Report: noReport}
}

// replaceBookmark removes a project's bookmark, and puts any new one first.
func replaceBookmark(path string, with ...bookmark) {
	all := slices.Concat(with, slices.DeleteFunc(bookmarks(), func(b bookmark) bool { return b.Path == path }))
	content, _ := json.Marshal(all[:min(len(all), mostRecent)]) // strings and integers always can be
	preferences().SetString(recentKey, string(content))
}

// markPlace remembers where the user is in the open project.
func (w *window) markPlace() {
	for _, t := range w.tabs {
		if s, ok := t.screen.(*reportsScreen); ok {
			replaceBookmark(s.project.info.Path, s.bookmark())
		}
	}
}

// showRecent lists the recent projects, but for the one that is open.
func (s *openScreen) showRecent() {
	s.recent.Objects = nil
	for _, b := range bookmarks() {
		if s.w.project != nil && b.Path == s.w.project.info.Path {
			continue
		}
		open := widgets.NewTab(shortened(stem(b.Path), 36), fynetheme.HistoryIcon(), func() { s.w.openProject(b.Path) })
		forget := &widget.Button{Text: "Forget", Importance: widget.LowImportance, OnTapped: func() {
			replaceBookmark(b.Path)
			s.update()
		}}
		s.recent.Add(widgets.Row(theme.Gap, open, widgets.Grow(widgets.NewLine(filepath.Dir(b.Path), widgets.Caption)), forget))
	}
	setVisible(s.recentBox, len(s.recent.Objects) > 0)
}
