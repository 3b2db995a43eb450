package chart

import (
	"iter"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const (
	// The classes are looked up on a lattice of about this spacing, in points.
	// A faint boundary is one of many, so it gets a coarser one.
	fineLattice, coarseLattice = 3.5, 6
	maxLatticeSide             = 200
	// bisections then place each crossing between two nodes.
	bisections = 3

	regionOpacity = 0.16
	noClass       = -1
)

// A lattice holds the class at each node, inside a rim of nodes with none.
type lattice struct {
	columns, rows int
	class         []int
	classAt       func(u, v float64) int // u and v run from 0 to 1
	crossings     map[edge]vg.Point
}

// An edge joins a node of some class to a neighbour of another.
type edge struct{ in, out int }

func (l *layerPlotter) drawClasses(f frame) {
	spacing := vg.Length(fineLattice)
	if l.Opacity < 1 {
		spacing = coarseLattice
	}
	nodes := func(side vg.Length) int { return max(2, min(maxLatticeSide, int(side/spacing))) }
	x, y := span{log: f.logX}, span{log: f.logY}
	along := func(s span, lo, hi, t float64) float64 { return s.unflat(s.flat(lo)*(1-t) + s.flat(hi)*t) }
	g := newLattice(nodes(f.Size().X), nodes(f.Size().Y), func(u, v float64) int {
		class := l.Classify(along(x, f.x.Min, f.x.Max, u), along(y, f.y.Min, f.y.Max, v))
		if !(class >= 0 && class < math.MaxInt32) {
			return noClass
		}
		return int(class)
	})
	place := func(e edge) vg.Point {
		at := g.crossing(e)
		return f.place(along(x, f.x.Min, f.x.Max, float64(at.X)), along(y, f.y.Min, f.y.Max, float64(at.Y)))
	}
	var lines [][]vg.Point
	for class, loops := range g.loops() {
		if l.Kind == Regions {
			fillRegion(f, class, loops, place)
		}
		for _, loop := range loops {
			lines = append(lines, g.boundary(class, loop, place))
		}
	}
	for _, line := range lines {
		f.stroke(l.lineStyle(), line)
	}
}

// boundary returns the parts of a loop that face a higher class, so that each
// is drawn once, and a step more to close the gap where three classes meet.
func (g *lattice) boundary(class int, loop []edge, place func(edge) vg.Point) []vg.Point {
	faces := func(i int) int { return g.class[loop[(i+len(loop))%len(loop)].out] }
	line := make([]vg.Point, len(loop)+1)
	for i := range line {
		if line[i].X = vg.Length(math.NaN()); faces(i) != noClass && max(faces(i-1), faces(i), faces(i+1)) > class {
			line[i] = place(loop[i%len(loop)])
		}
	}
	return line
}

// fillRegion relies on holes winding against the loops around them.
func fillRegion(f frame, class int, loops [][]edge, place func(edge) vg.Point) {
	var path vg.Path
	for _, loop := range loops {
		path.Move(place(loop[0]))
		for _, e := range loop[1:] {
			path.Line(place(e))
		}
		path.Close()
	}
	f.SetColor(faded(Cycle[class%len(Cycle)], regionOpacity))
	f.Fill(path)
}

func newLattice(columns, rows int, classAt func(u, v float64) int) *lattice {
	g := &lattice{columns: columns + 2, rows: rows + 2, classAt: classAt, crossings: map[edge]vg.Point{}}
	g.class = slices.Repeat([]int{noClass}, g.columns*g.rows)
	for row := 1; row <= rows; row++ {
		for node := row*g.columns + 1; node <= row*g.columns+columns; node++ {
			at := g.position(node)
			g.class[node] = classAt(float64(at.X), float64(at.Y))
		}
	}
	return g
}

// position puts a node of the rim on top of its neighbour.
func (g *lattice) position(node int) vg.Point {
	share := func(i, n int) vg.Length { return max(0, min(1, vg.Length(i-1)/vg.Length(n-3))) }
	return vg.Point{X: share(node%g.columns, g.columns), Y: share(node/g.columns, g.rows)}
}

// crossing returns where the class changes on an edge.
func (g *lattice) crossing(e edge) vg.Point {
	e = edge{min(e.in, e.out), max(e.in, e.out)}
	if at, ok := g.crossings[e]; ok {
		return at
	}
	a, b := g.position(e.in), g.position(e.out)
	for i := 0; i < bisections && a != b; i++ {
		if middle := a.Add(b).Scale(0.5); g.classAt(float64(middle.X), float64(middle.Y)) == g.class[e.in] {
			a = middle
		} else {
			b = middle
		}
	}
	g.crossings[e] = a.Add(b).Scale(0.5)
	return g.crossings[e]
}

// loops yields, by marching squares, the closed outlines of each class in turn.
func (g *lattice) loops() iter.Seq2[int, [][]edge] {
	next := map[edge]edge{}
	starts := map[int][]edge{}
	for row := range g.rows - 1 {
		for node := row * g.columns; node < (row+1)*g.columns-1; node++ {
			cell := [4]int{node, node + 1, node + 1 + g.columns, node + g.columns} // anticlockwise
			for i, in := range cell {
				class, out := g.class[in], cell[(i+1)%4]
				if class == noClass || g.class[out] == class {
					continue
				}
				// The outline leaves by the side on which this run of corners began.
				first := i + 4
				for g.class[cell[(first-1)%4]] == class {
					first--
				}
				next[edge{in, out}] = edge{cell[first%4], cell[(first-1)%4]}
				starts[class] = append(starts[class], edge{in, out})
			}
		}
	}
	return func(yield func(int, [][]edge) bool) {
		for _, class := range slices.Sorted(maps.Keys(starts)) {
			var loops [][]edge
			for _, e := range starts[class] {
				var loop []edge
				for after, ok := next[e]; ok; after, ok = next[e] {
					delete(next, e)
					loop, e = append(loop, e), after
				}
				if loop != nil {
					loops = append(loops, loop)
				}
			}
			if !yield(class, loops) {
				return
			}
		}
	}
}
