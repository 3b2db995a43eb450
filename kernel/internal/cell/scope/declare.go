package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

func (c *checker) unbind(name string) {
	delete(c.next.decls, name)
	delete(c.next.variables, name)
	delete(c.next.lost, name)
	c.unit.Rebound = append(c.unit.Rebound, name)
}

// declare enters the cell's functions, constants, types and variables.
func (c *checker) declare() error {
	claims := claims{kinds: map[string]syntax.Kind{}}
	for _, it := range c.code.Items {
		switch it.Kind {
		case syntax.Import:
		case syntax.Var, syntax.Define, syntax.Statement:
			if err := c.addSteps(it); err != nil {
				return err
			}
		default:
			d := &decl{Item: it, pinned: map[string]string{}}
			c.fresh = append(c.fresh, d)
			for _, id := range it.Names {
				if it.Kind != syntax.Method && id.Name != "_" && id.Name != "init" {
					claims.add(id.Name, it.Kind, c.fset.Position(id.Pos()))
					c.declareName(id.Name, d)
				}
			}
		}
	}
	c.declareMethods(&claims)
	for _, b := range c.unit.Bindings {
		claims.add(b.Name, syntax.Var, c.fset.Position(b.ident().Pos()))
		c.unbind(b.Name)
		c.next.variables[b.Name] = b.Variable
	}
	if claims.problems != nil {
		return claims.problems
	}
	for _, d := range c.fresh {
		c.pinAmbient(d)
	}
	c.keepIdentities()
	c.next.settleTypes(c.before, c.unit.Rebound)
	c.bindSteps()
	return nil
}

func (c *checker) declareMethods(claims *claims) {
	for _, d := range c.fresh {
		if d.Kind != syntax.Method || d.Names[0].Name == "_" {
			continue
		}
		receiver, id := c.next.receiverOf(d), d.Names[0]
		claims.add(receiver+"."+id.Name, syntax.Method, c.fset.Position(id.Pos()))
		c.next.editMethods(receiver)[id.Name] = d
		c.unit.Rebound = append(c.unit.Rebound, receiver)
	}
}

// claims finds the names that a cell declares twice, which only variables may be.
type claims struct {
	kinds    map[string]syntax.Kind
	problems syntax.Problems
}

func (c *claims) add(name string, kind syntax.Kind, at token.Position) {
	if earlier, ok := c.kinds[name]; ok && (kind != syntax.Var || earlier != syntax.Var) {
		c.problems = append(c.problems, syntax.Problem{Position: at, Message: name + " is declared twice in this cell"})
	}
	c.kinds[name] = kind
}

func (c *checker) declareName(name string, d *decl) {
	c.unbind(name)
	c.next.decls[name] = d
	spec, ok := d.Node.(*ast.TypeSpec)
	if !ok {
		return
	}
	if c.code.Program {
		delete(c.next.methods, name) // a whole program has all its methods in it
	}
	switch t := spec.Type.(type) {
	case *ast.InterfaceType, *ast.StarExpr: // which can have none
		delete(c.next.methods, name)
	case *ast.StructType: // a field replaces an earlier method of its name
		methods := c.next.editMethods(name)
		for _, field := range t.Fields.List {
			if field.Names == nil {
				delete(methods, syntax.BaseName(field.Type))
			}
			for _, id := range field.Names {
				delete(methods, id.Name)
			}
		}
	}
}

// editMethods returns a type's methods as a map that no other scope shares.
func (s *Scope) editMethods(receiver string) map[string]*decl {
	methods := map[string]*decl{}
	maps.Copy(methods, s.methods[receiver])
	s.methods[receiver] = methods
	return methods
}

// receiverOf returns the type that a method belongs to, looking through aliases.
func (s *Scope) receiverOf(method *decl) string {
	name := method.Receiver()
	for range len(s.decls) {
		d := s.decls[name]
		if d == nil || d.Kind != syntax.Type || d.definesType() {
			break
		}
		name = syntax.BaseName(d.Node.(*ast.TypeSpec).Type)
	}
	return name
}

// pinAmbient binds d for good to the packages and predeclared names that it uses.
func (c *checker) pinAmbient(d *decl) {
	for _, ref := range d.Refs {
		// Code moved out of a main function may have a variable named like a package.
		pkg := c.cellImports[ref.Name]
		meansPackage := pkg != nil && c.next.decls[ref.Name] == nil && pkg.Scope().Lookup(ref.Selected) != nil
		if c.next.Declares(ref.Name) && !meansPackage && !c.meansPredeclared(ref.Name) {
			continue
		}
		name := c.next.ambient(ref)
		if path := c.next.packagePaths[name]; path != "" {
			name = c.next.packageName(c.next.plainPath(path), ref.Name) // its later versions end with the worker
		}
		if name != "" {
			d.pinned[ref.Name] = name
		}
	}
}

// meansPredeclared reports whether a whole program, which was written on its own,
// means Go's max or len by a name that an earlier cell may have taken.
func (c *checker) meansPredeclared(name string) bool {
	return c.code.Program && types.Universe.Lookup(name) != nil && !slices.Contains(c.unit.Rebound, name)
}
