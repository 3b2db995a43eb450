package export

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// hazards finds what only a notebook can do. It goes by the variables that steps name, and their aliases.
type hazards struct {
	aliases map[*scope.Variable][]*scope.Variable
	// pointedTo holds the variables whose own storage an alias may lead to.
	pointedTo map[*scope.Variable]bool
	// held holds what the function values in each variable may depend on.
	held map[*scope.Variable]dependences
	// spoilt holds the variables that a failed cell may have changed, and where.
	spoilt map[*scope.Variable]token.Position
	// stranded holds the variables that have followed an edit to their type, and the cell of that edit.
	stranded map[*scope.Variable]string
	// met holds the types that statements have used, and calls the methods of
	// those that may have been called through an interface.
	met   map[*declaration]bool
	calls map[methodCall]token.Position
	// exit is a step that may have called os.Exit without failing its cell.
	exit   token.Position
	flags  map[string]string
	labels map[string]bool
}

type methodCall struct {
	receiver *declaration
	name     string
	// method is nil if the type had none of that name.
	method *declaration
}

func newHazards() hazards {
	return hazards{
		aliases: map[*scope.Variable][]*scope.Variable{}, pointedTo: map[*scope.Variable]bool{},
		held: map[*scope.Variable]dependences{}, spoilt: map[*scope.Variable]token.Position{},
		met: map[*declaration]bool{}, calls: map[methodCall]token.Position{},
		stranded: map[*scope.Variable]string{}, flags: map[string]string{}, labels: map[string]bool{},
	}
}

// watch checks a step against the hazards so far, and adds its own.
func (v *view) watch(step *scope.Member) {
	at := step.Item.Start
	if v.exit.IsValid() && v.exit.Filename != at.Filename {
		v.refuse("%s may call os.Exit, which ends only its cell but would end a program before %s", v.exit, at.Filename)
	}
	members := scope.Reach([]*scope.Member{step}, scope.Declarations)
	read, renewed := v.variablesIn(members)
	needs := v.functionValues(members)
	for _, obj := range read {
		variable := v.VariableOf(obj)
		if failure, spoilt := v.spoilt[variable]; spoilt {
			v.refuse("%s failed half way and may have changed %s (at %s), which %s then uses",
				failure.Filename, variable.Name, failure, at)
		}
		if edit := v.stranded[variable]; edit != "" {
			v.refuse("%s uses %s, which was declared before %s edited its type", at, variable.Name, edit)
		}
		v.checkHeld(variable, step)
		maps.Copy(needs, v.held[variable])
	}
	for _, obj := range renewed {
		delete(v.spoilt, v.VariableOf(obj))
		delete(v.held, v.VariableOf(obj))
		if !slices.ContainsFunc(read, func(other types.Object) bool { return v.VariableOf(other) == v.VariableOf(obj) }) {
			v.detach(v.VariableOf(obj))
		}
	}
	for _, m := range members {
		for node := range ast.Preorder(m.Item.Node) {
			v.watchAliases(node)
			if call, ok := node.(*ast.CallExpr); ok {
				v.watchCall(call, at)
			}
		}
	}
	for _, obj := range slices.Concat(read, renewed) {
		if len(needs) > 0 && mayLeadToCode(obj.Type()) {
			v.hold(v.VariableOf(obj), needs)
		}
	}
	v.watchHandlers(members, needs)
	v.watchMethods(step)
}

// variablesIn returns the notebook's variables that a step, which is the first of members,
// gives a whole new value, and those that the members mention otherwise.
func (v *view) variablesIn(members []*scope.Member) (read, renewed []types.Object) {
	var replaced []ast.Expr
	if assign, ok := members[0].Item.Node.(*ast.AssignStmt); ok && assign.Tok == token.ASSIGN {
		replaced = assign.Lhs
	}
	for _, m := range members {
		for node := range ast.Preorder(m.Item.Node) {
			id, _ := node.(*ast.Ident)
			switch obj := v.Info.ObjectOf(id); {
			case v.VariableOf(obj) == nil:
			case v.Info.Defs[id] != nil || slices.Contains(replaced, ast.Expr(id)):
				renewed = append(renewed, obj)
			default:
				read = append(read, obj)
			}
		}
	}
	return read, renewed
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
				v.watchFlag(name.String(), at.Filename)
			}
		}
	}
}

func (v *view) watchFlag(name, cell string) {
	if first := v.flags[name]; first != "" && first != cell {
		v.refuse("%s and %s both define the flag %s, which a program can do only once", first, cell, name)
	}
	v.flags[name] = cell
}
