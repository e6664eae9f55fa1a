package validate

import (
	"math"

	"radlabel/engine/report"
)

// plotSide is the side of a plot's square, in the units of its drawing in page.html.
const plotSide = 200

// plot is a curve in those units, with y downwards.
type plot struct {
	Title, X, Y string
	Line, Dots  []report.CurvePoint
}

func plotted(p report.CurvePoint) report.CurvePoint {
	return report.CurvePoint{X: math.Round(10*plotSide*p.X) / 10, Y: math.Round(10*plotSide*(1-p.Y)) / 10}
}

func rocPlot(p report.Performance) plot {
	drawing := plot{Title: "ROC curve and operating point", X: "1 − specificity", Y: "Sensitivity"}
	for _, point := range p.ROC {
		// Rounding bounds the size of the page, however many scores there are.
		if at := plotted(point); len(drawing.Line) == 0 || at != drawing.Line[len(drawing.Line)-1] {
			drawing.Line = append(drawing.Line, at)
		}
	}
	drawing.Dots = []report.CurvePoint{plotted(report.CurvePoint{X: 1 - p.Specificity.Value, Y: p.Sensitivity.Value})}
	return drawing
}

func calibrationPlot(p report.Performance) plot {
	drawing := plot{Title: "Calibration, by score band", X: "Mean score", Y: "Share that are yes"}
	for _, point := range p.Calibration {
		drawing.Line = append(drawing.Line, plotted(point))
	}
	drawing.Dots = drawing.Line
	return drawing
}
