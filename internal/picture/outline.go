package picture

import (
	"math"

	"gonum.org/v1/plot/vg"
)

const (
	// reach bounds coordinates, in points, well inside a rasteriser's integers.
	reach = 20_000

	// tolerance is how far a simplified line may stray, in points: under half
	// a pixel on a dense screen.
	tolerance = 0.15

	// columnWidth is one pixel of a dense screen, in points.
	columnWidth = 0.375
)

// An affine maps (u, v) to (a·u + c·v + x, b·u + d·v + y).
type affine struct{ a, b, c, d, x, y float64 }

var identity = affine{a: 1, d: 1}

func translation(by vg.Point) affine { return affine{1, 0, 0, 1, float64(by.X), float64(by.Y)} }

// after returns the map that applies n and then m.
func (m affine) after(n affine) affine {
	return affine{
		m.a*n.a + m.c*n.b, m.b*n.a + m.d*n.b,
		m.a*n.c + m.c*n.d, m.b*n.c + m.d*n.d,
		m.a*n.x + m.c*n.y + m.x, m.b*n.x + m.d*n.y + m.y,
	}
}

func (m affine) apply(p vg.Point) vg.Point {
	u, v := float64(p.X), float64(p.Y)
	return vg.Point{X: within(m.a*u + m.c*v + m.x), Y: within(m.b*u + m.d*v + m.y)}
}

func within(v float64) vg.Length {
	if math.Abs(v) > reach {
		return vg.Length(math.Copysign(reach, v))
	}
	return vg.Length(v)
}

func (m affine) magnification() float64 { return math.Sqrt(math.Abs(m.a*m.d - m.b*m.c)) }

type verb byte

const (
	moveTo verb = iota
	lineTo
	curveTo
	closePath
)

type segment struct {
	verb   verb
	to     vg.Point
	c1, c2 vg.Point // the control points of a cubic curve
}

// An outline is a path of finite page coordinates that begins with a moveTo.
type outline []segment

// appendPath converts path. A vertex that is not a number breaks a stroked
// line in two, and is left out of a filled one.
func (o outline) appendPath(path vg.Path, m affine, stroked bool) outline {
	lifted := true
	var start vg.Point
	add := func(s segment) {
		switch {
		case math.IsNaN(float64(s.to.X + s.to.Y + s.c1.X + s.c1.Y + s.c2.X + s.c2.Y)):
			lifted = lifted || stroked || s.verb == moveTo
		case lifted || s.verb == moveTo:
			o, lifted, start = append(o, segment{verb: moveTo, to: s.to}), false, s.to
		case s.verb != lineTo || s.to != o[len(o)-1].to:
			o = append(o, s)
		}
	}
	for i := range path {
		switch comp := &path[i]; comp.Type {
		case vg.MoveComp:
			add(segment{verb: moveTo, to: m.apply(comp.Pos)})
		case vg.LineComp:
			add(segment{verb: lineTo, to: m.apply(comp.Pos)})
		case vg.ArcComp:
			arc(comp, m, add)
		case vg.CurveComp:
			s := segment{curveTo, m.apply(comp.Pos), m.apply(comp.Control[0]), m.apply(comp.Control[len(comp.Control)-1])}
			if len(comp.Control) == 1 && !lifted {
				s.c1 = s.c1.Scale(2).Add(o[len(o)-1].to).Scale(1.0 / 3)
				s.c2 = s.c2.Scale(2).Add(s.to).Scale(1.0 / 3)
			}
			add(s)
		case vg.CloseComp:
			if !lifted {
				o = append(o, segment{verb: closePath, to: start})
			}
		}
	}
	return o
}

