package export

import (
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// A mainWriter writes the body of main, and declares each variable where the
// program first needs it.
type mainWriter struct {
	*exporter
	globals strings.Builder
	// code is the body less the comments of cells, which remarks has.
	code, remarks strings.Builder
}

func (w *mainWriter) cells() string {
	var body strings.Builder
	for _, c := range w.exporter.cells {
		var before, steps string
		for _, s := range c.steps {
			if c.enclosed {
				before += w.declare(w.mentioned(s.text), c)
			}
			steps += w.step(s, c)
		}
		if c.enclosed {
			steps = before + "func() {\n" + strings.Trim(steps, "\n") + "\n}()\n"
		}
		w.code.WriteString(steps)
		remarks := strings.Trim(c.opening+c.closing, "\n")
		if remarks != "" {
			w.remarks.WriteString(remarks + "\n")
		}
		if steps != "" || remarks != "" {
			text := strings.Trim(c.opening+strings.TrimLeft(steps, "\n")+c.closing, "\n")
			body.WriteString("\n// " + c.name + "\n" + text + "\n")
		}
	}
	for _, n := range w.all {
		if n.variable != nil && n.variable.global {
			w.declare([]*entity{n}, &cell{name: "a function"})
		}
	}
	return body.String()
}

// declare declares those variables that have not been, and returns the text for
// the local ones.
func (w *mainWriter) declare(entities []*entity, c *cell) (text string) {
	for _, n := range entities {
		if n == nil || n.variable == nil || n.variable.declared {
			continue
		}
		v, line := n.variable, "var "+n.placeholder+" "+n.variable.typ+"\n"
		v.declared = true
		switch {
		case v.context && v.global:
			line = "var " + n.placeholder + " = " + w.std("context") + ".Background()\n"
		case v.context:
			line = n.placeholder + " := " + w.std("context") + ".Background()\n"
		case v.typ == "":
			w.refuse("for %s, the variable %s must be declared ahead of its value, but a program cannot name its type, %s",
				c.name, n.wanted, v.described)
		}
		if v.global {
			w.globals.WriteString(line)
		} else {
			text += line + unread(n)
		}
	}
	return text
}

// unread returns what keeps the compiler from objecting to a new variable.
func unread(entities ...*entity) (text string) {
	for _, n := range entities {
		if !n.variable.read && !n.variable.global {
			text += "_ = " + n.placeholder + "\n"
		}
	}
	return text
}

func (w *mainWriter) step(s *step, c *cell) string {
	if s.kind == syntax.Statement {
		return w.declare(w.mentioned(s.text), c) + s.around(s.text)
	}
	return w.declare(w.mentioned(s.values), c) + w.declaration(s, c)
}

// declaration writes a step that declares variables, as an assignment if they exist by now.
func (w *mainWriter) declaration(s *step, c *cell) (text string) {
	var names []string
	var named, fresh []*entity
	globals := 0
	for _, n := range s.targets {
		if n == nil {
			names = append(names, "_")
			continue
		}
		names, named = append(names, n.placeholder), append(named, n)
		if !n.variable.declared {
			fresh = append(fresh, n)
		}
		if n.variable.global {
			globals++
		}
	}
	left, allFresh := strings.Join(names, ", "), len(fresh) == len(named)
	typed := map[syntax.Kind]string{syntax.Var: "var "}[s.kind] + s.text
	switch {
	case globals > 0 && globals == len(named) && allFresh && s.constant:
		if s.kind == syntax.Define {
			typed = "var " + left + " = " + s.values
		}
		w.globals.WriteString(s.around(typed))
	case globals == 0 && s.kind == syntax.Var && allFresh, globals == 0 && s.kind == syntax.Define && fresh != nil:
		text = s.around(typed) + unread(fresh...)
	case s.values != "":
		text = w.declare(fresh, c) + s.around(left+" = "+s.values)
	default:
		text = s.above + w.declare(fresh, c)
		for _, n := range slices.DeleteFunc(named, func(n *entity) bool { return slices.Contains(fresh, n) }) {
			text += n.placeholder + " = " + n.variable.zero + s.beside + "\n"
		}
	}
	for _, n := range fresh {
		n.variable.declared = true
	}
	return text
}
