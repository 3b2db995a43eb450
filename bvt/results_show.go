package bvt

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

func (t *Table) noteUnconverged(fits int) {
	if fits > 0 {
		t.note("The solver stopped short in %s.", counted(fits, "fit"))
	}
}

// table starts a table with a column for the setting, or for each setting of a grid.
func (s Setting) table(caption string) Table {
	t := resultTable(caption, len(s.Values))
	for k, axis := range s.axes() {
		places := collect(rowNumbers(0, len(s.Values)), func(step int) int { return s.places(step)[k] })
		if axis.Labels != nil {
			t.addTexts(axis.Name, pick(axis.Labels, places))
		} else {
			t.addNumbers(axis.Name, pick(axis.Values, places))
		}
	}
	return t
}

// describeStep gives a step's label, or else something like "degree = 3".
func (s Setting) describeStep(step int) string {
	if s.Labels != nil {
		return s.Labels[step]
	}
	return s.Name + " = " + s.valueText(step)
}

func (s Setting) valueText(step int) string {
	switch value := s.Values[step]; {
	case s.Labels != nil:
		return s.Labels[step]
	case value == math.Trunc(value) || value > 1000:
		return rounded(value)
	default:
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
}

// Table returns the terms, their sum, the measured total and the training
// error, each with its standard error.
func (d *Decomposition) Table() Table {
	if d == nil {
		return Table{}
	}
	var names []string
	var values, se []float64
	add := func(name string, v, e float64) {
		names, values, se = append(names, name), append(values, v), append(se, e)
	}
	for _, term := range d.terms() {
		add(term.name, term.of(d.Parts), term.of(d.SE))
	}
	add("sum", d.Sum(), math.NaN())
	method := "exact"
	if d.Rounds > 0 {
		method = counted(d.Rounds, "round")
		add("total, measured", d.Total, d.SE.Total)
	}
	add("training error", d.Train, d.TrainSE)
	t := resultTable(fmt.Sprintf("%s: %s, %s", d.Name, counted(d.N, "training row"), method), len(names))
	t.addTexts("term", names)
	t.addErrors(string(d.Loss), d.Sum(), values)
	if d.Rounds > 0 {
		t.addErrors("SE", d.Sum(), se)
	}
	if !d.KnownTruth {
		t.note("The truth is unknown, so bias and noise cannot be told apart.")
	}
	t.noteUnconverged(d.Unconverged)
	return t
}

// String returns [Decomposition.Table] as text.
func (d *Decomposition) String() string { return d.Table().String() }

// HTML returns [Decomposition.Table] as HTML.
func (d *Decomposition) HTML() string { return d.Table().HTML() }

// Table returns the terms at each step.
func (s *Sweep) Table() Table {
	if s == nil || !complete(s.Setting, s.Learners, s.Steps) {
		return Table{}
	}
	best := s.Best()
	t, unconverged := s.Setting.table(s.Name+": "+string(s.Steps[0].Loss)), 0
	for _, term := range append(s.Steps[0].terms(), totalTerm) {
		t.addErrors(term.name, best.Error, collect(s.Steps, func(d *Decomposition) float64 { return term.of(d.Parts) }))
	}
	if s.Steps[0].Rounds > 0 {
		t.addErrors("SE of total", best.Error, collect(s.Steps, func(d *Decomposition) float64 { return d.SE.Total }))
	}
	t.addErrors("training", best.Error, collect(s.Steps, func(d *Decomposition) float64 { return d.Train }))
	for _, d := range s.Steps {
		unconverged += d.Unconverged
	}
	t.note("Least total: %s.", s.Setting.describeStep(best.Index))
	t.noteUnconverged(unconverged)
	return t
}

// String returns [Sweep.Table] as text.
func (s *Sweep) String() string { return s.Table().String() }

// MIMEBundle shows [Sweep.Figure] in a notebook.
func (s *Sweep) MIMEBundle() (data, metadata map[string]any) { return shown(s) }

// Table returns the scaled weights at each step, and how many are not zero.
func (p *Path) Table() Table {
	if p.Figure().err != nil {
		return Table{}
	}
	t := p.Setting.table(p.Name + ": " + scaledWeight)
	t.addNumbers("non-zero", collect(p.Steps, func(f *Fitted) float64 {
		return float64(len(indexesWhere(len(f.Scaled), func(j int) bool { return f.Scaled[j] != 0 })))
	}))
	for j, term := range p.Terms {
		t.addNumbers(term, collect(p.Steps, func(f *Fitted) float64 { return f.Scaled[j] }))
	}
	t.noteUnconverged(len(indexesWhere(len(p.Steps), func(i int) bool { return !p.Steps[i].Converged })))
	return t
}

// String returns [Path.Table] as text.
func (p *Path) String() string { return p.Table().String() }

// MIMEBundle shows [Path.Figure] in a notebook.
func (p *Path) MIMEBundle() (data, metadata map[string]any) { return shown(p) }

// Table returns the intercept and each weight, plain and scaled.
func (c Coefficients) Table() Table {
	classes := c.ByClass
	if len(classes) == 0 {
		classes = []Coefficients{c}
	}
	terms := classes[0].Terms
	uneven := func(c Coefficients) bool { return len(c.Weights) != len(terms) || len(c.Scaled) != len(terms) }
	if len(terms) == 0 || slices.ContainsFunc(classes, uneven) {
		return resultTable("", 0)
	}
	t := resultTable("", 1+len(terms))
	t.addTexts("term", append([]string{"intercept"}, terms...))
	for class, c := range c.ByClass {
		t.addNumbers(fmt.Sprint("class ", class), append([]float64{c.Intercept}, c.Weights...))
	}
	if len(c.ByClass) == 0 {
		t.addNumbers("weight", append([]float64{c.Intercept}, c.Weights...))
		t.addNumbers("scaled", append([]float64{math.NaN()}, c.Scaled...))
	}
	if c.Rank > 0 && c.Rank <= len(terms) {
		t.note("Only %d of the %d columns are independent, so this is the fit of least norm.", c.Rank, 1+len(terms))
	}
	return t
}

// String returns [Coefficients.Table] as text.
func (c Coefficients) String() string { return cmp.Or(c.Table().String(), "no coefficients") }

// HTML returns [Coefficients.Table] as HTML.
func (c Coefficients) HTML() string { return c.Table().HTML() }

// Table returns the coefficients, if the learner has any, under its name.
func (f *Fitted) Table() Table {
	if f == nil {
		return Table{}
	}
	t := f.Coefficients.Table()
	t.caption = f.Name + ", fitted to " + counted(f.Data.Len(), "row")
	for class := range min(len(f.ByClass), len(f.Data.Classes), len(t.columns)-1) {
		t.columns[1+class].Name = f.Data.Classes[class]
	}
	if f.weightsFor != "" && f.weightsFor != f.Data.Target {
		t.note("These weights predict %s.", f.weightsFor)
	}
	if !f.Converged {
		t.note("The solver stopped short of the optimum.")
	}
	return t
}

// String returns [Fitted.Table] as text.
func (f *Fitted) String() string { return f.Table().String() }

// HTML returns [Fitted.Table] as HTML.
func (f *Fitted) HTML() string { return f.Table().HTML() }

// MIMEBundle shows [Fitted.Figure] in a notebook.
func (f *Fitted) MIMEBundle() (data, metadata map[string]any) { return shown(f) }

// String counts the fits.
func (r *Refits) String() string {
	if r == nil {
		return "no fits"
	}
	return r.Name + ", fitted to " + counted(len(r.Fits), "sample")
}

// MIMEBundle shows [Refits.Figure] in a notebook.
func (r *Refits) MIMEBundle() (data, metadata map[string]any) { return shown(r) }
