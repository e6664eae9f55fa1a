package intake

import (
	"strings"
	"testing"
	"time"

	"radlabel/engine/internal/sheet"
)

func TestDatesInAnyUsualSpelling(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2020-12-31": {
			"2020-12-31", " 2020/12/31 ", "2020.12.31.", "31/12/2020", "12/31/20", "31.12.2020", "31-12-20", "31 12 2020", "31-Dec-2020", "31-DEC-20", "31DEC2020",
			"Dec 31, 2020", "December 31st 2020", "Thursday, 31st of December 2020", "31. Dez. 2020", "31 décembre 2020", "2020-Dec-31",
			"20201231", "31122020", "12312020", "44196", `="31/12/2020"`,
		},
		"2020-12-31 14:05:00": {
			"2020-12-31 14:05", "2020-12-31T14:05:00.123+01:00", "12/31/2020 2:05 PM", "31/12/2020 14:05:00", "31-DEC-20 02.05.00.000000 PM", "31DEC2020:14:05:00",
			"202012311405", "20201231140500-0500", "20201231 1405", "Dec 31, 2020 at 2:05pm", "Dec 31 2020  2:05PM", "44196.5868055556",
		},
		"2020-12-31 00:05:00": {"12/31/20 12:05 AM"},
		"1999-03-03":          {"3/3/99", "Mar 3 1999"},
		"":                    {"", "NULL", "03/04/2021", "31/02/2020", "2020-13-01", "1900-01-01", "9999-12-31", "2020", "Dec 2020", "12:30", "417", "3 jui 2020", "soon"},
	} {
		for _, spelling := range spellings {
			if got := ReadDate(spelling, ""); got != want {
				t.Errorf("%q is read as %q, want %q", spelling, got, want)
			}
		}
	}
	equal(t, []string{ReadDate("03/04/05", DayFirst), ReadDate("03/04/05", MonthFirst), ReadDate("03/04/05", YearFirst), ReadDate("12/31/20", DayFirst)},
		[]string{"2005-04-03", "2005-03-04", "2003-04-05", ""})
}

func TestTheWholeColumnSettlesTheOrderOfDayAndMonth(t *testing.T) {
	for _, c := range []struct{ last, order, want, notice string }{
		{"31/12/2020", "", "2021-04-03", ""},
		{"12/31/2020", "", "2021-03-04", ""},
		{"05/05/2020", "", "", "could have the day or the month first, and stay unknown until the order is chosen: 300, from row 2"},
		{"05/05/2020", MonthFirst, "2021-03-04", ""},
		{"12/31/2020", DayFirst, "2021-04-03", "cannot have the day first, and stay unknown: 1, from row 302"},
		{"31/12/2020,It is normal.\n12/31/2020", "", "", "day first in row 302, and the month first in row 303"},
		{"pending", DayFirst, "2021-04-03", "cannot be read, and stay unknown: 1, from row 302"},
	} {
		r := mustRead(t, "Study date,Report\n"+strings.Repeat("03/04/2021,It is normal.\n", 300)+c.last+",It is normal.\n", Options{DateOrder: c.order})
		notices := strings.Join(r.Notices, " ")
		if r.records[0].Date != c.want || !strings.Contains(notices, c.notice) || c.notice == "" && notices != "" {
			t.Errorf("%v: the first date is %q, and the notices are %q", c, r.records[0].Date, notices)
		}
	}
}

func TestTheDateColumnIsGuessedByItsNameAndCells(t *testing.T) {
	for header, want := range map[string]string{
		"DOB,Exam Time,Exam Date": "Exam Date", "Birth date,Time,Report date": "Report date", "Date of birth,Time,Last updated": NoColumn,
	} {
		r := mustRead(t, header+",Report\n1950-01-01,14:05,31/12/2020,It is normal.\n", Options{})
		equal(t, r.Name(r.Date), want)
	}
}

func TestDatesThatExcelHasHalfConvertedAreNoticed(t *testing.T) {
	var s DateSurvey
	s.Add(sheet.Typed("2021-03-04"), 2, "")
	s.Add(sheet.Cell{Value: "31/12/2020"}, 3, "")
	equal(t, strings.Contains(strings.Join(s.Notices("Date", s.Order()), ""), "may have swapped"), true)
}

func FuzzReadDate(f *testing.F) {
	f.Add("31-DEC-20 02.05.00 PM")
	f.Add("20201231140500-0500")
	f.Fuzz(func(t *testing.T, text string) {
		date := ReadDate(text, DayFirst)
		if _, err := time.Parse(time.DateOnly, Day(date)); date != "" && (err != nil || ReadDate(date, "") != date) {
			t.Errorf("%q is read as %q", text, date)
		}
	})
}
