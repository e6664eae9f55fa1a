package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

const frontPage = "README.md"

var (
	//go:embed page.html
	pageHTML string
	layout   = template.Must(template.New("page").Parse(pageHTML))
	markdown = goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
)

type page struct {
	source  []byte
	tree    ast.Node
	title   string
	anchors map[string]bool
}

type manual struct {
	repository fs.FS
	pages      map[string]page   // by path in the repository
	files      map[string][]byte // by path in the manual
}

// build returns the manual's files, or an error that names every broken link.
func build(repository fs.FS) (map[string][]byte, error) {
	m := manual{repository, map[string]page{}, map[string][]byte{}}
	names, _ := fs.Glob(repository, "docs/*.md") // the pattern is well formed
	names = append(names, frontPage)
	for _, name := range names {
		source, err := fs.ReadFile(repository, name)
		if err != nil {
			return nil, err
		}
		m.pages[name] = parse(source)
	}
	var faults []error
	for _, name := range names {
		faults = append(faults, m.relink(name), m.render(name))
	}
	return m.files, errors.Join(faults...)
}

func parse(source []byte) page {
	p := page{source: source, tree: markdown.Parser().Parse(text.NewReader(source)), anchors: map[string]bool{"": true}}
	for _, heading := range all[*ast.Heading](p.tree) {
		id, _ := heading.AttributeString("id")
		p.anchors[fmt.Sprintf("%s", id)] = true
		if p.title == "" {
			p.title = string(heading.Lines().Value(source))
		}
	}
	return p
}

func all[T ast.Node](parent ast.Node) (found []T) {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		if node, ok := child.(T); ok {
			found = append(found, node)
		}
		found = append(found, all[T](child)...)
	}
	return found
}

func fileOf(name string) string {
	if name == frontPage {
		return "index.html"
	}
	return strings.TrimSuffix(path.Base(name), ".md") + ".html"
}

func (m manual) relink(name string) (faults error) {
	tree := m.pages[name].tree
	for _, image := range all[*ast.Image](tree) {
		source := path.Join(path.Dir(name), string(image.Destination))
		file := strings.TrimPrefix(source, "docs/")
		content, err := fs.ReadFile(m.repository, source)
		if err != nil {
			faults = errors.Join(faults, fmt.Errorf("%s: %w", name, err))
		}
		m.files[file], image.Destination = content, []byte(file)
	}
	for _, link := range all[*ast.Link](tree) {
		target, err := m.resolve(name, string(link.Destination))
		if err != nil {
			faults = errors.Join(faults, fmt.Errorf("%s: the link to %s is broken: %w", name, link.Destination, err))
		}
		if link.Destination = []byte(target); target == "" {
			unwrap(link)
		}
	}
	return faults
}

// resolve returns where a link leads in the manual, or "" if it leads into the source code, which packages lack.
func (m manual) resolve(from, link string) (string, error) {
	address, err := url.Parse(link)
	if err != nil || address.IsAbs() {
		return link, err
	}
	name := from
	if address.Path != "" {
		name = path.Join(path.Dir(from), address.Path)
	}
	target, isPage := m.pages[name]
	if !isPage {
		_, err = fs.Stat(m.repository, name)
		return "", err
	}
	if !target.anchors[address.Fragment] {
		return "", errors.New("there is no such heading")
	}
	address.Path = fileOf(name)
	return address.String(), nil
}

func unwrap(link ast.Node) {
	parent := link.Parent()
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.RemoveChild(parent, link)
}

func (m manual) render(name string) error {
	p := m.pages[name]
	var body, whole bytes.Buffer
	if err := markdown.Renderer().Render(&body, p.source, p.tree); err != nil {
		return err
	}
	err := layout.Execute(&whole, map[string]any{"Title": p.title, "Body": template.HTML(body.String())})
	m.files[fileOf(name)] = whole.Bytes()
	return err
}
