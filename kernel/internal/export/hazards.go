package export

import (
	"crypto/sha256"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// hazards finds what only a notebook can do. Where it cannot tell, it refuses.
type hazards struct {
	// latest holds the newest declaration of each function, method and constant.
	latest map[string]*syntax.Item
	// captured holds, by variable, what the function literals that it may hold
	// call. They always call the newest version.
	captured map[*scope.Variable]map[string]capture
	// spoilt holds the variables that a failed cell may have changed, and where.
	spoilt map[*scope.Variable]token.Position
	// met holds the types that statements have used, and calls the methods of
	// those that may have been called through an interface.
	met   map[*declaration]bool
	calls map[methodCall]token.Position
	// exit is a step that may have called os.Exit without failing its cell.
	exit   token.Position
	flags  map[string]string
	labels map[string]bool
}

type capture struct {
	version [sha256.Size]byte
	at      token.Position
}

type methodCall struct {
	receiver *declaration
	name     string
	// method is nil if the type had none of that name.
	method *declaration
}

func newHazards() hazards {
	return hazards{
		latest: map[string]*syntax.Item{}, captured: map[*scope.Variable]map[string]capture{}, spoilt: map[*scope.Variable]token.Position{},
		met: map[*declaration]bool{}, calls: map[methodCall]token.Position{}, flags: map[string]string{}, labels: map[string]bool{},
	}
}

func (v *view) noteRedefinitions() {
	for _, it := range v.Code.Items {
		if it.Kind == syntax.Func || it.Kind == syntax.Method || it.Kind == syntax.Const {
			for _, id := range it.Names {
				v.latest[fullName(it, id)] = it
			}
		}
	}
}

func fullName(it *syntax.Item, id *ast.Ident) string {
	if it.Kind == syntax.Method {
		return it.Receiver() + "." + id.Name
	}
	return id.Name
}

// reach returns step and the declarations that it may run.
func reach(step *scope.Member, methods bool) []*scope.Member {
	all := []*scope.Member{step}
	seen := map[*scope.Member]bool{step: true}
	for i := 0; i < len(all); i++ {
		next := all[i].Uses
		if methods {
			next = slices.Concat(next, all[i].Methods)
		}
		for _, m := range next {
			if !seen[m] && m.Item.Kind < syntax.Var {
				seen[m], all = true, append(all, m)
			}
		}
	}
	return all
}

// watch checks a step against the hazards so far, and adds its own.
func (v *view) watch(step *scope.Member) {
	at := step.Item.Start
	if v.exit.IsValid() && v.exit.Filename != at.Filename {
		v.refuse("%s may call os.Exit, which ends only its cell but would end a program before %s", v.exit, at.Filename)
	}
	replaced := map[ast.Expr]bool{}
	if assign, ok := step.Item.Node.(*ast.AssignStmt); ok && assign.Tok == token.ASSIGN {
		for _, left := range assign.Lhs {
			replaced[left] = true
		}
	}
	captures := map[string]capture{}
	var holders, renewed []types.Object
	for _, m := range reach(step, false) {
		for node := range ast.Preorder(m.Item.Node) {
			switch node := node.(type) {
			case *ast.Ident:
				if obj := v.Info.ObjectOf(node); v.VariableOf(obj) == nil {
					continue
				} else if holders = append(holders, obj); replaced[node] || v.Info.Defs[node] != nil {
					renewed = append(renewed, obj)
				} else {
					v.checkRead(v.VariableOf(obj), at)
					maps.Copy(captures, v.captured[v.VariableOf(obj)])
				}
			case *ast.FuncLit:
				v.capture(node, captures)
			case *ast.CallExpr:
				v.watchCall(node, at)
			}
		}
	}
	for _, obj := range renewed {
		delete(v.spoilt, v.VariableOf(obj))
		delete(v.captured, v.VariableOf(obj))
	}
	for _, obj := range holders {
		if len(captures) > 0 && holdsFunctions(obj.Type()) {
			v.captured[v.VariableOf(obj)] = captures
		}
	}
	v.watchMethods(step)
}

func (v *view) checkRead(held *scope.Variable, at token.Position) {
	if failure, spoilt := v.spoilt[held]; spoilt {
		v.refuse("%s failed half way and may have changed %s (at %s), which %s then uses", failure.Filename, held.Name, failure, at)
	}
	for _, name := range slices.Sorted(maps.Keys(v.captured[held])) {
		if c, now := v.captured[held][name], v.latest[name]; now.Fingerprint != c.version {
			v.refuse("%s uses %s, which may hold the function literal at %s; it depends on %s, which %s redefined in between",
				at, held.Name, c.at, name, now.Start.Filename)
		}
	}
}

// capture adds the functions that a literal calls, and all that they depend on.
func (v *view) capture(literal *ast.FuncLit, captures map[string]capture) {
	for node := range ast.Preorder(literal) {
		id, _ := node.(*ast.Ident)
		callee, _ := v.named(v.Info.Uses[id])
		if callee == nil || callee.Item.Kind != syntax.Func && callee.Item.Kind != syntax.Method {
			continue
		}
		for _, m := range reach(callee, false) {
			for _, id := range m.Item.Names {
				if now := v.latest[fullName(m.Item, id)]; now != nil {
					captures[fullName(m.Item, id)] = capture{now.Fingerprint, v.Fset.Position(literal.Pos())}
				}
			}
		}
	}
}

func (v *view) watchCall(call *ast.CallExpr, at token.Position) {
	f := v.Callee(call)
	if f == nil || f.Pkg() == nil || f.Signature().Recv() != nil {
		return
	}
	switch params := f.Signature().Params(); {
	case f.FullName() == "os.Exit":
		if status := v.Info.Types[call.Args[0]].Value; status == nil || constant.Sign(status) == 0 {
			v.exit = at
		}
	case f.Pkg().Path() == "flag" && params.Len() >= 3 && len(call.Args) == params.Len():
		for i, arg := range call.Args {
			if name := v.Info.Types[arg].Value; name != nil && params.At(i).Name() == "name" {
				if first := v.flags[name.String()]; first != "" && first != at.Filename {
					v.refuse("%s and %s both define the flag %s, which a program can do only once", first, at.Filename, name)
				}
				v.flags[name.String()] = at.Filename
			}
		}
	}
}

// watchFailure notes what the steps after the last that surely ran may have changed.
func (v *view) watchFailure(steps []*scope.Member) {
	if next := slices.IndexFunc(steps, func(m *scope.Member) bool { return len(m.Bindings) > 0 }); next >= 0 {
		steps = steps[:next+1]
	}
	// Had the last of them made its own assignment, the failure would have come later.
	unfinished := steps[len(steps)-1].Item.Node
	for _, step := range steps {
		for _, m := range reach(step, false) {
			for node := range ast.Preorder(m.Item.Node) {
				for _, target := range targetsOf(node) {
					if held := v.rootVariable(target); held != nil && node != unfinished {
						v.spoilt[held] = step.Item.Start
					}
				}
			}
		}
	}
}

func targetsOf(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return node.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	case *ast.RangeStmt:
		return []ast.Expr{node.Key, node.Value}
	}
	return nil
}

