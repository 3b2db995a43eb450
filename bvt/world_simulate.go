package bvt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bvtlab/bvtlab/bvt/internal/linalg"
	"gonum.org/v1/gonum/floats"
)

// Population draws size rows, from which samples of the world's N are then taken.
// Its x is always drawn at random.
func (w World) Population(size int, opts ...Option) (Population, error) {
	o, err := newOptions("Population", opts, seedOption)
	if err != nil {
		return Population{}, err
	}
	if size < 1 {
		return Population{}, fmt.Errorf("bvt: a population needs at least 1 row, not %d", size)
	}
	whole := w
	whole.N, whole.FixedX = size, false
	e, err := newExperiment(whole, options{points: 1})
	if err != nil {
		return Population{}, err
	}
	return guarded(func() (Population, error) {
		data, err := e.sample(newDraw(o.seed, streamPopulation, 0))
		if err != nil {
			return Population{}, fmt.Errorf("bvt: %w", err)
		}
		return Population{data, w.N, &whole}, nil
	})
}

func (w *World) width() int { return cmp.Or(w.Features, 1) }

// bounded reports whether features are uniform between Min and Max.
func (w *World) bounded() bool { return w.Draw == nil && w.Min < w.Max }

func (w *World) check() error {
	truths := 0
	for _, set := range []bool{w.Truth != nil, w.Surface != nil, w.Chance != nil, w.Chances != nil} {
		if set {
			truths++
		}
	}
	numeric := w.Truth != nil || w.Surface != nil
	switch {
	case truths != 1:
		return errors.New("set exactly one of Truth, Surface, Chance and Chances")
	case w.N < 1:
		return fmt.Errorf("the number of rows in a sample, N, must be at least 1, not %d", w.N)
	case w.Truth != nil && w.Features > 1:
		return errors.New("a Truth is for one feature; set Surface for several")
	case !finite(w.Max-w.Min) || w.Min > w.Max || w.Min == w.Max && w.Min != 0:
		return fmt.Errorf("the range needs a finite Min below a finite Max, not %v and %v", w.Min, w.Max)
	case !(w.Correlation >= 0 && w.Correlation <= 1):
		return fmt.Errorf("the Correlation must be from 0 to 1, not %v", w.Correlation)
	case w.Correlation != 0 && (w.Draw != nil || w.bounded()):
		return errors.New("a Correlation is for normal features; leave out Min, Max and Draw")
	case numeric && w.Classes != nil:
		return errors.New("with Classes, set Chance or Chances")
	case !numeric && w.Sigma != 0:
		return errors.New("with classes, the noise is in Chance or Chances; leave out Sigma")
	case w.Chance != nil && w.Classes != nil && len(w.Classes) != 2:
		return fmt.Errorf("a Chance is for 2 Classes, not %d; set Chances instead", len(w.Classes))
	case w.Chances != nil && len(w.Classes) == 0:
		return errors.New("with Chances, name the Classes")
	}
	return errors.Join(notNegative("Sigma", w.Sigma), notNegative("Features", w.Features), checkCells(w.N, w.width()))
}

func (w World) experiment(o options) (*experiment, error) {
	if err := w.check(); err != nil {
		return nil, fmt.Errorf("bvt: World: %w", err)
	}
	if w.Chance != nil && w.Classes == nil {
		w.Classes = []string{"0", "1"}
	}
	e := &experiment{world: &w, n: w.N}
	e.shape = Dataset{X: newRows(1, w.width()), Classes: w.Classes, Truth: w.best}.withNames()
	e.shape.X = nil
	if err := w.placePoints(e, o); err != nil {
		return nil, err
	}

	var design [][]float64
	if w.FixedX && w.width() == 1 && w.bounded() {
		design = asRows(LinSpace(w.Min, w.Max, w.N), w.N, 1)
	} else if w.FixedX {
		design = newRows(w.N, w.width())
		if err := w.drawRows(newDraw(0, streamDesign, 0), design); err != nil {
			return nil, fmt.Errorf("bvt: %w", err)
		}
	}
	e.sample = func(d *draw) (Dataset, error) {
		sample := e.shape
		d.y = linalg.Sized(d.y, w.N)
		sample.X, sample.Y = design, d.y
		if design == nil {
			sample.X = d.fresh.sized(w.N, w.width())
			if err := w.drawRows(d, sample.X); err != nil {
				return Dataset{}, err
			}
		}
		return sample, w.observe(d, sample)
	}
	return e, nil
}

