// Command measure gives the figures of docs/map-method.md.
//
//	measure purity REPORTS.csv CATEGORY,... PATTERN...   how well each vector keeps a disease together
//	measure vectors REPORTS.csv [CATEGORY] > vectors     the map's vectors, as little-endian float32
//	measure layout < vectors > points                    their map, in the same form
//	measure figure BERT_FOLDER > map-vectors.png         the paper's Figure 1, on the corpus
//
// REPORTS.csv has a column named text.
package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"radlabel/engine/internal/atlas"
)

const seed = 1

var errUsage = errors.New("usage: measure purity|vectors|layout|figure ...; see go doc for the arguments")

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 1 && args[0] == "layout" {
		return layout(ctx, os.Stdin, os.Stdout)
	}
	if len(args) < 2 {
		return errUsage
	}
	b, err := openBench()
	if err != nil {
		return err
	}
	defer b.device.Close()
	if args[0] == "figure" {
		return b.figure(ctx, args[1], os.Stdout)
	}
	texts, err := readTexts(args[1])
	if err != nil {
		return err
	}
	b.load(texts)
	switch {
	case args[0] == "purity" && len(args) > 3:
		return b.purity(ctx, strings.Split(args[2], ","), args[3:])
	case args[0] == "vectors" && len(args) <= 3:
		vectors, err := b.mapVectors(ctx, b.model, strings.Join(args[2:], ""))
		if err != nil {
			return err
		}
		return binary.Write(os.Stdout, binary.LittleEndian, vectors)
	}
	return errUsage
}

func layout(ctx context.Context, in io.Reader, out io.Writer) error {
	content, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	vectors := make([]float32, len(content)/4)
	if _, err := binary.Decode(content, binary.LittleEndian, vectors); err != nil {
		return err
	}
	points, err := atlas.Layout(ctx, vectors, atlas.Width, seed, nil)
	if err != nil {
		return err
	}
	return binary.Write(out, binary.LittleEndian, points)
}

func readTexts(path string) ([]string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) < 2 || !slices.Contains(rows[0], "text") {
		return nil, fmt.Errorf("%s has no reports in a column named text", path)
	}
	column := slices.Index(rows[0], "text")
	var texts []string
	for _, row := range rows[1:] {
		texts = append(texts, row[column])
	}
	return texts, nil
}
