package neighbors

// A Poll counts neighbours from the nearest on, one group of equally near rows at
// a time. Totals are by class or, for numbers, one sum.
type Poll struct {
	rest   []Neighbor
	target func(point int32) float64

	nearer, tied         []float64 // the totals before the last group, and in it
	nearerRows, tiedRows int
	tiedPoints, counted  int // points in the last group, and in all
	k                    int
	classes, leader      int // leader is the class that leads in nearer
}

// NewPoll returns a poll of so many classes, or of numbers if that is 0.
func NewPoll(classes int) *Poll {
	return &Poll{nearer: make([]float64, max(classes, 1)), tied: make([]float64, max(classes, 1)), classes: classes}
}

// Start begins a count of sorted neighbours. target gives the class of a point, or
// the mean of its rows.
func (p *Poll) Start(nearest []Neighbor, target func(point int32) float64) {
	clear(p.nearer)
	clear(p.tied)
	*p = Poll{rest: nearest, target: target, nearer: p.nearer, tied: p.tied, classes: p.classes}
}

// Extend counts on to the kth row. The rows that tie with it share the places left.
func (p *Poll) Extend(k int) {
	for p.nearerRows+p.tiedRows < k {
		p.k = p.nearerRows + p.tiedRows
		p.leader = p.winner()
		for c := range p.nearer {
			p.nearer[c] += p.tied[c]
			p.tied[c] = 0
		}
		p.nearerRows, p.tiedRows, p.tiedPoints = p.k, 0, countTied(p.rest)
		for _, n := range p.rest[:p.tiedPoints] {
			p.tiedRows += int(n.Count)
			if p.classes > 0 {
				p.tied[int(p.target(n.Point))] += float64(n.Count)
			} else {
				p.tied[0] += float64(n.Count) * p.target(n.Point)
			}
		}
		p.rest, p.counted = p.rest[p.tiedPoints:], p.counted+p.tiedPoints
	}
	p.k = k
}

// votes returns a total over the k rows, times tiedRows to keep it a whole number.
func (p *Poll) votes(c int) float64 {
	return p.nearer[c]*float64(p.tiedRows) + p.tied[c]*float64(p.k-p.nearerRows)
}

// Share returns the share of the votes that class c has.
func (p *Poll) Share(c int) float64 { return p.votes(c) / float64(p.tiedRows) / float64(p.k) }

func (p *Poll) winner() int {
	winner := p.leader
	for c := range p.classes {
		if p.votes(c) > p.votes(winner) {
			winner = c
		}
	}
	return winner
}

// Prediction returns the mean, or the class with most votes. Of equals, that is the
// one that had them first.
func (p *Poll) Prediction() float64 {
	if p.classes == 0 {
		return p.Share(0)
	}
	return float64(p.winner())
}

// Sharers returns the span of the neighbours that share the last places. It ends after
// the last one counted, and is empty if every row counted has a whole vote.
func (p *Poll) Sharers() (from, to int) {
	if p.k == p.nearerRows+p.tiedRows {
		return p.counted, p.counted
	}
	return p.counted - p.tiedPoints, p.counted
}