// placePoints sets the test points of e, and the truth at them.
func (w *World) placePoints(e *experiment, o options) error {
	switch {
	case o.at != nil || o.on != nil:
		test := Dataset{X: o.at}
		if o.on != nil {
			test.X = o.on.X
		}
		test.Y = make([]float64, len(test.X))
		if err := test.Check(); err != nil {
			return fmt.Errorf("%w, among the test points", err)
		}
		if test.Width() != w.width() {
			return fmt.Errorf("bvt: the world has %s, but the test points have %d", counted(w.width(), "feature"), test.Width())
		}
		e.points = test.X
	case w.width() == 1 && w.bounded():
		// Midpoints of equal cells, over which a plain mean is a good integral.
		e.points = newRows(cmp.Or(o.points, 200), 1)
		for i, x := range e.points {
			x[0] = w.Min + (w.Max-w.Min)*(float64(i)+0.5)/float64(len(e.points))
		}
	default:
		count := cmp.Or(o.points, 1000)
		err := checkCells(count, w.width())
		if err == nil {
			e.points, e.truth.Sampled = newRows(count, w.width()), true
			err = w.drawRows(newDraw(o.seed, streamTest, 0), e.points)
		}
		if err != nil {
			return fmt.Errorf("bvt: %w", err)
		}
		if w.width() == 1 {
			slices.SortFunc(e.points, slices.Compare)
		}
	}

	e.truth.Best, e.truth.Variance = make([]float64, len(e.points)), w.Sigma*w.Sigma
	if w.Classes != nil {
		e.truth.Chances = newRows(len(e.points), len(w.Classes))
	}
	for i, x := range e.points {
		var err error
		if w.Classes == nil {
			e.truth.Best[i], err = w.value(x)
		} else {
			err = w.chances(e.truth.Chances[i], x)
			e.truth.Best[i] = float64(floats.MaxIdx(e.truth.Chances[i]))
		}
		if err != nil {
			return fmt.Errorf("bvt: %w", err)
		}
	}
	return nil
}

func (w *World) drawRows(d *draw, rows [][]float64) error {
	shared, own := math.Sqrt(w.Correlation), math.Sqrt(1-w.Correlation)
	for _, x := range rows {
		switch {
		case w.Draw != nil:
			clear(x)
			w.Draw(d.Rand, x)
			if firstNonFinite(x) >= 0 {
				return fmt.Errorf("the world's Draw gave x = %s", brief(x))
			}
		case w.bounded():
			for j := range x {
				x[j] = w.Min + (w.Max-w.Min)*d.Float64()
			}
		default:
			common := shared * d.NormFloat64()
			for j := range x {
				x[j] = common + own*d.NormFloat64()
			}
		}
	}
	return nil
}

// observe draws the targets of sample.
func (w *World) observe(d *draw, sample Dataset) error {
	chances := make([]float64, len(w.Classes))
	for i, x := range sample.X {
		if w.Classes != nil {
			if err := w.chances(chances, x); err != nil {
				return err
			}
			sample.Y[i] = d.class(chances)
			continue
		}
		y, err := w.value(x)
		if err != nil {
			return err
		}
		sample.Y[i] = y + w.Sigma*d.NormFloat64()
	}
	return nil
}

func (w *World) value(x []float64) (y float64, err error) {
	if w.Truth != nil {
		y = w.Truth(x[0])
	} else {
		y = w.Surface(x)
	}
	if !finite(y) {
		return 0, fmt.Errorf("the world's truth is %v at x = %s", y, brief(x))
	}
	return y, nil
}

func (w *World) chances(dst, x []float64) error {
	if w.Chance != nil {
		p := w.Chance(x)
		if !(p >= 0 && p <= 1) {
			return fmt.Errorf("the world's Chance is %v at x = %s, which is not from 0 to 1", p, brief(x))
		}
		dst[0], dst[1] = 1-p, p
		return nil
	}
	all := w.Chances(x)
	if len(all) != len(dst) || slices.Min(all) < 0 || !(math.Abs(floats.Sum(all)-1) <= 1e-6) {
		return fmt.Errorf("the world's Chances are %s at x = %s, which are not %d probabilities that sum to 1",
			brief(all), brief(x), len(dst))
	}
	copy(dst, all)
	return nil
}

// best is the Truth of the world's samples. It is NaN where the world has none.
func (w *World) best(x []float64) float64 {
	if len(x) != w.width() {
		return math.NaN()
	}
	if w.Classes == nil {
		if y, err := w.value(x); err == nil {
			return y
		}
	} else if chances := make([]float64, len(w.Classes)); w.chances(chances, x) == nil {
		return float64(floats.MaxIdx(chances))
	}
	return math.NaN()
}

// class draws a class with the given chances.
func (d *draw) class(chances []float64) float64 {
	u := d.Float64()
	for class, chance := range chances {
		u -= chance
		if u < 0 {
			return float64(class)
		}
	}
	return float64(floats.MaxIdx(chances))
}