// rootVariable returns x for x, *x, x.f and x[i], if x is a variable of the notebook.
func (v *view) rootVariable(e ast.Expr) *scope.Variable {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return v.VariableOf(v.Info.Uses[e])
	case *ast.StarExpr:
		return v.rootVariable(e.X)
	case *ast.SelectorExpr:
		return v.rootVariable(e.X)
	case *ast.IndexExpr:
		return v.rootVariable(e.X)
	}
	return nil
}

// parts calls visit for t and every type that a value of t can lead to.
func parts(t types.Type, seen map[types.Type]bool, visit func(types.Type)) {
	if t = types.Unalias(t); t == nil || seen[t] {
		return
	}
	seen[t] = true
	visit(t)
	switch under := t.Underlying().(type) {
	case *types.Map:
		parts(under.Key(), seen, visit)
		parts(under.Elem(), seen, visit)
	case interface{ Elem() types.Type }:
		parts(under.Elem(), seen, visit)
	case *types.Struct:
		for field := range under.Fields() {
			parts(field.Type(), seen, visit)
		}
	case *types.Tuple:
		for value := range under.Variables() {
			parts(value.Type(), seen, visit)
		}
	}
}

func holdsFunctions(t types.Type) (holds bool) {
	parts(t, map[types.Type]bool{}, func(t types.Type) {
		switch t.Underlying().(type) {
		case *types.Signature, *types.Chan:
			holds = true
		case *types.Interface:
			holds = holds || t != types.Universe.Lookup("error").Type()
		}
	})
	return holds
}
