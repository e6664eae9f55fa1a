package sheet

import "testing"

func TestCellAsText(t *testing.T) {
	for want, c := range map[string]Cell{
		"00417":               {Number, "417", "00000"},
		"123456":              {Number, "123456", "000"},
		"012-345":             {Number, "12345", `000\-000`},
		"RX0042":              {Number, "42", `"RX"0000`},
		"1.2345":              {Number, "1.2345", "0.00"},
		"1.50":                {Number, "1.5", "0.00"},
		"1234567":             {Number, "1234567", "#,##0"},
		"2021-04-03":          {Date, "44289", "mm-dd-yy"},
		"2021-04-03 18:00:00": {Date, "44289.75", "mm-dd-yy"},
		"2021-04-04 00:00:00": {Date, "44290", "d/m/y h:mm"},
		"06:30:00":            {Date, "0.2708333333333333", "h:mm"},
		"1900-01-01":          {Date, "1", "mm-dd-yy"},
	} {
		equal(t, c.String(), want)
	}
}

func TestTypedChangesNoSpelling(t *testing.T) {
	for text, want := range map[string]Kind{
		"57": Number, "-3": Number, "1.50": Number, "0": Number, "-0.5": Number,
		"2021-04-03": Date, "2021-04-03 06:30:01": Date,
		"00417": Text, "123456789012345678": Text, "1e5": Text, "+44": Text, "1,5": Text, "-0": Text, " 5": Text,
		"03/04/2021": Text, "2021-02-30": Text, "1899-01-01": Text, "": Text,
	} {
		if c := Typed(text); c.Kind != want || c.String() != text {
			t.Errorf("Typed(%q) is %+v, shown as %q", text, c, c)
		}
	}
}

func TestDateFormats(t *testing.T) {
	for format, want := range map[string]bool{
		"dd/mm/yyyy": true, `[$-809]d\ mmm`: true, "h:mm": true,
		"[h]:mm": false, `0.0" mm"`: false, `[Red]0`: false, `0\d`: false, "0.00E+00": false, "": false,
	} {
		if isDateFormat(format) != want {
			t.Errorf("isDateFormat(%q) is not %v", format, want)
		}
	}
}
