package model

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
)

// edited returns a model file with its description changed and its checksums right.
func edited(t *testing.T, from, to string) []byte {
	t.Helper()
	file := written(t, tiny("a", "b"))
	original := must(zip.NewReader(bytes.NewReader(file), int64(len(file))))
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range []string{manifestEntry, weightsEntry} {
		content := string(must(readEntry(original, name, int64(len(file)))))
		if name == manifestEntry {
			content = strings.Replace(content, from, to, 1)
		}
		header := &zip.FileHeader{Name: name}
		if len(content) > len(file) {
			header.Method = zip.Deflate // A bomb.
		}
		must(must(archive.CreateHeader(header)).Write([]byte(content)))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestImpossibleDescriptionsAreRefused(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"format":1,"name":"tiny"`, `"format":2,"name":{}`, "newer RadLabel"},
		{`"format":1,`, ``, "not a RadLabel model"},
		{`"name":"tiny"`, `"name":"` + strings.Repeat("a", 10<<20) + `"`, "not a RadLabel model"},
		{`"kind":"bert"`, `"kind":"gpt"`, "unknown kind"},
		{`"window":64`, `"window":0`, "sizes do not fit"},
		{`"num_attention_heads":2`, `"num_attention_heads":0`, "sizes do not fit"},
		{`"num_hidden_layers":2`, `"num_hidden_layers":3`, "is missing"},
		{`"encoder":0`, `"encoder":7`, "not a RadLabel model"},
		{`"layer":2`, `"layer":7`, "layer that is not there"},
		{`"name":"b"`, `"name":"a"`, "name of their own"},
		{`"width":32`, `"width":31`, "has shape"},
	} {
		file := edited(t, c.from, c.to)
		_, err := Read(bytes.NewReader(file), int64(len(file)))
		wantError(t, err, c.want)
	}
}
