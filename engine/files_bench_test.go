package engine

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"radlabel/engine/internal/sheet"
	"radlabel/resources"
)

// reportMaker returns the nth of any number of different reports, each made of three of the sample's.
func reportMaker(b *testing.B) func(n int) string {
	var texts []string
	for r, err := range openedInput(b, InputOptions{Path: "sample.xlsx", Data: resources.Sample}).Records(b.Context()) {
		noError(b, err)
		texts = append(texts, r.Text)
	}
	return func(n int) string {
		return fmt.Sprintf("%s\n%s\n%s\nStudy %d.", texts[n%len(texts)], texts[n/7%len(texts)], texts[n/61%len(texts)], n)
	}
}

func writeLargeCSV(b *testing.B, to io.Writer, rows int) {
	text, w := reportMaker(b), sheet.NewCSVWriter(to)
	noError(b, w.Write(sheet.Strings("Accession", "Patient ID", "Exam date", "Age", "Report")))
	for n := range rows {
		noError(b, w.Write(sheet.Strings(fmt.Sprintf("%08d", n), fmt.Sprint("P", n/2), "2021-04-03", fmt.Sprint(n%90), text(n))))
	}
	noError(b, w.Flush())
}

// writeLargeWorkbook keeps the reports as shared strings, as Excel does. That is the costlier form to read.
func writeLargeWorkbook(b *testing.B, to io.Writer, rows int) {
	text, z := reportMaker(b), zip.NewWriter(to)
	part := func(name, format string, each func(w io.Writer, n int)) {
		file, err := z.Create(name)
		noError(b, err)
		w := bufio.NewWriter(file)
		head, tail, _ := strings.Cut(format, "...")
		fmt.Fprint(w, head)
		for n := 0; each != nil && n < rows; n++ {
			each(w, n)
		}
		fmt.Fprint(w, tail)
		noError(b, w.Flush())
	}
	part("_rels/.rels", `<Relationships><Relationship Id="a" Type="officeDocument" Target="book.xml"/></Relationships>`, nil)
	part("book.xml", `<workbook><sheets><sheet name="Data" id="a"/></sheets></workbook>`, nil)
	part("_rels/book.xml.rels", `<Relationships><Relationship Id="a" Type="worksheet" Target="sheet.xml"/>`+
		`<Relationship Id="b" Type="sharedStrings" Target="texts.xml"/><Relationship Id="c" Type="styles" Target="styles.xml"/></Relationships>`, nil)
	part("styles.xml", `<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>`, nil)
	part("texts.xml", `<sst>...</sst>`, func(w io.Writer, n int) {
		fmt.Fprintf(w, `<si><t>%08d</t></si><si><t>P%d</t></si><si><t>`, n, n/2)
		noError(b, xml.EscapeText(w, []byte(text(n))))
		fmt.Fprint(w, `</t></si>`)
	})
	part("sheet.xml", `<worksheet><sheetData>...</sheetData></worksheet>`, func(w io.Writer, n int) {
		fmt.Fprintf(w, `<row r="%[1]d"><c r="A%[1]d" t="s"><v>%d</v></c><c r="B%[1]d" t="s"><v>%[3]d</v></c><c r="C%[1]d" s="1"><v>44289</v></c>`+
			`<c r="D%[1]d"><v>%[4]d</v></c><c r="E%[1]d" t="s"><v>%[5]d</v></c></row>`, n+1, 3*n, 3*n+1, n%90, 3*n+2)
	})
	noError(b, z.Close())
}

// BenchmarkFiles reads a file and writes it with six categories, at no cost of labelling. Processor time
// and the peak of memory are those of the whole process, so run one case at a time. Both are 0 except on Linux.
func BenchmarkFiles(b *testing.B) {
	for _, c := range []struct {
		name, format string
		rows         int
		project      bool
	}{
		{"xlsx-130k", formatWorkbook, 130_000, false},
		{"project-130k", formatWorkbook, 130_000, true},
		{"csv-130k", formatCSV, 130_000, false},
		{"csv-1300k", formatCSV, 1_300_000, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			file, err := os.Create(filepath.Join(b.TempDir(), "in"+c.format))
			noError(b, err)
			if c.format == formatCSV {
				writeLargeCSV(b, file, c.rows)
			} else {
				writeLargeWorkbook(b, file, c.rows)
			}
			noError(b, file.Close())
			before := processorSeconds()
			for b.Loop() {
				same(b, readAndWrite(b, file.Name(), c.project).Reports, c.rows)
			}
			b.ReportMetric((processorSeconds()-before)/float64(b.N), "cpu-s/op")
			b.ReportMetric(peakMegabytes(), "peak-MB")
		})
	}
}

func readAndWrite(b *testing.B, path string, throughProject bool) (exported Exported) {
	in, a := openedInput(b, InputOptions{Path: path}), wordSpotter("abnormal", "infarct", "damage", "mass", "aneurysm", "Fazekas")
	o := ExportOptions{Path: filepath.Join(b.TempDir(), "out"+filepath.Ext(path))}
	var err error
	if throughProject {
		p := importedProject(b, in)
		noError(b, p.label(b.Context(), a, nil))
		exported, err = p.Export(b.Context(), o, nil)
	} else {
		exported, err = in.export(b.Context(), a, o, nil)
	}
	noError(b, err)
	return exported
}

func peakMegabytes() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, _ = fmt.Sscan(peak, &kilobytes)
	return kilobytes / 1024
}

func processorSeconds() float64 {
	const userField, ticksInSecond = 13, 100
	stat, err := os.ReadFile("/proc/self/stat")
	if err != nil {
		return 0
	}
	var user, system float64
	_, _ = fmt.Sscan(strings.Join(strings.Fields(string(stat))[userField:], " "), &user, &system)
	return (user + system) / ticksInSecond
}
