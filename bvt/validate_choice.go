package bvt

// Best returns the step with the least validation error; of equals, the
// simplest.
func (c *Curve) Best() Choice { return least(c.Setting, c.choices()) }

// OneSE returns the simplest step whose validation error is within one
// standard error of the best step's.
func (c *Curve) OneSE() Choice {
	choices := c.choices()
	best := least(c.Setting, choices)
	simplest := best
	for _, choice := range choices {
		if choice.Error <= best.Error+best.SE && c.Setting.simpler(choice, simplest) {
			simplest = choice
		}
	}
	return simplest
}

// Best returns the step with the least total error; of equals, the simplest.
func (s *Sweep) Best() Choice {
	choices := make([]Choice, len(s.Steps))
	for i, step := range s.Steps {
		choices[i] = Choice{i, s.Setting.Values[i], s.Learners[i], step.Total, step.SE.Total}
	}
	return least(s.Setting, choices)
}

func (c *Curve) choices() []Choice {
	choices := make([]Choice, len(c.Steps))
	for i, step := range c.Steps {
		choices[i] = Choice{i, c.Setting.Values[i], c.Learners[i], step.Mean, step.SE}
	}
	return choices
}

func least(setting Setting, choices []Choice) Choice {
	var best Choice
	for i, c := range choices {
		if i == 0 || c.Error < best.Error || c.Error == best.Error && setting.simpler(c, best) {
			best = c
		}
	}
	return best
}

func (s Setting) simpler(a, b Choice) bool {
	if s.LargerIsSimpler {
		return a.Value > b.Value
	}
	return a.Value < b.Value
}
