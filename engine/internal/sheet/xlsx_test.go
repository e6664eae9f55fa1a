package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"radlabel/engine/report"
)

func pack(parts map[string]string) []byte {
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	for name, content := range parts {
		w, _ := z.CreateHeader(&zip.FileHeader{Name: name}) // stored, so that a test can damage a letter
		_, _ = io.WriteString(w, content)
	}
	_ = z.Close()
	return file.Bytes()
}

const (
	testStrings = `<si><r><t>No </t></r><r><rPr><b/></rPr><t>mass_x000D_</t></r><rPh><t>guide</t></rPh></si><si><t>_x005F_x0041_</t></si>`
	testStyles  = `<numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>`
	testRow     = `<row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c s="1"><v>44289</v></c><c s="2"><v>417</v></c>` +
		`<c><v>123456789012345678</v></c><c><f>1/10</f><v>0.10000000000000001</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c>` +
		`<c t="d"><v>2021-04-03T00:00:00</v></c><c><f>== REPORT</f><v/></c><c r="XFD3" s="1"/></row>`
)

func workbookParts(properties, rows, shared, styles string) map[string]string {
	return map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook xmlns:r="r"><workbookPr ` + properties + `/><sheets><sheet name="Data" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/Sheet.xml"/>` +
			`<Relationship Id="b" Type="x/sharedStrings" Target="s.xml"/><Relationship Id="c" Type="x/styles" Target="styles.xml"/></Relationships>`,
		"xl/sheet.xml":  `<x:worksheet xmlns:x="x"><x:sheetData>` + rows + `</x:sheetData></x:worksheet>`,
		"xl/s.xml":      `<sst>` + shared + `</sst>`,
		"xl/styles.xml": `<styleSheet>` + styles + `</styleSheet>`,
	}
}

func withRows(rows string) []byte { return pack(workbookParts("", rows, testStrings, testStyles)) }

func TestWorkbookCells(t *testing.T) {
	equal(t, mustRead(t, withRows(testRow), Options{}), []Row{{3, []Cell{
		{}, {Text, "No mass\r", ""}, {Text, "_x0041_", ""}, {Date, "44289", "mm-dd-yy"}, {Number, "417", "00000"},
		{Text, "123456789012345678", ""}, {Number, "0.1", ""}, {Bool, "TRUE", ""}, {Text, "#N/A", ""},
		{Date, "44289", isoDay}, {Text, "=== REPORT", ""},
	}}})
}

func TestDatesFrom1904(t *testing.T) {
	file := pack(workbookParts(`date1904="1"`, `<row><c s="1"><v>42827</v></c></row>`, "", testStyles))
	equal(t, texts(mustRead(t, file, Options{})), [][]string{{"2021-04-03"}})
}

func TestDamagedWorkbooksAreRefused(t *testing.T) {
	cut, missing := workbookParts("", testRow, testStrings, testStyles), workbookParts("", testRow, testStrings, testStyles)
	cut["xl/sheet.xml"] = "<worksheet><sheetData>" + testRow
	delete(missing, "xl/sheet.xml")
	for name, file := range map[string][]byte{
		"cut between rows": pack(cut),
		"missing sheet":    pack(missing),
		"crossed tags":     withRows("<row><c></row></c>"),
		"missing string":   withRows(`<row><c t="s"><v>2</v></c></row>`),
		"one cell twice":   withRows(`<row><c r="A1"><v>1</v></c><c r="A1"><v>2</v></c></row>`),
		"deep":             withRows(strings.Repeat("<a>", 100) + strings.Repeat("</a>", 100)),
		"changed number":   bytes.Replace(withRows(testRow), []byte("44289"), []byte("44288"), 1),
		"changed letter":   bytes.Replace(withRows(testRow), []byte("mass"), []byte("mast"), 1),
	} {
		t.Run(name, func(t *testing.T) { refused(t, file, "damaged") })
	}
}

func TestWorkbookLimits(t *testing.T) {
	refused(t, withRows(`<row r="7"><c r="XFD7"><v>1</v></c></row>`), "row 7 has more than the limit of 2000 columns")
	for _, size := range []int{MaxCellBytes + 1, maxTokenBytes + 1<<16} {
		refused(t, withRows(`<row r="7"><c t="inlineStr"><is><t>`+strings.Repeat("a", size)+`</t></is></c></row>`), "row 7 is longer than the limit")
	}
}

func TestZipBombsAreRefusedUnopened(t *testing.T) {
	for mention, size := range map[string]uint64{"limit of 4 GB": 1 << 40, "400 times its size": 1 << 30} {
		var file bytes.Buffer
		z := zip.NewWriter(&file)
		if _, err := z.CreateRaw(&zip.FileHeader{Name: "xl/sheet.xml", Method: zip.Deflate, UncompressedSize64: size}); errors.Join(err, z.Close()) != nil {
			t.Fatal(err)
		}
		refused(t, file.Bytes(), mention)
	}
}

