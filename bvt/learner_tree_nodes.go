package bvt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/bvt/internal/solver/tree"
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
	top.Branches = nil
	if depth <= 0 {
		top.Omitted = t.splits()
		return &top
	}
	for _, b := range t.Branches {
		top.Branches = append(top.Branches, b.Top(depth-1))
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
