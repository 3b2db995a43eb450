package bvt

import (
	"fmt"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
	"github.com/bvtlab/bvtlab/internal/grid"
)

// fitting returns the deepest Top that has at most so many leaves and levels.
func (t *DecisionTree) fitting(leaves, depth int) *DecisionTree {
	top := t.Top(0)
	for d := 1; d <= depth; d++ {
		deeper := t.Top(d)
		if deeper.Leaves() > leaves || deeper.Leaves() == top.Leaves() {
			break
		}
		top = deeper
	}
	return top
}

// outcome is like "23.45 (392 rows)", or "96% Adelie (150 rows)".
func (t *DecisionTree) outcome() string {
	prediction := rounded(t.Value)
	if t.classes != nil {
		prediction = fmt.Sprintf("%.0f%% %s", 100*t.share, t.classes[int(t.Value)])
	}
	return prediction + " (" + counted(t.Rows, "row") + ")"
}

func (t *DecisionTree) omitted() string {
	if t.Omitted == 0 {
		return ""
	}
	return "+ " + counted(t.Omitted, "split")
}

// String returns a line for each node, down to the depth that has at most 256 leaves. Each of
// Branches prints the same way.
func (t *DecisionTree) String() string {
	if t == nil {
		return "<nil>"
	}
	var lines strings.Builder
	fmt.Fprintf(&lines, "%s predicts %s\n", t.name, t.target)
	t.fitting(256, 32).write(&lines, "", "")
	return strings.TrimSuffix(lines.String(), "\n")
}

func (t *DecisionTree) write(lines *strings.Builder, lead, indent string) {
	line := grid.OneLine(t.Condition, 200) + ": " + t.outcome()
	fmt.Fprintln(lines, strings.TrimRight(lead+line+" "+t.omitted(), " "))
	for k, b := range t.Branches {
		if k == len(t.Branches)-1 {
			b.write(lines, indent+"└─ ", indent+"   ")
		} else {
			b.write(lines, indent+"├─ ", indent+"│  ")
		}
	}
}

// Figure draws the tree from left to right, four splits deep. A box has the colour of its
// class or, for numbers, is the darker the higher its prediction.
func (t *DecisionTree) Figure() Figure {
	if t == nil {
		return failedFigure("the tree is nil")
	}
	top := t.Top(4)
	low, high := top.valueRange()
	root := top.box(low, high)
	width, height := root.Size()
	return Figure{charts: []chart.Chart{root.Chart()}}.
		Title(t.name+" predicts "+t.target).Size(width, height).Alt(top.String())
}

func (t *DecisionTree) valueRange() (low, high float64) {
	low, high = t.Value, t.Value
	for _, b := range t.Branches {
		l, h := b.valueRange()
		low, high = min(low, l), max(high, h)
	}
	return low, high
}

func (t *DecisionTree) box(low, high float64) chart.TreeNode {
	box := chart.TreeNode{Heading: t.Condition, Detail: t.outcome(), After: t.omitted(), Color: chart.Blue}
	if t.classes != nil {
		box.Color, box.Strength = chart.Cycle[int(t.Value)%len(chart.Cycle)], t.share*t.share
	} else if high > low {
		box.Strength = (t.Value - low) / (high - low)
	}
	for _, b := range t.Branches {
		box.Branches = append(box.Branches, b.box(low, high))
	}
	return box
}

// MIMEBundle shows [DecisionTree.Figure] in a notebook.
func (t *DecisionTree) MIMEBundle() (data, metadata map[string]any) { return shown(t) }
