package bvt

import (
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
)

// drawnImportances is how many of the most important features get a bar.
const drawnImportances = 15

func (m *Importance) complete() bool {
	return m != nil && len(m.Worsening) == len(m.Features) && len(m.SE) == len(m.Features) && len(m.Features) > 0
}

func (m *Importance) measure() string {
	if m.Metric.HigherIsBetter {
		return "fall in " + m.Metric.String()
	}
	return "rise in " + m.Metric.String()
}

// Table returns a row for each feature.
func (m *Importance) Table() Table {
	if !m.complete() {
		return Table{}
	}
	t, scale := resultTable(m.Name+": each feature shuffled", len(m.Features)), math.Abs(m.Worsening[0])
	t.addTexts("feature", m.Features)
	t.addErrors(m.measure(), scale, slices.Clone(m.Worsening))
	t.addErrors("SE", scale, slices.Clone(m.SE))
	t.note("With nothing shuffled, the %s is %s.", m.Metric, inProse(m.Score, 4))
	return t
}

// Figure draws a bar, with one standard error, for the 15 most important features.
func (m *Importance) Figure() Figure {
	if !m.complete() {
		return failedFigure("the importance is nil or incomplete")
	}
	count := min(len(m.Features), drawnImportances)
	bars := withErrors(chart.Layer{Kind: chart.Bars, Y: m.Worsening[:count]}, m.SE[:count])
	along := "feature shuffled"
	if count < len(m.Features) {
		along += fmt.Sprintf(" (%d of %d)", count, len(m.Features))
	}
	return barFigure(m.Features[:count], bars).XLabel(along).YLabel(m.measure()).Title(m.Name)
}

// String returns [Importance.Table] as text.
func (m *Importance) String() string { return m.Table().String() }

// MIMEBundle shows [Importance.Figure] in a notebook.
func (m *Importance) MIMEBundle() (data, metadata map[string]any) { return shown(m) }

// curves returns the names and values of what there is to show, or nothing if they do not match.
func (d *Dependence) curves() (names []string, curves [][]float64) {
	if d == nil || len(d.Probabilities) != len(d.Classes) || d.Levels != nil && len(d.Levels) != len(d.Values) {
		return nil, nil
	}
	names, curves = []string{"mean predicted " + d.Target}, [][]float64{d.Mean}
	if d.Classes != nil {
		names = collect(d.Classes, func(class string) string { return "probability " + class })
		curves = d.Probabilities
	}
	if slices.ContainsFunc(curves, func(curve []float64) bool { return len(curve) != len(d.Values) }) {
		return nil, nil
	}
	return names, curves
}

func (d *Dependence) along() Setting {
	return Setting{Name: d.Feature, Values: d.Values, Labels: d.Levels}
}

// Table returns a row for each value of the feature.
func (d *Dependence) Table() Table {
	names, curves := d.curves()
	if curves == nil {
		return Table{}
	}
	t := d.along().table(d.Name + ": partial dependence")
	for k, curve := range curves {
		t.addNumbers(names[k], slices.Clone(curve))
	}
	return t
}

// Figure draws the mean prediction or the probability of each class; of two classes,
// only that of the second.
func (d *Dependence) Figure() Figure {
	names, curves := d.curves()
	switch len(curves) {
	case 0:
		return failedFigure("the dependence is nil or incomplete")
	case 1, 2:
		last := len(curves) - 1
		return d.along().figure(names[last], d.along().line(curves[last], nil)).Title(d.Name)
	}
	var layers []chart.Layer
	for class, curve := range curves {
		layers = append(layers, namedLayer(d.Classes[class], d.along().line(curve, nil)))
	}
	return d.along().figure("mean probability", layers...).Title(d.Name)
}

// String returns [Dependence.Table] as text.
func (d *Dependence) String() string { return d.Table().String() }

// MIMEBundle shows [Dependence.Figure] in a notebook.
func (d *Dependence) MIMEBundle() (data, metadata map[string]any) { return shown(d) }
