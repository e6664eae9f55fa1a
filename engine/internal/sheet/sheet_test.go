package sheet

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"
)

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func readSheet(data []byte, o Options, index int) ([]Row, error) {
	book, err := Open(section(data), o)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for row, err := range book.Rows(index) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func mustRead(t *testing.T, data []byte, o Options) []Row {
	t.Helper()
	rows, err := readSheet(data, o, 0)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func texts(rows []Row) [][]string {
	all := make([][]string, len(rows))
	for i, row := range rows {
		for _, c := range row.Cells {
			all[i] = append(all[i], c.String())
		}
	}
	return all
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func refused(t *testing.T, data []byte, mention string) {
	t.Helper()
	if _, err := readSheet(data, Options{}, 0); err == nil || !strings.Contains(err.Error(), mention) {
		t.Errorf("got %v, want a refusal that mentions %q", err, mention)
	}
}

func TestOtherKindsOfFileAreNamed(t *testing.T) {
	for mention, content := range map[string]string{
		"empty":            "",
		"picture":          "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01",
		".pdf":             "%PDF-1.7\n1 0 obj",
		".rtf":             `{\rtf1\ansi Normal.}`,
		".gz":              "\x1f\x8b\x08\x00\x00\x00\x00\x00",
		".json":            `[{"id": 1, "text": "Normal."}]`,
		"web page":         "<html><body><table><tr><td>1</td></tr></table>",
		"XML":              `<?xml version="1.0"?><Workbook/>`,
		"(.xls)":           "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 600),
		"damaged":          "PK\x03\x04 cut short",
		"zip archive":      string(pack(map[string]string{"reports.csv": "a,b"})),
		"OpenDocument":     string(pack(map[string]string{"content.xml": "<a/>"})),
		"utf-16le":         "i\x00d\x00,\x00t\x00e\x00x\x00t\x00",
		"neither an Excel": "\x01\x02\x03\x04\x05\x06\x07\x08",
	} {
		t.Run(mention, func(t *testing.T) { refused(t, []byte(content), mention) })
	}
}

func TestAHeaderMayBeginLikeAnotherFormat(t *testing.T) {
	for _, name := range []string{"BMI", "ID3", "MZ", "PK", "P1", "GIF89a"} {
		equal(t, texts(mustRead(t, []byte(name+",Report\n1,Normal."), Options{})), [][]string{{name, "Report"}, {"1", "Normal."}})
	}
}

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	_, err := Open(io.NewSectionReader(nil, 0, MaxFileBytes+1), Options{})
	if err == nil || !strings.Contains(err.Error(), "limit of 8 GB") {
		t.Errorf("got %v", err)
	}
}