// arc approximates an arc by a cubic curve for each quarter turn.
func arc(comp *vg.PathComp, m affine, add func(segment)) {
	angle := max(-2*math.Pi, min(2*math.Pi, comp.Angle))
	pieces := math.Ceil(math.Abs(angle) / (math.Pi / 2))
	step := angle / pieces
	handle := vg.Length(4.0 / 3 * math.Tan(step/4))
	sinStep, cosStep := math.Sincos(step)
	sin, cos := math.Sincos(comp.Start)
	left := func(p vg.Point) vg.Point { return vg.Point{X: -p.Y, Y: p.X} }
	from := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(comp.Radius)
	add(segment{verb: lineTo, to: m.apply(comp.Pos.Add(from))})
	for i := 0.0; i < pieces; i++ {
		to := from.Scale(vg.Length(cosStep)).Add(left(from).Scale(vg.Length(sinStep)))
		add(segment{
			curveTo, m.apply(comp.Pos.Add(to)),
			m.apply(comp.Pos.Add(from).Add(left(from).Scale(handle))),
			m.apply(comp.Pos.Add(to).Sub(left(to).Scale(handle))),
		})
		from = to
	}
}

func (o outline) bounds() vg.Rectangle {
	box := vg.Rectangle{Min: o[0].to, Max: o[0].to}
	include := func(p vg.Point) {
		box.Min.X, box.Min.Y = min(box.Min.X, p.X), min(box.Min.Y, p.Y)
		box.Max.X, box.Max.Y = max(box.Max.X, p.X), max(box.Max.Y, p.Y)
	}
	for i := range o {
		include(o[i].to)
		if o[i].verb == curveTo {
			include(o[i].c1)
			include(o[i].c2)
		}
	}
	return box
}

func (o outline) length() (total float64) {
	for i := 1; i < len(o); i++ {
		if d := o[i].to.Sub(o[i-1].to); o[i].verb != moveTo {
			total += math.Sqrt(float64(d.Dot(d)))
		}
	}
	return total
}

// path returns o, moved by an offset, for one of gonum's canvases.
func (o outline) path(offset vg.Point) vg.Path {
	path := make(vg.Path, 0, len(o))
	path.Move(o[0].to.Add(offset))
	for _, s := range o[1:] {
		switch s.verb {
		case moveTo:
			path.Move(s.to.Add(offset))
		case lineTo:
			path.Line(s.to.Add(offset))
		case curveTo:
			path.CubeTo(s.c1.Add(offset), s.c2.Add(offset), s.to.Add(offset))
		case closePath:
			path.Close()
		}
	}
	return path
}

// simplified returns a copy of o without the vertices that make no visible
// difference. It uses o as scratch space.
func (o outline) simplified() outline {
	var kept outline
	for i := 0; i < len(o); {
		end := i + 1
		for end < len(o) && o[end].verb == lineTo {
			end++
		}
		run := o[i:end].columnExtremes()
		kept = append(kept, run[0])
		// Short pieces bound the quadratic worst case.
		const piece = 512
		for from := 0; from < len(run)-1; from += piece {
			kept = kept.appendBends(run[from:min(from+piece+1, len(run))])
		}
		i = end
	}
	return kept
}

// columnExtremes keeps, in place, the first, lowest, highest and last of the
// successive vertices in each column of pixels.
func (o outline) columnExtremes() outline {
	kept := o[:0]
	for first := 0; first < len(o); {
		low, high, last := first, first, first
		for last+1 < len(o) && math.Abs(float64(o[last+1].to.X-o[first].to.X)) < columnWidth {
			last++
			if o[last].to.Y < o[low].to.Y {
				low = last
			} else if o[last].to.Y > o[high].to.Y {
				high = last
			}
		}
		previous := -1
		for _, i := range [...]int{first, min(low, high), max(low, high), last} {
			if i != previous {
				kept, previous = append(kept, o[i]), i
			}
		}
		first = last + 1
	}
	return kept
}

// appendBends appends the vertices of run, after its first, that the
// Douglas-Peucker algorithm keeps.
func (o outline) appendBends(run outline) outline {
	last := len(run) - 1
	from, chord := run[0].to, run[last].to.Sub(run[0].to)
	perLength2 := 1 / max(chord.Dot(chord), 1e-12)
	farthest, distance2 := 0, vg.Length(tolerance*tolerance)
	for i := 1; i < last; i++ {
		d := run[i].to.Sub(from)
		d = d.Sub(chord.Scale(max(0, min(1, d.Dot(chord)*perLength2))))
		if d.Dot(d) > distance2 {
			farthest, distance2 = i, d.Dot(d)
		}
	}
	if farthest == 0 {
		return append(o, run[last])
	}
	return o.appendBends(run[:farthest+1]).appendBends(run[farthest:])
}
