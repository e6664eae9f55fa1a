// Command sample builds the sample workbook from its text. Run it with `go generate ./resources`.
//
// In the text, a line "== accession | patient | date | exam" opens each report.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

const sheet = "Reports"

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: sample REPORTS.txt WORKBOOK.xlsx")
	}
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	rows, err := parse(string(text))
	if err != nil {
		log.Fatal(err)
	}
	if err := write(os.Args[2], rows); err != nil {
		log.Fatal(err)
	}
}

// parse returns the sheet's rows, header first.
func parse(text string) ([][]any, error) {
	rows := [][]any{{"Accession", "Patient ID", "Exam date", "Exam", "Report"}}
	for _, entry := range strings.Split("\n"+text, "\n== ")[1:] {
		head, body, _ := strings.Cut(entry, "\n")
		fields := strings.Split(head, " | ")
		if len(fields) != 4 {
			return nil, fmt.Errorf("%q does not have four fields", head)
		}
		date, err := time.Parse(time.DateOnly, fields[2])
		if err != nil {
			return nil, err
		}
		rows = append(rows, []any{fields[0], fields[1], date, fields[3], strings.TrimSpace(body)})
	}
	return rows, nil
}

func write(path string, rows [][]any) error {
	book := excelize.NewFile()
	defer book.Close()
	isoDate := "yyyy-mm-dd"
	dates, err := book.NewStyle(&excelize.Style{CustomNumFmt: &isoDate})
	err = errors.Join(err, book.SetSheetName("Sheet1", sheet))
	for i := range rows {
		err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprintf("A%d", i+1), &rows[i]))
	}
	err = errors.Join(err,
		book.SetCellStyle(sheet, "C2", fmt.Sprintf("C%d", len(rows)), dates),
		book.SetColWidth(sheet, "A", "C", 12),
		book.SetColWidth(sheet, "D", "D", 26),
		book.SetColWidth(sheet, "E", "E", 120))
	if err != nil {
		return err
	}
	return book.SaveAs(path)
}