func TestProtectedWorkbook(t *testing.T) {
	file, err := excelize.Encrypt(withRows(testRow+strings.Repeat(" ", 4096)), &excelize.Options{Password: "sesame"})
	if err != nil {
		t.Fatal(err)
	}
	for _, password := range []string{"", "barley"} {
		if _, err := readSheet(file, Options{Password: password}, 0); !errors.Is(err, ErrPassword) {
			t.Errorf("with %q: got %v", password, err)
		}
	}
	equal(t, mustRead(t, file, Options{Password: "sesame"})[0].At(1).Value, "No mass\r")
}

func writeWorkbook(t testing.TB, maxRows int, bold map[int][]report.Span, rows ...[]Cell) []byte {
	w, err := NewWorkbookWriter(t.TempDir(), "Reports", []Column{{Header: "=text", Width: 20}, {Header: "score", Width: 9, Shaded: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	w.maxRows = maxRows
	for _, row := range rows {
		err = errors.Join(err, w.Write(row, bold))
	}
	var file bytes.Buffer
	if err = errors.Join(err, w.Save(&file)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestWorkbookIsPleasantAndHasNoFormulas(t *testing.T) {
	file := writeWorkbook(t, 10, map[int][]report.Span{0: {{Start: 4, End: 8}}}, []Cell{{Value: "=No mass\v"}, {Number, "0.5", "0.000"}})
	equal(t, texts(mustRead(t, file, Options{})), [][]string{{"=text", "score"}, {"=No mass\v", "0.500"}})
	z, _ := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	part, _ := z.Open("xl/worksheets/sheet1.xml")
	xml, _ := io.ReadAll(part)
	for _, want := range []string{`state="frozen"`, `<autoFilter ref="$A$1:$B$2"`, `sqref="B2:B2"`, `<colorScale>`, `<cols><col min="1" max="1" width="20"`, `<b`, `>mass<`, `_x000B_`} {
		if !bytes.Contains(xml, []byte(want)) {
			t.Errorf("no %s in %s", want, xml)
		}
	}
	if bytes.Contains(xml, []byte("<f>")) || bytes.Contains(xml, []byte("<dimension")) {
		t.Errorf("there is a formula or a false size in %s", xml)
	}
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	row := []Cell{{Date, "44289.416666666664", "h:mm"}, {Number, "-0.29999999999999993", ""}, {Number, "1.2345678901234569e-12", ""}, {Value: "\x7f1"}}
	rows := mustRead(t, writeWorkbook(t, 5000, nil, slices.Repeat([][]Cell{row}, 2000)...), Options{})
	for _, got := range rows[1:] {
		if !slices.Equal(got.Cells, row) {
			t.Fatalf("row %d is %#v", got.Number, got.Cells)
		}
	}
}

func TestRowsPastTheLimitGoOnInAnotherSheet(t *testing.T) {
	file := writeWorkbook(t, 3, nil, Strings("a"), Strings("b"), Strings("c"))
	second, err := readSheet(file, Options{}, 1)
	equal(t, err, nil)
	equal(t, texts(mustRead(t, file, Options{})), [][]string{{"=text", "score"}, {"a"}, {"b"}})
	equal(t, texts(second), [][]string{{"=text", "score"}, {"c"}})
}

func TestPiecesSurviveAWorkbook(t *testing.T) {
	for _, unit := range []string{"a", "😀", "\f", "_x0041_", "_x005F", "é<\r\n", "\x7f\uffff"} {
		text := strings.Repeat(unit, 40000)
		row := mustRead(t, writeWorkbook(t, 10, nil, Strings(Pieces(text)...)), Options{})[1]
		if got := strings.Join(texts([]Row{row})[0], ""); got != text {
			t.Errorf("%d bytes of %q came back as %d", len(text), unit, len(got))
		}
	}
}

func FuzzWorkbook(f *testing.F) {
	f.Add(testRow, testStrings, testStyles)
	f.Add(`<row><c t="inlineStr"><is><t>a&amp;_xD83D__xDE00_</t></is></c><c s="1"><v>1e3</v></c></row>`, "", testStyles)
	f.Fuzz(func(t *testing.T, sheetData, shared, styles string) {
		rows, _ := readSheet(pack(workbookParts("", sheetData, shared, styles)), Options{}, 0)
		for i, row := range rows {
			if i > 0 && row.Number <= rows[i-1].Number {
				t.Fatalf("row %d follows row %d", row.Number, rows[i-1].Number)
			}
			for _, c := range row.Cells {
				if !utf8.ValidString(c.String()) || (c.String() == "") != (c.Value == "") {
					t.Fatalf("%#v is shown as %q", c, c)
				}
				if c.Kind == Text && unescapeUnits(strings.ReplaceAll(escapeUnits(c.Value), "\x7f", "_")) != c.Value {
					t.Fatalf("%q does not survive escaping", c.Value)
				}
			}
		}
	})
}
