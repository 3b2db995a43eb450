package bvt

// Subsets are the parts of a dataset that [Dataset.Split] returns.
type Subsets struct {
	Train      Dataset
	Validation Dataset // has no rows unless it was asked for
	Test       Dataset
}

// Samples are datasets drawn from one source.
type Samples []Dataset
