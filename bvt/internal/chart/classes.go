package chart

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const (
	// The classes are looked up on a lattice of about this spacing, in points.
	latticeSpacing = 3.5
	maxLatticeSide = 200
	// A minor boundary starts from squares this many nodes wide, and looks
	// inside only those whose corners differ.
	minorStride = 4
	// bisections then place each crossing between two nodes.
	bisections = 3

	regionOpacity = 0.16
	noClass       = -1
	unknown       = -2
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
	stride := 1
	if l.Minor {
		stride = minorStride
	}
	nodes := func(side vg.Length) int {
		return 1 + stride*max(1, min(maxLatticeSide, int(side/latticeSpacing))/stride)
	}
	x, y := span{log: f.logX}, span{log: f.logY}
	along := func(s span, lo, hi, t float64) float64 { return s.unflat(s.flat(lo)*(1-t) + s.flat(hi)*t) }
	g := newLattice(nodes(f.Size().X), nodes(f.Size().Y), stride, func(u, v float64) int {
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
	borders := g.outlines()
	for _, class := range slices.Sorted(maps.Keys(borders.byClass)) {
		loops := borders.takeLoops(class)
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
		line[i].X = vg.Length(math.NaN())
		if faces(i) != noClass && max(faces(i-1), faces(i), faces(i+1)) > class {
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

func newLattice(columns, rows, stride int, classAt func(u, v float64) int) *lattice {
	g := &lattice{columns: columns + 2, rows: rows + 2, classAt: classAt, crossings: map[edge]vg.Point{}}
	g.class = slices.Repeat([]int{noClass}, g.columns*g.rows)
	for row := 1; row <= rows; row++ {
		for column := 1; column <= columns; column++ {
			g.class[row*g.columns+column] = unknown
		}
	}
	var even [][2]int // squares of one class, to be filled once their neighbours have looked
	var explore func(corner, side int)
	explore = func(corner, side int) {
		up := side * g.columns
		a, b, c, d := g.lookUp(corner), g.lookUp(corner+side), g.lookUp(corner+up), g.lookUp(corner+up+side)
		switch {
		case side == 1:
		case a == b && a == c && a == d:
			even = append(even, [2]int{corner, side})
		default:
			for _, offset := range [...]int{0, side / 2, up / 2, up/2 + side/2} {
				explore(corner+offset, side/2)
			}
		}
	}
	for row := 1; row < rows; row += stride {
		for column := 1; column < columns; column += stride {
			explore(row*g.columns+column, stride)
		}
	}
	for _, square := range even {
		g.fill(square[0], square[1])
	}
	return g
}

func (g *lattice) lookUp(node int) int {
	if g.class[node] == unknown {
		at := g.position(node)
		g.class[node] = g.classAt(float64(at.X), float64(at.Y))
	}
	return g.class[node]
}

func (g *lattice) fill(corner, side int) {
	for start := corner; start <= corner+side*g.columns; start += g.columns {
		for node := start; node <= start+side; node++ {
			if g.class[node] == unknown {
				g.class[node] = g.class[corner]
			}
		}
	}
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

// outlines are the borders of the classes, in steps from one edge to the next.
type outlines struct {
	next    map[edge]edge
	byClass map[int][]edge
}

// outlines finds the steps by marching squares.
func (g *lattice) outlines() outlines {
	o := outlines{next: map[edge]edge{}, byClass: map[int][]edge{}}
	for row := range g.rows - 1 {
		for node := row * g.columns; node < (row+1)*g.columns-1; node++ {
			square := [4]int{node, node + 1, node + 1 + g.columns, node + g.columns} // anticlockwise
			for i, in := range square {
				class, out := g.class[in], square[(i+1)%4]
				if class == noClass || g.class[out] == class {
					continue
				}
				// The outline leaves by the side on which this run of corners began.
				first := i + 4
				for g.class[square[(first-1)%4]] == class {
					first--
				}
				o.next[edge{in, out}] = edge{square[first%4], square[(first-1)%4]}
				o.byClass[class] = append(o.byClass[class], edge{in, out})
			}
		}
	}
	return o
}

// takeLoops joins the steps of a class into closed loops, and removes them.
func (o outlines) takeLoops(class int) (loops [][]edge) {
	for _, e := range o.byClass[class] {
		var loop []edge
		for after, ok := o.next[e]; ok; after, ok = o.next[e] {
			delete(o.next, e)
			loop = append(loop, e)
			e = after
		}
		if loop != nil {
			loops = append(loops, loop)
		}
	}
	return loops
}
