package bvt

import "fmt"

// String describes the world's samples.
func (w World) String() string {
	text := "a world with " + counted(max(w.Features, 1), "feature") + " and samples of " + counted(w.N, "row")
	if w.Chance == nil && w.Chances == nil {
		text += ", σ = " + rounded(w.Sigma)
	}
	if w.FixedX {
		text += ", at fixed x"
	}
	return text
}

// MIMEBundle shows [World.Figure] in a notebook, for a world that has one.
func (w World) MIMEBundle() (data, metadata map[string]any) {
	if w.Figure().err != nil {
		return map[string]any{"text/plain": w.String()}, map[string]any{}
	}
	return shown(w)
}

// String gives the sizes of the population and of its samples.
func (p Population) String() string {
	return fmt.Sprintf("a population of %s, with samples of %s", p.Data.size(), counted(p.N, "row"))
}

// MIMEBundle shows [Population.Figure] in a notebook.
func (p Population) MIMEBundle() (data, metadata map[string]any) { return shown(p) }

// String gives the number and size of the samples.
func (s Samples) String() string {
	if len(s) == 0 {
		return "no samples"
	}
	return counted(len(s), "sample") + ", each " + s[0].size()
}

// MIMEBundle shows [Samples.Figure] in a notebook.
func (s Samples) MIMEBundle() (data, metadata map[string]any) { return shown(s) }
