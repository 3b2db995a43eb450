package bvt

import (
	"fmt"
	"strings"
)

// Table returns the features and the target. It is empty if [Dataset.Check] fails.
func (d Dataset) Table() Table {
	if d.Check() != nil {
		return Table{}
	}
	t := resultTable("", d.Len())
	for j := range d.Width() {
		t.addNumbers(d.FeatureName(j), d.Column(j))
	}
	t.addTargets(d.TargetName(), d.Y, d.Classes)
	t.note("%s", d.size())
	return t
}

func (d Dataset) size() string {
	size := counted(d.Len(), "row") + " of " + counted(d.Width(), "feature")
	if d.Classes != nil {
		size += fmt.Sprintf(", in %d classes", len(d.Classes))
	}
	return size
}

// String returns [Dataset.Table] as text, or what is wrong with the dataset.
func (d Dataset) String() string {
	if err := d.Check(); err != nil {
		return err.Error()
	}
	return d.Table().String()
}

// MIMEBundle shows the dataset in a notebook: as its figure if that can show
// every feature, and otherwise as its table.
func (d Dataset) MIMEBundle() (data, metadata map[string]any) {
	if d.Check() != nil {
		return map[string]any{"text/plain": d.String()}, map[string]any{}
	}
	if d.drawable() {
		return shown(d)
	}
	t := d.Table()
	return map[string]any{"text/plain": t.String(), "text/html": t.HTML()}, map[string]any{}
}

// String gives the size of each subset.
func (s Subsets) String() string {
	sizes := []string{counted(s.Train.Len(), "training row")}
	if s.Validation.Len() > 0 {
		sizes = append(sizes, counted(s.Validation.Len(), "validation row"))
	}
	return strings.Join(append(sizes, counted(s.Test.Len(), "test row")), ", ")
}

// MIMEBundle shows [Subsets.Figure] in a notebook.
func (s Subsets) MIMEBundle() (data, metadata map[string]any) { return shown(s) }
