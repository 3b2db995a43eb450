package debugger

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bvtlab/bvtlab/kernel/internal/debugger/delve"
)

// A variable is a row of the client's variables panel. It has no field for the
// type, which JupyterLab would show in place of the value unless it is one of Python's.
type variable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Reference asks for the variable's parts. It is 0 if there are none.
	Reference int `json:"variablesReference"`
}

// reference returns the number by which the client can ask for a list.
func (t *target) reference(list func() ([]variable, error)) int {
	t.expandable = append(t.expandable, list)
	return len(t.expandable)
}

func (t *target) row(name string, v delve.Variable) variable {
	row := variable{Name: name, Value: describe(v)}
	// A number or a string speaks for itself, unless it has a type such as time.Duration.
	if v.Kind != reflect.String && v.Kind > reflect.Float64 || strings.Contains(v.Type, ".") {
		row.Value = describeType(v) + " " + row.Value
	}
	if hasParts(v) {
		row.Reference = t.reference(func() ([]variable, error) { return t.parts(v), nil })
	}
	return row
}

// held returns what a pointer or interface leads to, or else v itself.
func held(v delve.Variable) delve.Variable {
	for (v.Kind == reflect.Pointer || v.Kind == reflect.Interface) && len(v.Children) == 1 {
		v = v.Children[0]
	}
	return v
}

func hasParts(v delve.Variable) bool {
	v = held(v)
	collections := []reflect.Kind{reflect.Struct, reflect.Array, reflect.Slice, reflect.Map}
	return v.Addr != 0 && v.Value == "" && (v.OnlyAddr || v.Len > 0 && slices.Contains(collections, v.Kind))
}

// parts returns the fields, elements or entries of a value.
func (t *target) parts(v delve.Variable) []variable {
	v = held(v)
	// Delve has read it only so deep, as part of something else.
	if whole, err := t.Evaluate(delve.AnyScope, fmt.Sprintf("*(*%q)(%#x)", v.Type, v.Addr)); err == nil {
		v = held(whole)
	}
	rows := []variable{}
	for i, child := range v.Children {
		switch {
		case v.Kind == reflect.Struct:
			rows = append(rows, t.row(usersNames(child.Name), child))
		case v.Kind != reflect.Map:
			rows = append(rows, t.row(strconv.Itoa(i), child))
		case i%2 == 1:
			rows = append(rows, t.row(describe(v.Children[i-1]), child))
		}
	}
	if left := v.Len - len(rows); left > 0 && v.Kind != reflect.String {
		rows = append(rows, variable{Name: "…", Value: fmt.Sprint(left, " more")})
	}
	return rows
}

func (d *Debugger) scopes(args arguments) (object, error) {
	if !d.stopped() {
		return object{"scopes": []object{}}, errRunning
	}
	locals := d.target.reference(func() ([]variable, error) { return d.localRows(scopeOf(args.FrameID)) })
	notebook := d.target.reference(func() ([]variable, error) { return d.notebookRows(), nil })
	scopes := []object{
		{"name": "Locals", "variablesReference": locals, "expensive": false},
		{"name": "Notebook", "variablesReference": notebook, "expensive": false},
	}
	// A client shows the first scope, and at the top level of a cell the variables are the notebook's.
	if rows, _ := d.localRows(scopeOf(args.FrameID)); len(rows) == 0 {
		slices.Reverse(scopes)
	}
	return object{"scopes": scopes}, nil
}

func (d *Debugger) localRows(scope delve.Scope) ([]variable, error) {
	locals, err := d.locals(scope)
	rows := []variable{}
	for _, name := range slices.Sorted(maps.Keys(locals)) {
		rows = append(rows, d.target.row(name, locals[name].value))
	}
	return rows, err
}

func (d *Debugger) notebookRows() []variable {
	rows := []variable{}
	for _, name := range slices.Sorted(maps.Keys(d.notebook.Variables)) {
		// This fails for a variable of a cell that was never loaded.
		if v, err := d.target.Evaluate(delve.AnyScope, d.notebook.Variables[name]); err == nil {
			rows = append(rows, d.target.row(name, v))
		}
	}
	return rows
}

// inspectVariables lists the notebook's variables, also between cells.
func (d *Debugger) inspectVariables(arguments) (object, error) {
	rows := []variable{}
	if d.target != nil && d.running && !d.stopped() {
		// JupyterLab asks after every output, and so many halts would leave the cell no time to run.
		return object{"variables": append(rows, d.target.lastListed...)}, nil
	}
	err := d.whileHalted(func() error {
		t := d.target
		if !d.stopped() {
			t.expandable = nil
		}
		rows, t.lastListed = d.notebookRows(), nil
		for _, row := range rows {
			t.lastListed = append(t.lastListed, variable{Name: row.Name, Value: row.Value})
		}
		return nil
	})
	if errors.Is(err, errDetached) {
		err = nil // no cell has run
	}
	return object{"variables": rows}, err
}

func (d *Debugger) variables(args arguments) (object, error) {
	rows := []variable{}
	err := d.whileHalted(func() (err error) {
		lists := d.target.expandable
		if args.VariablesReference < 1 || args.VariablesReference > len(lists) {
			return errors.New("the notebook has run on since that variable was listed")
		}
		rows, err = lists[args.VariablesReference-1]()
		return err
	})
	return object{"variables": rows}, err
}
