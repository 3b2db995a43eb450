package bvt

// Best returns the step with the best validation score; of equals, the simplest.
func (c *Curve) Best() Choice { return best(c.Setting, c.choices()) }

// OneSE returns the simplest step whose validation score is within one standard
// error of the best step's.
func (c *Curve) OneSE() Choice {
	choices := c.choices()
	top := best(c.Setting, choices)
	simplest := top
	for _, choice := range choices {
		if choice.behind(top) <= top.SE && c.Setting.simpler(choice, simplest) {
			simplest = choice
		}
	}
	return simplest
}

// Best returns the step with the least total error; of equals, the simplest.
func (s *Sweep) Best() Choice {
	choices := make([]Choice, len(s.Steps))
	for i, step := range s.Steps {
		choices[i] = Choice{Index: i, Value: s.Setting.Values[i], Learner: s.Learners[i]}
		choices[i].Error, choices[i].SE = step.Total, step.SE.Total
	}
	return best(s.Setting, choices)
}

func (c *Curve) choices() []Choice {
	choices := make([]Choice, len(c.Steps))
	for i, step := range c.Steps {
		choices[i] = Choice{Index: i, Value: c.Setting.Values[i], Learner: c.Learners[i], Error: step.Mean, SE: step.SE}
		if !step.byLoss() {
			choices[i].metric = &step.Metric
		}
	}
	return choices
}

// behind returns by how much c is worse than other.
func (c Choice) behind(other Choice) float64 {
	if c.metric == nil {
		return c.Error - other.Error
	}
	return c.metric.gain(other.Error, c.Error)
}

func best(setting Setting, choices []Choice) Choice {
	var top Choice
	for i, c := range choices {
		if i == 0 || c.behind(top) < 0 || c.Error == top.Error && setting.simpler(c, top) {
			top = c
		}
	}
	return top
}

func (s Setting) simpler(a, b Choice) bool {
	switch {
	case s.Axes != nil:
		return s.flexibility(a.Index) < s.flexibility(b.Index)
	case s.LargerIsSimpler:
		return a.Value > b.Value
	}
	return a.Value < b.Value
}
