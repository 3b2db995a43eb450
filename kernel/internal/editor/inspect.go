package editor

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/syntax"
)

// Inspect describes the name at the cursor or, failing that, the function or type
// whose brackets hold it. A variable that is an argument is followed by its function.
func (n Notebook) Inspect(code string, cursor int) (help []Help) {
	if q, found := quotationAt(code, cursor); found {
		switch {
		case q.tok == token.COMMENT:
			return nil
		case q.imports:
			return n.packageHelp(n.Library.find(stringAt(code, q.start)))
		}
		code, cursor = code[:q.start]+"0", q.start+1
	}
	_, end := wordAround(code, cursor)
	n.visit(code, end, func(s *site) {
		if id, ok := s.node(0).(*ast.Ident); ok {
			help = s.describe(id, s.selected())
			_, isArgument := s.node(1).(*ast.CallExpr)
			if _, isVariable := s.unit.Info.Uses[id].(*types.Var); help != nil && (!isArgument || !isVariable) {
				return
			}
		}
		if more := s.enclosing(); len(more) > 0 && (help == nil || help[0] != more[0]) {
			help = append(help, more...)
		}
	})
	return help
}

// Describe describes a name such as x, x.Field, fmt.Println or encoding/csv.Reader.
func (n Notebook) Describe(name string) []Help {
	slash := strings.LastIndexByte(name, '/')
	if slash < 0 {
		return n.Inspect(name, len(name))
	}
	if pkg := n.Library.find(name); pkg != nil {
		return n.packageHelp(pkg)
	}
	for dot := slash; dot < len(name); dot++ {
		if name[dot] == '.' && n.Library.find(name[:dot]) != nil {
			code := "import p `" + name[:dot] + "`\np" + name[dot:]
			return n.Inspect(code, len(code))
		}
	}
	return nil
}

// enclosing describes the innermost call or literal around the place.
func (s *site) enclosing() []Help {
	for _, node := range slices.Backward(s.path) {
		var head ast.Expr
		switch node := node.(type) {
		case *ast.BlockStmt:
			return nil
		case *ast.CallExpr:
			head = node.Fun
		case *ast.CompositeLit:
			if t := s.unit.Info.TypeOf(node); t != nil {
				if named, ok := types.Unalias(pointee(t)).(*types.Named); ok {
					return s.objectHelp(named.Obj())
				}
			}
		}
		if head == nil || s.pos <= head.End() {
			continue
		}
		switch instance := head.(type) {
		case *ast.IndexExpr:
			head = instance.X
		case *ast.IndexListExpr:
			head = instance.X
		}
		switch head := ast.Unparen(head).(type) {
		case *ast.Ident:
			return s.describe(head, nil)
		case *ast.SelectorExpr:
			return s.describe(head.Sel, head.X)
		}
	}
	return nil
}

// describe describes id, which is selected from x unless that is nil.
func (s *site) describe(id *ast.Ident, x ast.Expr) []Help {
	if id.Name == "_" {
		return nil
	}
	obj := s.unit.Info.ObjectOf(id)
	if obj == nil && x != nil {
		if pkg := s.packageOf(x); pkg != nil && id.IsExported() {
			obj = pkg.Scope().Lookup(id.Name)
		} else if t := s.unit.Info.TypeOf(x); t != nil { // as in T.Method with a pointer receiver
			obj, _, _ = types.LookupFieldOrMethod(t, true, s.unit.Package, id.Name)
		}
	}
	if _, isPackage := obj.(*types.PkgName); isPackage || obj == nil && x == nil {
		return s.packageHelp(s.packageOf(id))
	}
	if obj == nil {
		return nil
	}
	return s.objectHelp(obj)
}

func (s *site) objectHelp(obj types.Object) []Help {
	h := Help{Signature: objectText(obj)}
	switch {
	case obj.Pkg() == nil:
		h.fromSource(s.Library.files("builtin"), obj.Name())
	case obj.Pkg() == types.Unsafe:
		h.fromSource(s.Library.files("unsafe"), obj.Name())
	case obj.Pkg() == s.unit.Package:
		s.fromNotebook(&h, obj)
	default:
		h.Origin, h.pkg = `import "`+obj.Pkg().Path()+`"`, obj.Pkg()
		file, line := s.Library.locate(obj, s.unit.Fset)
		h.read(file, nil, obj, func(at token.Position) bool { return at.Line == line })
	}
	if t, ok := obj.(*types.TypeName); ok {
		h.Signature += s.methodList(t)
	}
	h.Signature = syntax.Unmark(h.Signature)
	return []Help{h}
}

// fromNotebook fills in what the text of a cell says of obj.
func (s *site) fromNotebook(h *Help, obj types.Object) {
	if v := s.unit.VariableOf(obj); v != nil && v.IsContext() {
		h.Doc = "ctx is the running cell's context. An interrupt cancels it."
		return
	}
	for _, m := range s.unit.Members {
		it := m.Item
		if obj.Pos() < it.Node.Pos() || obj.Pos() >= it.Node.End() {
			continue
		}
		if m.Variable == nil {
			h.Origin = "declared in " + it.Start.Filename
		}
		head, tail := "", ""
		switch it.Kind {
		case syntax.Type:
			head = "type "
		case syntax.Var:
			head = "var "
		case syntax.Define, syntax.Statement:
			head, tail = "func _() {", "\n}"
		}
		head = "package p\n\n" + it.Doc + "\n" + head
		offset := len(head) + it.Offset(obj.Pos())
		h.read("", head+it.Text+tail, obj, func(at token.Position) bool { return at.Offset == offset })
		if _, isVariable := obj.(*types.Var); isVariable && obj.Parent() == s.unit.Package.Scope() {
			h.read("", "package p\n\n"+it.Doc+"\nvar "+syntax.Unmark(obj.Name())+" int", obj, anywhere)
		}
	}
}

// objectText declares obj as its type says.
func objectText(obj types.Object) string {
	qualify := func(p *types.Package) string {
		if p == obj.Pkg() {
			return ""
		}
		return qualifier(p)
	}
	text := types.ObjectString(obj, qualify)
	switch obj := obj.(type) {
	case *types.Const:
		text = strings.Replace(text, " "+obj.Type().String(), "", strings.Count(text, " untyped "))
		text += " = " + obj.Val().String()
	case *types.Func:
		if receiver := obj.Signature().Recv(); receiver != nil {
			text = "func (" + strings.TrimSpace(receiver.Name()+" "+types.TypeString(receiver.Type(), qualify)) + ") " +
				obj.Name() + strings.TrimPrefix(types.TypeString(obj.Type(), qualify), "func")
		}
	}
	return strings.TrimSuffix(text, " invalid type")
}

// methodList returns a line for each method of a concrete type that a cell can call.
func (s *site) methodList(t *types.TypeName) string {
	named, ok := types.Unalias(t.Type()).(*types.Named)
	if !ok {
		return ""
	}
	var lines []string
	for method := range named.Methods() {
		if method.Exported() || method.Pkg() == s.unit.Package {
			lines = append(lines, objectText(method))
		}
	}
	if lines == nil {
		return ""
	}
	return "\n\n" + strings.Join(lines, "\n")
}
