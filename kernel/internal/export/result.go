package export

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/build/modules"
	"github.com/bvtlab/bvtlab/kernel/internal/cell/scope"
)

// result returns a statement that does with the last expression e, whose text is
// given, what the notebook does.
func (v *view) result(e ast.Expr, text string) string {
	tv, r := v.Info.Types[e], v.ResultOf(e)
	call, isCall := ast.Unparen(e).(*ast.CallExpr)
	isCall = isCall && !v.Info.Types[call.Fun].IsType()
	switch {
	case tv.IsVoid() || r.Prints:
		return text
	case r.EndsInError:
		return v.checked(text, r.Values)
	case v.Code.Quiet && (tv.IsNil() || tv.Value != nil):
		return "// " + strings.ReplaceAll(text, "\n", " ")
	case v.Code.Quiet && isCall && !v.Info.Types[call.Fun].IsBuiltin():
		return text
	case v.Code.Quiet:
		return "_ = " + text
	case r.Exact != "":
		return v.std("fmt") + ".Println(" + strconv.Quote(r.Exact) + ")"
	}
	return v.show(text, r.Values)
}

// checked makes the error that ends a call's results stop the program.
func (v *view) checked(call string, results []types.Type) string {
	names, rest := slices.Repeat([]string{"_"}, len(results)), ""
	if len(results) > 0 && !v.Code.Quiet {
		for i := range names {
			names[i] = "v"
			if len(names) > 1 {
				names[i] += strconv.Itoa(i + 1)
			}
		}
		rest = " else {\n" + v.show(strings.Join(names, ", "), results) + "\n}"
	}
	head := strings.Join(append(names, "err"), ", ") + " := "
	if strings.Contains(call, "{") { // a literal's brace would end the header of an if
		call = "(" + call + ")"
	}
	return "if " + head + call + "; err != " + v.predeclared("nil") + " {\n" + v.std("log") + ".Fatal(err)\n}" + rest
}

// show prints values. It needs no module that the values do not come from.
func (v *view) show(text string, results []types.Type) string {
	if len(results) != 1 {
		return v.std("fmt") + ".Println(" + text + ")"
	}
	has := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			method, _, _ := types.LookupFieldOrMethod(results[0], false, nil, name)
			return method == nil
		})
	}
	switch name := types.TypeString(results[0], nil); {
	case name == "*gonum.org/v1/plot.Plot" || has("ColorModel", "Bounds", "At"):
		return "// The notebook shows this picture.\n_ = " + text
	case strings.Contains(name, modules.OwnPath+"/"):
		return v.pkg(modules.OwnPath+"/kernel/display", "display") + ".Show(" + text + ")"
	case strings.Contains(name, "gonum.org/v1/gonum/mat.") && has("Dims", "At", "T") && !has("H"):
		text = v.pkg("gonum.org/v1/gonum/mat", "mat") + ".Formatted(" + text + ")"
	case name == "encoding/json.RawMessage":
		return v.std("fmt") + `.Printf("%s\n", ` + text + ")"
	case mayHoldFields(results[0]) && !has("String") && !has("Error"):
		return v.std("fmt") + `.Printf("%+v\n", ` + text + ")"
	}
	return v.std("fmt") + ".Println(" + text + ")"
}

func mayHoldFields(t types.Type) bool {
	return scope.Holds(t, func(t types.Type) bool {
		_, isStruct := t.Underlying().(*types.Struct)
		return isStruct || types.IsInterface(t)
	})
}
