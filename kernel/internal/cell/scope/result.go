package scope

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"regexp"
	"strings"
)

// A Result says what a cell does with its last expression.
type Result struct {
	// Values are the types of what it yields, without the error of EndsInError.
	Values []types.Type
	// EndsInError says that it is a call whose last result can fail the cell.
	EndsInError bool
	// Prints says that it is a fmt.Print or Fprint call, whose count is not shown.
	Prints bool
	// Exact is the text of a constant that no variable can hold, or "".
	Exact string
}

// ResultOf describes e as a last expression.
func (u *Unit) ResultOf(e ast.Expr) (r Result) {
	tv := u.Info.Types[e]
	if tuple, ok := tv.Type.(*types.Tuple); ok {
		for v := range tuple.Variables() {
			r.Values = append(r.Values, v.Type())
		}
	} else {
		r.Values = []types.Type{tv.Type}
	}
	if overflows(tv) {
		r.Exact = tv.Value.ExactString()
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || tv.IsVoid() || u.Info.Types[call.Fun].IsType() {
		return r
	}
	if last := len(r.Values) - 1; IsError(r.Values[last]) {
		r.Values, r.EndsInError = r.Values[:last], true
	}
	if f := u.Callee(call); f != nil && f.Pkg() != nil && f.Pkg().Path() == "fmt" {
		r.Prints = strings.HasPrefix(f.Name(), "Print") || strings.HasPrefix(f.Name(), "Fprint")
	} else if f == nil {
		r.Prints = printSignature.MatchString(types.TypeString(u.Info.TypeOf(call.Fun), nil))
	}
	return r
}

// printSignature matches the type that p has after p := fmt.Println or its likes.
var printSignature = regexp.MustCompile(`^func\((w io\.Writer, )?(format string, )?a \.\.\.any\) \(n int, err error\)$`)

// overflows reports whether an untyped constant is too large for its default type.
func overflows(tv types.TypeAndValue) bool {
	switch {
	case tv.Value == nil:
	case tv.Type == types.Typ[types.UntypedInt]:
		_, fits := constant.Int64Val(tv.Value)
		return !fits
	case tv.Type == types.Typ[types.UntypedFloat]:
		f, _ := constant.Float64Val(tv.Value)
		return math.IsInf(f, 0)
	}
	return false
}

// IsError reports whether t is the type error.
func IsError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// FuncAt returns the declared function or method that e names, or nil.
func (u *Unit) FuncAt(e ast.Expr) (f *types.Func) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		f, _ = u.Info.Uses[e].(*types.Func)
	case *ast.SelectorExpr:
		f, _ = u.Info.Uses[e.Sel].(*types.Func)
	case *ast.IndexExpr:
		return u.FuncAt(e.X)
	case *ast.IndexListExpr:
		return u.FuncAt(e.X)
	}
	return f
}

// Callee returns the declared function or method that a call names, or nil.
func (u *Unit) Callee(call *ast.CallExpr) *types.Func { return u.FuncAt(call.Fun) }
