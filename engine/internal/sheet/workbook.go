package sheet

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// workbook is an .xlsx file. Its XML is read here, because excelize's row iterator gives neither types
// nor number formats, takes a damaged sheet for a short one, and unpacks large parts to a temporary folder.
type workbook struct {
	parts    map[string]*zip.File // by lower-case path
	sheets   []Sheet
	paths    []string // of each sheet's part
	styles   []numberStyle
	strings  sharedStrings
	from1904 bool
}

type numberStyle struct {
	format string
	date   bool
}

const (
	maxUnpackedBytes = 4 << 30
	maxIndexBytes    = 64 << 20 // of each part that is read whole: the list of sheets, the styles
	maxPackingRatio  = 400      // a sheet that repeats one row packs about 300 to 1
)

var errDamaged = errors.New("the workbook is damaged; export it again, or let Excel repair it and save a copy")

func openWorkbook(file *io.SectionReader) (Book, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errDamaged
	}
	if err := refuseBomb(archive, file.Size()); err != nil {
		return nil, err
	}
	w := &workbook{parts: map[string]*zip.File{}}
	for _, f := range archive.File {
		w.parts[partKey(f.Name)] = f
	}
	main, err := w.mainPart()
	if err != nil {
		return nil, err
	}
	if err := w.readIndex(main); err != nil {
		return nil, err
	}
	return w, nil
}

// refuseBomb can trust the declared sizes, since archive/zip fails a part that outgrows its own.
func refuseBomb(archive *zip.Reader, packed int64) error {
	var total uint64
	for _, f := range archive.File {
		total += min(f.UncompressedSize64, maxUnpackedBytes+1)
	}
	if total > maxUnpackedBytes {
		return fmt.Errorf("the workbook unpacks to more than the limit of %d GB; save it as CSV, or split it", maxUnpackedBytes>>30)
	}
	if total > maxIndexBytes && total/maxPackingRatio > uint64(packed) {
		return fmt.Errorf("the workbook unpacks to more than the limit of %d times its size, which no real export does", maxPackingRatio)
	}
	return nil
}

func partKey(name string) string {
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

func (w *workbook) mainPart() (string, error) {
	if w.parts["/content.xml"] != nil {
		return "", errors.New("the file is an OpenDocument file; " + resave)
	}
	if w.parts["/_rels/.rels"] == nil {
		return "", errors.New("the file is a zip archive, not a workbook; unpack it and open the spreadsheet inside")
	}
	links, err := w.links("/")
	if err != nil {
		return "", err
	}
	main := links["officeDocument"]
	if path.Ext(main) == ".bin" {
		return "", errors.New("the file is a binary Excel workbook (.xlsb); " + resave)
	}
	return main, nil
}

// links returns the paths of the parts that a part refers to, each under its ID and under its type.
func (w *workbook) links(part string) (map[string]string, error) {
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	if err := w.decode(folder+"_rels/"+name+".rels", &list); err != nil {
		return nil, err
	}
	links := map[string]string{}
	for _, link := range list.Links {
		if !strings.HasPrefix(link.Target, "/") {
			link.Target = folder + link.Target
		}
		links[link.ID] = partKey(link.Target)
		links[path.Base(link.Type)] = partKey(link.Target)
	}
	return links, nil
}

func (w *workbook) readIndex(main string) error {
	var index struct {
		XMLName    xml.Name
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decode(main, &index); err != nil {
		return err
	}
	if index.XMLName.Local != "workbook" {
		return errors.New("the file is an Office file, but not an Excel workbook")
	}
	links, err := w.links(main)
	if err != nil {
		return err
	}
	for _, s := range index.Sheets {
		w.sheets = append(w.sheets, Sheet{Name: s.Name, Hidden: s.State != "" && s.State != "visible"})
		w.paths = append(w.paths, links[s.Link])
	}
	if len(w.sheets) == 0 {
		return errDamaged
	}
	w.from1904 = index.Properties.From1904
	w.strings.part = w.parts[links["sharedStrings"]]
	return w.readStyles(links["styles"])
}

func (w *workbook) readStyles(part string) error {
	if w.parts[part] == nil {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Formats []format `xml:"numFmts>numFmt"`
		Cells   []format `xml:"cellXfs>xf"`
	}
	if err := w.decode(part, &styles); err != nil {
		return err
	}
	known := map[int]numberStyle{}
	for _, f := range styles.Formats {
		const longest = 255 // that Excel allows
		if strings.EqualFold(f.Code, "General") || len(f.Code) > longest {
			f.Code = ""
		}
		known[f.ID] = numberStyle{f.Code, isDateFormat(f.Code)}
	}
	for _, c := range styles.Cells {
		if _, ok := known[c.ID]; !ok {
			known[c.ID] = numberStyle{builtInFormat(c.ID), isDateFormat(builtInFormat(c.ID))}
		}
		w.styles = append(w.styles, known[c.ID])
	}
	return nil
}

func (w *workbook) decode(part string, into any) error {
	s, err := scan(w.parts[part])
	if err != nil {
		return err
	}
	if w.parts[part].UncompressedSize64 > maxIndexBytes || xml.NewTokenDecoder(s).Decode(into) != nil {
		return errDamaged
	}
	return nil
}

func (w *workbook) Sheets() []Sheet { return w.sheets }

func (w *workbook) Encoding() string { return "" }

func (w *workbook) Separator() string { return "" }
