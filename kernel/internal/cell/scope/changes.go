package scope

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Assigned returns the expressions that a statement assigns to.
func Assigned(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	return nil
}

// Changed is Assigned, with the operand of & as well.
func Changed(n ast.Node) []ast.Expr {
	if e, ok := n.(*ast.UnaryExpr); ok && e.Op == token.AND {
		return []ast.Expr{e.X}
	}
	return Assigned(n)
}

// MayChange returns the variables of the notebook that some code assigns to, or writes through.
// It follows a pointer, slice or map through local variables, and in and out of the notebook's functions.
func (u *Unit) MayChange(code iter.Seq[ast.Node]) []*Variable {
	changed := map[*Variable]bool{}
	sources := map[types.Object][]ast.Expr{} // what each variable is given, and what each function returns
	var writtenThrough []ast.Expr
	noteCopy := func(to types.Object, from ast.Expr) {
		if _, isFunc := to.(*types.Func); isFunc || to != nil && CanShare(to.Type()) {
			sources[to] = append(sources[to], from)
		}
	}
	for _, b := range u.Bindings { // the code may write through a variable that another step has declared
		u.eachCopy(b.Step.Item.Node, noteCopy)
	}
	for n := range code {
		writtenThrough = append(writtenThrough, u.handedOver(n)...)
		for _, target := range Changed(n) {
			if holder := u.Holder(target); holder != nil {
				changed[u.VariableOf(holder)] = true
			} else if _, declares := target.(*ast.Ident); !declares {
				writtenThrough = append(writtenThrough, target)
			}
		}
		u.eachCopy(n, noteCopy)
	}
	for todo := writtenThrough; len(todo) > 0; todo = todo[1:] {
		for _, origin := range u.origins(todo[0]) {
			changed[u.VariableOf(origin)], todo = true, append(todo, sources[origin]...)
			delete(sources, origin)
		}
	}
	delete(changed, nil)
	return slices.Collect(maps.Keys(changed))
}

// handedOver returns the channel of a send, and what a call whose code is out of sight may change:
// its receiver, and its arguments if it is made for its effects.
func (u *Unit) handedOver(n ast.Node) (operands []ast.Expr) {
	switch n := n.(type) {
	case *ast.SendStmt:
		return []ast.Expr{n.Chan}
	case *ast.SelectorExpr:
		f := u.FuncAt(n)
		if f != nil && u.mayWrite(f) && f.Signature().Recv() != nil && isReference(f.Signature().Recv().Type()) {
			return []ast.Expr{n.X}
		}
	case *ast.CallExpr:
		result := u.Info.Types[n]
		if u.Info.Uses[calledName(n.Fun)] == types.Universe.Lookup("copy") {
			return n.Args[:1]
		}
		if (result.IsVoid() || IsError(result.Type)) && u.mayWrite(u.Callee(n)) {
			return slices.DeleteFunc(slices.Clone(n.Args), func(e ast.Expr) bool { return !CanShare(u.Info.TypeOf(e)) })
		}
	}
	return nil
}

func (u *Unit) mayWrite(f *types.Func) bool { return u.Owner(f) == nil && !OnlyReads(f) }

// origins returns the variables to whose memory a value may lead, and the functions whose results it may.
func (u *Unit) origins(value ast.Expr) (found []types.Object) {
	var parts []ast.Expr
	switch e := base(value).(type) {
	case *ast.Ident:
		return []types.Object{u.Info.ObjectOf(e)}
	case *ast.KeyValueExpr:
		parts = []ast.Expr{e.Value}
	case *ast.CompositeLit:
		parts = e.Elts
	case *ast.CallExpr:
		if f := u.Callee(e); u.Owner(f) != nil {
			return []types.Object{f.Origin()}
		} else if !OnlyReads(f) {
			found, parts = u.origins(e.Fun), e.Args
		}
	}
	for _, part := range parts {
		if t := u.Info.TypeOf(part); t == nil || CanShare(t) {
			found = append(found, u.origins(part)...)
		}
	}
	return found
}

// eachCopy visits the variables and parameters to which n gives a value, or an element of one,
// and the function whose results it gives.
func (u *Unit) eachCopy(n ast.Node, visit func(to types.Object, from ast.Expr)) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			visit(u.root(target), n.Rhs[min(i, len(n.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for i := 0; i < len(n.Names) && len(n.Values) > 0; i++ {
			visit(u.root(n.Names[i]), n.Values[min(i, len(n.Values)-1)])
		}
	case *ast.RangeStmt:
		visit(u.root(n.Key), n.X)
		visit(u.root(n.Value), n.X)
	case *ast.FuncDecl:
		for _, result := range u.sharedResults(n) {
			visit(u.Info.Defs[n.Name], result)
		}
	case *ast.SelectorExpr:
		if f := u.FuncAt(n); u.Owner(f) != nil {
			visit(f.Origin().Signature().Recv(), n.X)
		}
	case *ast.CallExpr:
		if f := u.Callee(n); u.Owner(f) != nil {
			parameters := f.Origin().Signature().Params()
			for i := 0; i < len(n.Args) && parameters.Len() > 0; i++ {
				visit(parameters.At(min(i, parameters.Len()-1)), n.Args[i])
			}
		}
	}
}

// sharedResults returns the named results of a function, and what it returns, if they can share memory.
func (u *Unit) sharedResults(f *ast.FuncDecl) (results []ast.Expr) {
	for i := 0; f.Type.Results != nil && i < len(f.Type.Results.List); i++ {
		for _, name := range f.Type.Results.List[i].Names {
			results = append(results, name)
		}
	}
	for n := range ast.Preorder(f) {
		if s, ok := n.(*ast.ReturnStmt); ok {
			results = append(results, s.Results...)
		}
	}
	return slices.DeleteFunc(results, func(e ast.Expr) bool { return !CanShare(u.Info.TypeOf(e)) })
}

// OnlyReads reports whether f prints, or is part of a package that leaves the data that it is given alone.
func OnlyReads(f *types.Func) bool {
	if f == nil || f.Pkg() == nil {
		return false
	}
	readers := []string{AutoImports["bvt"], AutoImports["display"], "context"}
	return f.Pkg().Name() != "main" && strings.HasPrefix(f.Name(), "Print") || slices.Contains(readers, f.Pkg().Path())
}

// CanShare reports whether a copy of a value leads to some of the same memory. Nobody changes an error.
func CanShare(t types.Type) bool { return t != nil && !IsError(t) && Holds(t, isReference) }

func isReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Interface, *types.Tuple:
		return true
	}
	return false
}

// RootVariable returns the variable of the notebook that is e's base, or nil.
func (u *Unit) RootVariable(e ast.Expr) *Variable { return u.VariableOf(u.root(e)) }

func (u *Unit) root(e ast.Expr) types.Object {
	id, _ := base(e).(*ast.Ident)
	return u.Info.ObjectOf(id)
}

// base returns x for x, *x, &x, x.f, x.(T), x[i] and x[i:j].
func base(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return base(e.X)
	case *ast.StarExpr:
		return base(e.X)
	case *ast.UnaryExpr:
		return base(e.X)
	case *ast.SliceExpr:
		return base(e.X)
	case *ast.SelectorExpr:
		return base(e.X)
	case *ast.TypeAssertExpr:
		return base(e.X)
	case *ast.IndexExpr:
		return base(e.X)
	}
	return e
}
