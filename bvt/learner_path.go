package bvt

import (
	"context"
	"fmt"
	"slices"
)

// CoefficientPath fits each learner of a family to all rows of data, and returns
// their coefficients. Every step has a weight for each of the path's Terms: 0 for
// a term that its learner does not use.
func CoefficientPath(ctx context.Context, family Family, data Dataset) (*Path, error) {
	if err := family.check(); err != nil {
		return nil, err
	}
	all, err := fitChecked(ctx, family.Name, family.Learners, data)
	if err != nil {
		return nil, err
	}
	data = data.withNames()
	path := &Path{Name: family.Name, Setting: family.Setting}
	for l, learner := range family.Learners {
		step := newFitted(learner, only(all, l), data)
		if step.Weights == nil {
			return nil, fmt.Errorf("bvt: %s has no single list of coefficients to follow", step.Name)
		}
		path.Steps = append(path.Steps, step)
	}
	path.Terms = path.Steps[0].Terms
	if slices.ContainsFunc(path.Steps, func(step *Fitted) bool { return !slices.Equal(step.Terms, path.Terms) }) {
		path.align()
	}
	return path, nil
}

// align gives every step all the terms that any step has.
func (p *Path) align() {
	p.Terms = nil
	place := map[string]int{}
	for _, step := range p.Steps {
		for _, term := range step.Terms {
			if _, known := place[term]; !known {
				place[term], p.Terms = len(p.Terms), append(p.Terms, term)
			}
		}
	}
	for _, step := range p.Steps {
		weights, scaled := make([]float64, len(p.Terms)), make([]float64, len(p.Terms))
		for k, term := range step.Terms {
			weights[place[term]] += step.Weights[k]
			scaled[place[term]] += step.Scaled[k]
		}
		step.Terms, step.Weights, step.Scaled = p.Terms, weights, scaled
	}
}
