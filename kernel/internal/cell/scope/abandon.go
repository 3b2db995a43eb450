package scope

import (
	"go/ast"
	"go/types"
	"maps"
	"strings"
)

// Abandon records that the cell has failed and left goroutines behind. Declaring a variable that they
// may still use then makes a new one, out of their reach. That is a channel, a lock or a WaitGroup,
// what a deferred call uses, and what a library may write to because the cell took its address.
func (u *Unit) Abandon() {
	reached := maps.Values(u.variables)
	if u.CodeHolders() != nil { // stored code can lead anywhere
		reached = maps.Values(u.next.variables)
	}
	for v := range reached {
		v.abandoned = v.abandoned || v.synchronises
	}
	seen := map[*Member]bool{}
	for _, m := range u.Members {
		for n := range ast.Preorder(m.Item.Node) {
			if v := u.VariableOf(u.Addressed(n)); v != nil {
				v.abandoned = true
			} else if s, ok := n.(*ast.DeferStmt); ok {
				u.abandonUsed(s.Call.Fun, seen) // the arguments have been evaluated
			}
		}
	}
}

// abandonUsed marks the variables that some code uses, directly or not.
func (u *Unit) abandonUsed(code ast.Node, seen map[*Member]bool) {
	for n := range ast.Preorder(code) {
		id, _ := n.(*ast.Ident)
		if v := u.VariableOf(u.Info.Uses[id]); v != nil {
			v.abandoned = true
		} else if owner := u.Owner(u.Info.Uses[id]); owner != nil && !seen[owner] {
			seen[owner] = true
			u.abandonUsed(owner.Item.Node, seen)
		}
	}
}

func synchronises(t types.Type) bool {
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		return strings.HasPrefix(named.Obj().Pkg().Path()+"/", "sync/")
	}
	_, isChannel := t.(*types.Chan)
	return isChannel
}
