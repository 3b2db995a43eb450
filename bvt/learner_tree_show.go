package bvt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/chart"
	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
	"github.com/bvtlab/bvtlab/internal/grid"
	"gonum.org/v1/gonum/floats"
)

// A DecisionTree is a fitted [Tree], or the part of it below one node.
type DecisionTree struct {
	// Condition says which of its parent's rows come here, such as "weight ≤ 2764.5". At the
	// root it is "all rows".
	Condition string
	Rows      int     // in training
	Value     float64 // the prediction: their mean target, or the index of their class
	// Branches are the two sides of the node's split, or nil in a leaf.
	Branches []*DecisionTree
	// Omitted counts the splits below that Top has left out.
	Omitted int

	name, target string
	classes      []string
	share        float64 // of its rows, in the predicted class
}

// Tree returns the splits of a fit by [Tree]. A notebook shows them as a figure, and they print
// as text.
func (f *Fitted) Tree() (*DecisionTree, error) {
	grown, data, ok := treesOf[*treeFits](f)
	if !ok {
		return nil, fmt.Errorf("bvt: %s is not one tree; fit a Tree to see its splits", f.Name)
	}
	variables := data.variables()
	var build func(node int32, condition string, rows [][]float64) *DecisionTree
	build = func(node int32, condition string, rows [][]float64) *DecisionTree {
		n := grown.tree.Nodes[node]
		t := &DecisionTree{Condition: condition, Rows: int(n.Rows), Value: n.Value}
		t.name, t.target, t.classes = f.Name, data.TargetName(), data.Classes
		if data.Classes != nil {
			most := slices.MaxFunc(grown.tree.Tallies(node), func(a, b tree.Tally) int { return int(a.Rows - b.Rows) })
			t.share = float64(most.Rows) / float64(n.Rows)
		}
		if n.Left != 0 {
			for k, side := range divide(rows, grown.tree.Rule(node), variables) {
				t.Branches = append(t.Branches, build(n.Left+int32(k), side.condition, side.rows))
			}
		}
		return t
	}
	return build(0, "all rows", variableRows(new(rowBuffer), variables, data.X)), nil
}

// A branch is the training rows on one side of a split, and what they have in common.
type branch struct {
	rows      [][]float64
	condition string
}

// divide applies a rule to rows of variables. Conditions name only the levels and gaps that
// those rows have.
func divide(rows [][]float64, rule tree.Rule, variables []variable) (sides [2]branch) {
	var values [2][]float64
	for _, row := range rows {
		side := 0
		if rule.SendsRight(row[rule.Feature]) {
			side = 1
		}
		sides[side].rows, values[side] = append(sides[side].rows, row), append(values[side], row[rule.Feature])
	}
	v := variables[rule.Feature]
	if v.category != nil {
		sides[0].condition, sides[1].condition = levelCondition(v, values[0]), levelCondition(v, values[1])
		return sides
	}
	var gaps [2]bool
	for side := range sides {
		gaps[side] = floats.HasNaN(values[side])
		values[side] = slices.DeleteFunc(values[side], math.IsNaN)
	}
	for side, sign := range []string{" ≤ ", " > "} {
		switch {
		case len(values[side]) == 0:
			sides[side].condition = v.name + " is missing"
		case len(values[1-side]) == 0:
			sides[side].condition = v.name + " is not missing"
		default:
			sides[side].condition = v.name + sign + shortest(rule.Threshold, slices.Max(values[0]), slices.Min(values[1]))
			if gaps[side] {
				sides[side].condition += " or missing"
			}
		}
	}
	return sides
}

func levelCondition(v variable, levels []float64) string {
	slices.Sort(levels)
	var names []string
	for _, level := range slices.Compact(levels) {
		if level >= 0 {
			names = append(names, v.category.Levels[int(level)])
		}
	}
	if levels[0] < 0 {
		names = append(names, "missing")
	}
	return v.name + " is " + strings.Join(names, " or ")
}

// shortest writes a threshold in the fewest digits, from 5, that keep low on its left and high
// on its right.
func shortest(threshold, low, high float64) string {
	for digits := 5; ; digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(threshold, 'e', digits-1, 64), 64)
		if short < low || short >= high {
			continue
		}
		if size := math.Abs(short); size >= 1 && size < 1e15 {
			return strconv.FormatFloat(short, 'f', -1, 64)
		}
		return strconv.FormatFloat(short, 'g', -1, 64)
	}
}

// Top returns the tree down to so many splits from its root.
func (t *DecisionTree) Top(depth int) *DecisionTree {
	top := *t
	if depth <= 0 {
		top.Branches, top.Omitted = nil, t.splits()
		return &top
	}
	top.Branches = settings(t.Branches, func(b *DecisionTree) *DecisionTree { return b.Top(depth - 1) })
	if t.Branches == nil {
		top.Branches = nil
	}
	return &top
}

func (t *DecisionTree) splits() int {
	count := t.Omitted + len(t.Branches)/2
	for _, b := range t.Branches {
		count += b.splits()
	}
	return count
}

// Leaves returns the number of nodes that have no branches.
func (t *DecisionTree) Leaves() (count int) {
	for _, b := range t.Branches {
		count += b.Leaves()
	}
	return max(count, 1)
}

// within returns the deepest Top that has at most so many leaves and levels.
func (t *DecisionTree) within(leaves, depth int) *DecisionTree {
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
	t.within(256, 32).write(&lines, "", "")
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
