package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// The program leaves out the statements of a failed cell that may not have run. Some
// of them did, so a later cell must not use what they may have changed.

// watchFailure notes what the steps after the last that surely ran may have changed.
func (v *view) watchFailure(steps []*scope.Member) {
	if next := slices.IndexFunc(steps, func(m *scope.Member) bool { return len(m.Bindings) > 0 }); next >= 0 {
		steps = steps[:next+1]
	}
	// Had the last of them made its own assignment or call, the failure would have come later.
	unfinished := steps[len(steps)-1].Item.Node
	for _, step := range steps {
		for _, m := range scope.Reach([]*scope.Member{step}, scope.Declarations) {
			for node := range ast.Preorder(m.Item.Node) {
				v.watchAliases(node)
				if node != unfinished {
					v.spoil(append(scope.Assigned(node), v.handedOver(node)...), step.Item.Start)
				}
			}
		}
	}
}

func (v *view) spoil(targets []ast.Expr, at token.Position) {
	for _, target := range targets {
		if variable := v.RootVariable(target); variable != nil {
			for _, alias := range v.aliasesOf(variable) {
				v.spoilt[alias] = at
			}
		}
	}
}

// handedOver returns what a statement such as sort.Ints(xs) may change. A call whose
// results nothing uses is made for its effects.
func (v *view) handedOver(node ast.Node) (operands []ast.Expr) {
	statement, _ := node.(*ast.ExprStmt)
	if statement == nil {
		return nil
	}
	call, _ := ast.Unparen(statement.X).(*ast.CallExpr)
	if call == nil || scope.OnlyReads(v.Callee(call)) {
		return nil
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		operands = append(operands, method.X)
	}
	for _, argument := range call.Args {
		if _, isCopied := v.Info.TypeOf(argument).Underlying().(*types.Basic); !isCopied {
			operands = append(operands, argument)
		}
	}
	return operands
}
